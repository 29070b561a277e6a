"""Putting a found message into a reply: the part that answers, who said it and when."""

import random
import re
from collections.abc import Sequence
from datetime import datetime
from itertools import dropwhile

from desktop_chat.core.facts import Fact
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.knowledge.answers.from_messages import ANSWER, Hit
from desktop_chat.knowledge.english import (
    content_words,
    contracted,
    has_word,
    inside_sentence,
    is_time,
    listed,
    phrase,
    sentence,
    sentence_ranges,
    swap_persons,
    words,
)

SURE = 0.5
MOST_WORDS, MOST_REPLY_WORDS = 34, 45
_SLIGHT = 0.01
"""A sentence that is less likely to hold the answer is quoted only if it has something to say."""
_SHOWN_CHARACTERS = 280
_SENTENCE_BREAK = re.compile(r"(?<=[.!?…])[\"”]? ")
_CLAUSE_BREAK = re.compile(r"(?<=[,;:]) | (?=[-–—] |and |but |so )")
_BREAKS = _SENTENCE_BREAK, _CLAUSE_BREAK, re.compile(" ")


def reply_from(hit: Hit, today: datetime, rng: random.Random) -> Proposal:
    source, chance = hit.source, hit.reading.answers
    if isinstance(source, Fact):
        said = inside_sentence(hit.passage.text)
        style, said = ("self", said) if source.persona_id else ("quoted", swap_persons(said))
        why = Why("memory", (source.text,), chance, kind=ANSWER)
        return Proposal(phrase(style, rng, fact=contracted(said)), why)
    style = "found" if chance >= SURE or hit.is_change else "unsure"
    style = "changed" if hit.is_change and not hit.also else style
    told = [(hit, source.message)]
    if hit.also and not isinstance(hit.also.source, Fact):
        told.append((hit.also, hit.also.source.message))
    hits, messages = zip(*told, strict=True)
    frames = [_said_by(message, today) for message in messages]
    opening = phrase(style, rng, **frames[0])
    joint = "and" if frames[0] == frames[-1] else phrase("also", rng, **frames[-1])
    room = MOST_REPLY_WORDS - len(opening.split())
    parts = _parts(hits, room - len(joint.split()))
    if not all(parts) or len(parts) == 1:
        parts, messages = _parts(hits[:1], room), messages[:1]
    elif frames[0] == frames[1] and messages[1].id < messages[0].id:
        parts.reverse()
    text = f"{opening} " + f" {joint} ".join(f"“{part}”" for part in parts)
    is_own = style == "found" and not source.is_imported and len(parts) == 1
    if is_own and _can_be_retold(parts[0], is_today=frames[0]["when"] == "today"):
        text = phrase("quoted", rng, fact=_retold(parts[0]))
    return Proposal(text, Why("memory", tuple(map(dated, messages)), chance, kind=ANSWER))


def dated(message: SavedMessage) -> str:
    """The message as evidence for a reply."""
    day = f", {message.time.day} {message.time:%B %Y}" if message.time else ""
    return f"{message.sender}{day}: {message.text[:_SHOWN_CHARACTERS]}"


def excerpt(text: str, start: int, end: int, most: int = MOST_WORDS) -> str:
    """The answer's sentence with as many of its neighbours as fit, or a part of a long one."""
    within = 0, len(text)
    for breaks in _BREAKS:
        left, right = _around(text, start, end, breaks)
        piece = max(left, within[0]), min(right, within[1])
        if _length(text, *piece) <= most:
            break
        within = piece
    left, right = _widened(text[: within[1]], *piece, breaks, within[0], most)
    first, last = _around(text, left, right, _SENTENCE_BREAK)
    kept = text[left:right].split()
    opening = "…" if left > first else ""
    closing = "…" if right < last or len(kept) > most else ""
    return opening + " ".join(kept[:most]).rstrip(",;:") + closing


def _parts(hits: Sequence[Hit], room: int) -> list[str]:
    """Of each message, the sentences likeliest to hold the answer, in so many words altogether."""
    text, (_, _, start, end, _) = hits[0].passage.text, hits[0].reading
    chosen = {(0, at) for at, (a, b) in enumerate(sentence_ranges(text)) if a < end and start < b}
    said = [[hit.passage.text[a:b] for a, b in sentence_ranges(hit.passage.text)] for hit in hits]
    left = room - sum(len(said[0][at].split()) for _, at in chosen)
    if left < 0:
        return [excerpt(text, start, end, room), *("" for _ in hits[1:])]
    ranked = [
        (share * hit.reading.answers**0.5, which, at)
        for which, hit in enumerate(hits)
        for at, share in enumerate(hit.reading.shares)
    ]
    for chance, which, at in sorted(ranked, reverse=True):
        one = said[which][at]
        has_news = not which and len(content_words(one)) > 2 and not one.endswith("?")
        fits = (which, at) not in chosen and len(one.split()) <= left
        if fits and (chance >= _SLIGHT or has_news):
            chosen.add((which, at))
            left -= len(one.split())
    return [
        _with_gaps(each, sorted(at for whose, at in chosen if whose == which))
        for which, each in enumerate(said)
    ]


def _with_gaps(said: list[str], chosen: list[int]) -> str:
    return " ".join(
        said[at] if at - 1 in chosen or at == chosen[0] else f"…{said[at]}" for at in chosen
    )


def _around(text: str, start: int, end: int, breaks: re.Pattern[str]) -> tuple[int, int]:
    found = list(breaks.finditer(text))
    return (
        max((each.end() for each in found if each.end() <= start), default=0),
        min((each.end() - 1 for each in found if each.end() > end), default=len(text)),
    )


def _widened(
    text: str, left: int, right: int, breaks: re.Pattern[str], first: int, most: int
) -> tuple[int, int]:
    """Take in the pieces on either side, while they fit. A topic comes before its details."""
    while True:
        earlier = max(_around(text, left - 1, right, breaks)[0], first), right
        later = left, _around(text, left, right + 1, breaks)[1]
        wider = [each for each in (later, earlier) if each != (left, right)]
        if not (wider := [each for each in wider if _length(text, *each) <= most]):
            return left, right
        left, right = wider[0]


def _length(text: str, start: int, end: int) -> int:
    return len(text[start:end].split())


def _can_be_retold(part: str, *, is_today: bool) -> bool:
    """Whether it is one whole sentence about the user. An old "tomorrow" needs its date."""
    is_whole = not _SENTENCE_BREAK.search(part) and not re.search('[…?"“]', part)
    opening = _without_opening(part).partition(" ")[0]
    is_own = has_word(opening, "first_person") and not has_word(part, "second_person")
    return is_whole and is_own and (is_today or not is_time(part))


def _retold(part: str) -> str:
    return contracted(swap_persons(inside_sentence(sentence(_without_opening(part)))))


def _without_opening(part: str) -> str:
    return " ".join(dropwhile(lambda word: listed("opening").issuperset(words(word)), part.split()))


def _said_by(message: SavedMessage, today: datetime) -> dict[str, str]:
    who = {"user": "you", "persona": "I", "other": message.sender}[message.role]
    return {"who": who, "when": _day(message.time, today)}


def _day(time: datetime | None, today: datetime) -> str:
    if time is None:
        return "some time ago"
    if time.date() == today.date():
        return "today"
    return f"on {time.day} {time:%B}" if time.year == today.year else f"on {time.day} {time:%B %Y}"
