"""Putting a found message into a reply: the part that answers, who said it and when."""

import random
import re
from datetime import datetime
from itertools import dropwhile

from desktop_chat.core.facts import Fact
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.knowledge.answers.from_messages import ANSWER, Hit
from desktop_chat.knowledge.english.sentences import (
    contracted,
    inside_sentence,
    phrase,
    sentence,
    swap_persons,
)
from desktop_chat.knowledge.english.words import has_word, is_time, listed, words

SURE = 0.5
MOST_WORDS = 34
_SHOWN_CHARACTERS = 280
_SENTENCE_BREAK = re.compile(r"(?<=[.!?…])[\"”]? ")
_CLAUSE_BREAK = re.compile(r"(?<=[,;:]) | (?=[-–—] |and |but |so )")


def reply_from(hit: Hit, today: datetime, rng: random.Random) -> Proposal:
    source, chance = hit.source, hit.reading.answers
    if isinstance(source, Fact):
        said = inside_sentence(hit.passage.text)
        style, said = ("self", said) if source.persona_id else ("quoted", swap_persons(said))
        why = Why("memory", (source.text,), chance, kind=ANSWER)
        return Proposal(phrase(style, rng, fact=contracted(said)), why)
    message, part = source.message, excerpt(hit.passage.text, hit.reading.start, hit.reading.end)
    is_today = message.time is not None and message.time.date() == today.date()
    style = "changed" if hit.is_change else "found" if chance >= SURE else "unsure"
    if style == "found" and not source.is_imported and _can_be_retold(part, is_today=is_today):
        text = phrase("quoted", rng, fact=_retold(part))
    else:
        who = {"user": "you", "persona": "I", "other": message.sender}[message.role]
        when = "today" if is_today else _day(message.time, today)
        text = phrase(style, rng, when=when, who=who, text=part)
    return Proposal(text, Why("memory", (dated(message),), chance, kind=ANSWER))


def dated(message: SavedMessage) -> str:
    """The message as evidence for a reply."""
    day = f", {message.time.day} {message.time:%B %Y}" if message.time else ""
    return f"{message.sender}{day}: {message.text[:_SHOWN_CHARACTERS]}"


def excerpt(text: str, start: int, end: int) -> str:
    """The answer's sentence with as many of its neighbours as fit, or a part of a long one."""
    first, last = _around(text, start, end, _SENTENCE_BREAK)
    if _length(text, first, last) <= MOST_WORDS:
        return text[slice(*_widened(text, first, last, _SENTENCE_BREAK))]
    for breaks in (_CLAUSE_BREAK, re.compile(" ")):
        left, right = _around(text, start, end, breaks)
        left, right = _widened(text[:last], max(left, first), min(right, last), breaks, first)
        if _length(text, left, right) <= MOST_WORDS:
            break
    kept = text[left:right].split()
    is_cut = right < last or len(kept) > MOST_WORDS
    return "…" * (left > first) + " ".join(kept[:MOST_WORDS]).rstrip(",;:") + "…" * is_cut


def _around(text: str, start: int, end: int, breaks: re.Pattern[str]) -> tuple[int, int]:
    found = list(breaks.finditer(text))
    return (
        max((each.end() for each in found if each.end() <= start), default=0),
        min((each.end() - 1 for each in found if each.end() > end), default=len(text)),
    )


def _widened(
    text: str, left: int, right: int, breaks: re.Pattern[str], first: int = 0
) -> tuple[int, int]:
    """Take in the pieces on either side, while they fit. A topic comes before its details."""
    while True:
        earlier = max(_around(text, left - 1, right, breaks)[0], first), right
        later = left, _around(text, left, right + 1, breaks)[1]
        wider = [each for each in (later, earlier) if each != (left, right)]
        if not (wider := [each for each in wider if _length(text, *each) <= MOST_WORDS]):
            return left, right
        left, right = wider[0]


def _length(text: str, start: int, end: int) -> int:
    return len(text[start:end].split())


def _can_be_retold(part: str, *, is_today: bool) -> bool:
    """One whole sentence about the user. An old "tomorrow" needs its date beside it."""
    is_whole = not _SENTENCE_BREAK.search(part) and not re.search('[…?"“]', part)
    opening = _without_opening(part).partition(" ")[0]
    is_own = has_word(opening, "first_person") and not has_word(part, "second_person")
    return is_whole and is_own and (is_today or not is_time(part))


def _retold(part: str) -> str:
    return contracted(swap_persons(inside_sentence(sentence(_without_opening(part)))))


def _without_opening(part: str) -> str:
    return " ".join(dropwhile(lambda word: listed("opening").issuperset(words(word)), part.split()))


def _day(time: datetime | None, today: datetime) -> str:
    if time is None:
        return "some time ago"
    return f"on {time.day} {time:%B}" + f" {time.year}" * (time.year != today.year)
