"""Telling a story from talk about real life. Only the grammar runs here, and no model.

A wrong guess costs more in one direction: what is taken for a story is never remembered as a fact.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from desktop_chat.models.story import (
    UNREAD,
    Clause,
    Words,
    lexicon,
    read_question,
    read_resource,
    read_statement,
    split_sentences,
    split_words,
)

_ASKING = re.compile(
    r"(?:where|who|what|how|why|is|are|does|did|tell me|do you|can you)(?:'?s)?\b", re.IGNORECASE
)
_EVENTS = {"went", "left", "took", "dropped", "put", "gave"}
_LAYOUT = {"north", "south", "east", "west", "above", "below", "right", "bigger"}


@cache
def phrasebook() -> dict[str, Any]:
    return read_resource("chat.toml")


@dataclass(frozen=True, slots=True)
class Passage:
    """A message, read as a piece of a story."""

    lines: tuple[str, ...] = ()
    opens: bool = False
    personal: bool = False

    @property
    def statements(self) -> list[str]:
        return [line for line in self.lines if not is_question(line)]

    @property
    def questions(self) -> list[Clause]:
        return [
            found for line in self.lines if is_question(line) and (found := read_question(line))
        ]

    @property
    def clauses(self) -> list[Clause]:
        """Those that the grammar could read."""
        every = (clause for line in self.statements for clause in read_statement(line))
        return [clause for clause in every if clause.pattern != UNREAD]

    @property
    def cast(self) -> set[str]:
        """The people and things, but not the places that they go to."""
        return {
            mention.key
            for clause in self.clauses
            for slot, mention in clause.slots.items()
            if slot != _place_slot(clause)
        }

    @property
    def asks(self) -> bool:
        return any(map(is_question, self.lines))

    def asks_about(self, names: set[str]) -> bool:
        asked = (word for line in self.lines if "?" in line for word in split_words(line))
        return any(
            word.casefold() in names and (word.istitle() or before == "the")
            for before, word in pairwise(asked)
        )

    @property
    def may_be_narration(self) -> bool:
        """Whether it would be part of a story, if what follows shows that there is one."""
        return not self.personal and any(map(_is_event, self.clauses))

    @property
    def is_narration(self) -> bool:
        """Whether it is plainly a story, whatever came before."""
        if self.personal or self.opens:
            return not self.personal
        clauses = self.clauses
        events = [clause for clause in clauses if _is_event(clause)]
        named = {mention.key for clause in clauses for mention in clause.slots.values()}
        if any(m.key in named for question in self.questions for m in question.slots.values()):
            return bool(events) or len(clauses) > 1
        if not events or 2 * len(clauses) < len(self.statements):
            return False
        places = {e.slots[slot].key.split()[-1] for e in events if (slot := _place_slot(e))}
        rooms = set(phrasebook()["signs"]["rooms"].split())
        if len(events) == 1:
            subject = events[0].slots[1]
            is_named = not subject.determiner and subject.key not in lexicon().lists["subjects"]
            return len(self.lines) == len(clauses) and is_named and bool(places & rooms)
        subjects = {event.slots[1].key for event in events} - lexicon().lists["subjects"]
        return bool(places and subjects) and (len(subjects) > 1 or bool(places & rooms))


@lru_cache(maxsize=256)
def read_passage(text: str) -> Passage:
    text = text.strip().replace("’", "'")
    signs = phrasebook()["signs"]
    opening = re.match(signs["opening"], text, re.IGNORECASE)
    text = text[opening.end() :] if opening else text
    lines = tuple(split_sentences(text))
    words = {word.lower() for line in lines for word in _telling_words(line)}
    return Passage(lines, bool(opening), not words.isdisjoint(signs["personal"].split()))


def closes_story(text: str) -> bool:
    return bool(re.match(phrasebook()["signs"]["closing"], text.strip(), re.IGNORECASE))


def is_question(sentence: str) -> bool:
    """In chat, the question mark is often left off."""
    return "?" in sentence or bool(_ASKING.match(sentence) and read_question(sentence))


def _telling_words(line: str) -> Words:
    """A question's wording is no sign: "Can you tell me where Mike is?" is about Mike alone."""
    question = read_question(line) if is_question(line) else None
    if question is None:
        return split_words(line)
    return split_words(" ".join(f"{m.determiner} {m.text}" for m in question.slots.values()))


def _place_slot(clause: Clause) -> int | None:
    words = clause.pattern.split()
    if "gave" in words or not ({"to", "in", "left"} | _LAYOUT) & set(words):
        return None
    return 3 if words[1] in ("took", "dropped", "put") else 2


def _is_event(clause: Clause) -> bool:
    """Going to the garden is the stuff of stories; moving to York and having a cat are news."""
    if (_EVENTS | _LAYOUT).isdisjoint(clause.pattern.split()):
        return False
    return any(m.determiner == "the" for slot, m in clause.slots.items() if slot != 1)
