"""Stories in chat: following one as it is told, and answering questions on it.

The current story is the one in the last story reply's `Why`, so nothing else has to be stored, and
it lasts exactly as long as its conversation does.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from desktop_chat.chat.story_signs import (
    Passage,
    closes_story,
    is_question,
    phrasebook,
    read_passage,
)
from desktop_chat.chat.story_wording import word_answer
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.models.story_clauses import read_question
from desktop_chat.models.story_slots import Story
from desktop_chat.models.story_words import lexicon, split_words

MAX_SENTENCES = 300
"""A longer story loses its beginning."""
MAX_QUESTIONS = 10
_LOOK_BACK = 20


@dataclass(frozen=True, slots=True)
class _Scene:
    """What the conversation so far holds of a story."""

    told: Passage
    is_open: bool
    """Whether the last exchange was part of it."""
    was_questioned: bool
    real_words: frozenset[str]
    """The words of the user's messages about their own life, which name real people."""


class Stories:
    def is_story(self, text: str, history: Sequence[SavedMessage]) -> bool:
        """Whether the message is narration, whose people and things are not facts."""
        passage = read_passage(text)
        if passage.personal or not (passage.statements or passage.opens):
            return False
        return _story_before(passage, _scene(history)) is not None

    def reply(
        self, text: str, history: Sequence[SavedMessage], rng: random.Random
    ) -> Proposal | None:
        """Answer a question on the current story, or acknowledge narration."""
        replies = phrasebook()["replies"]
        if closes_story(text) and _scene(history).told.lines:
            return Proposal(rng.choice(replies["closed"]), Why("story", evidence=(text,)))
        passage = read_passage(text)
        before = None if passage.personal else _story_before(passage, _scene(history))
        if before is None:
            return None
        if passage.questions:
            return _answer(before, passage)
        sentences = (*before, *passage.statements)[-MAX_SENTENCES:]
        asked = any(map(is_question, passage.lines))
        kind = "unread" if asked else "followed" if sentences else "opened"
        return Proposal(rng.choice(replies[kind]), Why("story", story=sentences))


def _scene(history: Sequence[SavedMessage]) -> _Scene:
    recent = history[-_LOOK_BACK:]
    said = [(at, read_passage(m.text)) for at, m in enumerate(recent) if m.role == "user"]
    whys = [(at, m.why) for at, m in enumerate(recent) if m.why and m.why.source == "story"]
    replied_at, why = whys[-1] if whys else (-1, None)
    since = [passage for at, passage in said if at > replied_at]

    # "Tom went to the bank" was let by as ordinary talk, but may have been a story's first line.
    undecided: list[str] = []
    while since and since[-1].may_be_narration:
        undecided[:0] = since.pop().statements
    was_closed = why is not None and bool(why.evidence) and not why.story
    lines = (*(why.story if why and not (since and undecided) else ()), *undecided)
    personal = (line for _, passage in said if passage.personal for line in passage.lines)
    return _Scene(
        Passage(lines),
        is_open=why is not None and not since and not was_closed,
        was_questioned=why is not None and why.confidence is not None and not undecided,
        real_words=frozenset(word.casefold() for line in personal for word in split_words(line)),
    )


def _story_before(passage: Passage, scene: _Scene) -> tuple[str, ...] | None:
    """The sentences that the passage follows on from, or None if it is no part of a story."""
    if passage.opens:
        return ()
    clauses, questions = passage.clauses, passage.questions
    if not (clauses or questions):
        return None
    pronouns = lexicon().lists["subjects"] | lexicon().lists["objects"]
    cast = scene.told.cast - pronouns
    subjects = [c.slots[min(c.slots)] for c in clauses or questions]
    names = {m.text.casefold() for m in subjects if not m.determiner and m.key not in cast}
    if (names - pronouns) & scene.real_words and not (clauses and questions):
        return None

    if not clauses:
        known = {m.key for clause in scene.told.clauses for m in clause.slots.values()}
        is_about_it = any(subject.key in known - pronouns for subject in subjects)
        is_about_anyone = any(
            q.pattern.startswith(("where", "is 1 in", "who")) or "carrying" in q.pattern
            for q in questions
        )
        asks = scene.told.lines and (is_about_it or (scene.is_open and is_about_anyone))
        return scene.told.lines if asks else None

    is_linked = bool(passage.cast & cast) or subjects[0].key in pronouns
    if passage.is_narration:
        stands_alone = not is_linked and len(clauses) > 1 and scene.was_questioned
        is_fresh = stands_alone or not (scene.is_open or is_linked or not scene.was_questioned)
        return () if is_fresh else scene.told.lines
    if scene.is_open and (is_linked or passage.may_be_narration or not scene.told.lines):
        return scene.told.lines
    return None


def _answer(before: tuple[str, ...], passage: Passage) -> Proposal:
    """Each question is answered from the story as far as it had been told."""
    from desktop_chat.models.story_model import shipped_story_model  # torch is slow to import

    story = Story(before[max(0, len(before) + len(passage.statements) - MAX_SENTENCES) :])
    texts: list[str] = []
    for line in passage.lines:
        if not is_question(line):
            story.tell(line)
        elif (question := read_question(line)) and len(texts) < MAX_QUESTIONS:
            answer = shipped_story_model().answer(story, question)
            texts.append(word_answer(story, question, answer))
    length = len(story.sentences)
    attention = tuple(hop + (0.0,) * (length - len(hop)) for hop in answer.attention)
    why = Why("story", answer.evidence, answer.probability, tuple(story.sentences), attention)
    return Proposal("\n".join(texts), why)
