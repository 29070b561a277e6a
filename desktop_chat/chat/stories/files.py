"""Answering a file of stories: a sentence a line, and a blank line between stories."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from desktop_chat.chat.stories.detect import phrasebook
from desktop_chat.chat.stories.phrases import word_answer
from desktop_chat.core.errors import UserError
from desktop_chat.importers.reading import Source, UnreadableError
from desktop_chat.models.story import (
    UNKNOWN,
    Answer,
    Query,
    Story,
    read_question,
    shipped_story_model,
    split_sentences,
)

MAX_FILE_BYTES = 20_000_000
MAX_STORY_CLAUSES = 2_000
_QUESTIONS_AT_ONCE = 64
_LIST_MARK = re.compile(r"^\s*(?:\d+[.)]?|[-*•])\s+")


@dataclass(frozen=True, slots=True)
class Answered:
    question: str
    answer: Answer
    story: Story
    query: Query | None
    """None if the grammar could not read the question."""

    @property
    def wording(self) -> str:
        if self.query is None:
            return phrasebook()["replies"]["unread"][0]
        return word_answer(self.story, self.query, self.answer)


def answer_file(file: Path) -> Iterator[Answered]:
    questions = _questions(file, _read_lines(file))
    some = list(islice(questions, _QUESTIONS_AT_ONCE))
    if not some:
        raise UserError(f'{file} has no question. End each question with "?".')
    while some:
        readable = [(story, query) for _, story, query in some if query]
        answers = iter(shipped_story_model().answer(readable))
        for text, story, query in some:
            yield Answered(text, next(answers) if query else Answer(UNKNOWN, 0.0), story, query)
        some = list(islice(questions, _QUESTIONS_AT_ONCE))


def _read_lines(file: Path) -> list[str]:
    if file.stat().st_size > MAX_FILE_BYTES:
        raise UserError(
            f"{file} is over {MAX_FILE_BYTES // 10**6} MB. Split it into smaller files."
        )
    source = Source(file, str(file))
    if not source.encoding:
        raise UserError(f"{file} is not text. Save the story as a plain text file.")
    try:
        return [line.lstrip("\ufeff") for line in source.lines()]
    except UnreadableError as error:
        raise UserError(f"{file} cannot be read: {error}") from error


def _questions(file: Path, lines: Iterable[str]) -> Iterator[tuple[str, Story, Query | None]]:
    story = Story()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            story = Story()
        for sentence in split_sentences(_LIST_MARK.sub("", line)):
            if "?" in sentence:
                question = read_question(sentence)
                yield sentence, story, story.query(question) if question else None
                continue
            story.tell(sentence)
            if len(story.memories) > MAX_STORY_CLAUSES:
                raise UserError(
                    f"{file}, line {number}: a story may have at most {MAX_STORY_CLAUSES:,} "
                    "sentences. Put a blank line between stories."
                )
