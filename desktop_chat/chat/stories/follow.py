"""Stories in chat: following one as it is told, and answering questions on it.

The current story is the one in the last story reply's `Why`, so nothing else has to be stored, and
it lasts exactly as long as its conversation does.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from desktop_chat.chat.stories.detect import (
    Passage,
    closes_story,
    is_question,
    phrasebook,
    read_passage,
)
from desktop_chat.chat.stories.phrases import word_answer
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.models.story import Clause, Mention, Story, lexicon, read_question, split_words

MAX_SENTENCES = 300
"""A longer story loses its beginning."""
MAX_QUESTIONS = 10
_LOOK_BACK_MESSAGES = 40
_ASKED_OF_ANY_STORY = ("where", "who", "is 1 in", "what is 1 carrying", "how many", "does")


@dataclass(frozen=True, slots=True)
class _Scene:
    """What the conversation so far holds of a story."""

    told: Passage
    cast: set[str]
    is_open: bool
    """Whether the last exchange was part of it."""
    was_questioned: bool
    real_words: frozenset[str]
    """Words that name real people: relatives, and those in messages about the user's life."""


class Stories:
    def is_story(self, text: str, history: Sequence[SavedMessage]) -> bool:
        """Whether the message is narration, whose people and things are not facts."""
        passage = read_passage(text)
        if passage.personal or not (passage.opens or passage.clauses):
            return False
        return _story_before(passage, _scene(history)) is not None

    def reply(
        self, text: str, history: Sequence[SavedMessage], rng: random.Random
    ) -> Proposal | None:
        """Answer a question on the current story, or acknowledge narration."""
        replies = phrasebook()["replies"]
        if closes_story(text) and ((scene := _scene(history)).is_open or scene.told.lines):
            return Proposal(rng.choice(replies["closed"]), Why("story", evidence=(text,)))
        passage = read_passage(text)
        if passage.personal or not (passage.opens or passage.clauses or passage.asks):
            return None
        before = _story_before(passage, _scene(history))
        if before is None:
            return None
        if passage.questions:
            return _answer(before, passage)
        sentences = (*before, *passage.statements)[-MAX_SENTENCES:]
        kind = "unread" if passage.asks else "followed" if sentences else "opened"
        return Proposal(rng.choice(replies[kind]), Why("story", story=sentences))


def _scene(history: Sequence[SavedMessage]) -> _Scene:
    recent = history[-_LOOK_BACK_MESSAGES:]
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
        Passage(lines).cast - _pronouns(),
        is_open=why is not None and not since and not was_closed,
        was_questioned=why is not None and why.confidence is not None and not undecided,
        real_words=frozenset(word.casefold() for line in personal for word in split_words(line))
        | frozenset(phrasebook()["signs"]["relatives"].split()),
    )


def _story_before(passage: Passage, scene: _Scene) -> tuple[str, ...] | None:
    """The sentences that the passage follows on from, or None if it is no part of a story."""
    if passage.opens:
        return ()
    if passage.clauses:
        return _told_before(passage, scene)
    return scene.told.lines if _is_asked_of_story(passage, scene) else None


def _told_before(passage: Passage, scene: _Scene) -> tuple[str, ...] | None:
    clauses = passage.clauses
    was_invited = scene.is_open and not scene.told.lines
    if was_invited:
        return ()
    if not passage.questions and _names_someone_real(clauses, scene):
        return None
    is_linked = bool(passage.cast & scene.cast) or _subject(clauses[0]).key in _pronouns()
    if passage.is_narration:
        # After its questions, a story gives way to one with other people and things.
        is_new = scene.was_questioned and not is_linked and (len(clauses) > 1 or not scene.is_open)
        return () if is_new else scene.told.lines
    return scene.told.lines if scene.is_open and (is_linked or passage.may_be_narration) else None


def _is_asked_of_story(passage: Passage, scene: _Scene) -> bool:
    questions = passage.questions
    if not questions:
        return scene.is_open and passage.asks_about(scene.cast)
    if _names_someone_real(questions, scene):
        return False
    named = {m.key for clause in scene.told.clauses for m in clause.slots.values()} - _pronouns()
    return any(
        _subject(question).key in named
        or (scene.is_open and question.pattern.startswith(_ASKED_OF_ANY_STORY))
        for question in questions
    )


def _names_someone_real(clauses: list[Clause], scene: _Scene) -> bool:
    names = {subject.key for subject in map(_subject, clauses) if not subject.determiner}
    return bool((names - scene.cast - _pronouns()) & scene.real_words)


def _subject(clause: Clause) -> Mention:
    return clause.slots[min(clause.slots)]


def _pronouns() -> frozenset[str]:
    return lexicon().lists["subjects"] | lexicon().lists["objects"]


def _answer(before: tuple[str, ...], passage: Passage) -> Proposal:
    """Each question is answered from the story as far as it had been told."""
    from desktop_chat.models.story import shipped_story_model  # torch is slow to import

    story = Story(before[max(0, len(before) + len(passage.statements) - MAX_SENTENCES) :])
    texts: list[str] = []
    for line in passage.lines:
        if not is_question(line):
            story.tell(line)
        elif (question := read_question(line)) and len(texts) < MAX_QUESTIONS:
            query = story.query(question)
            [answer] = shipped_story_model().answer([(story, query)])
            texts.append(word_answer(story, query, answer))
    length = len(story.sentences)
    attention = tuple(hop + (0.0,) * (length - len(hop)) for hop in answer.attention)
    why = Why("story", answer.evidence, answer.probability, tuple(story.sentences), attention)
    return Proposal("\n".join(texts), why)
