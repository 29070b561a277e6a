"""Taking a question apart: what it is about, whom it names and which dates."""

import functools
import re
from dataclasses import dataclass

from desktop_chat.core import paths
from desktop_chat.knowledge.agenda import MONTHS
from desktop_chat.store.messages import UNSPACED

MAX_WORDS = 24

_WORD = re.compile(r"[^\W_]+")
_MONTH = "|".join(MONTHS)
_DATE = re.compile(
    rf"(?:\b(?P<day>\d\d?)(?:st|nd|rd|th)?\s+(?:of\s+)?)?\b(?P<month>{_MONTH})\b"
    r"(?:\s+(?P<late_day>\d\d?)(?:st|nd|rd|th)?\b)?(?:,?\s*(?P<year>(?:19|20)\d\d)\b)?"
    r"|\b(?P<lone_year>(?:19|20)\d\d)\b",
    re.IGNORECASE,
)
_BEFORE_MONTH = re.compile(r"\b(?:in|of|last|since|during)\s+$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class When:
    year: int | None
    month: int | None
    day: int | None


@dataclass(frozen=True, slots=True)
class Question:
    topic: str
    """The question without its senders' names, which would match every greeting."""
    words: tuple[str, ...]
    senders: tuple[int, ...]
    when: When | None


@functools.cache
def common_words() -> frozenset[str]:
    return frozenset(paths.resource("voices", "common_words.txt").read_text("utf-8").split())


def content_words(text: str) -> list[str]:
    """The words worth searching for; pairs of characters in scripts that have no spaces."""
    words = _WORD.findall(UNSPACED.sub(" ", text.lower()))
    for run in UNSPACED.findall(text):
        words += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
    return [word for word in dict.fromkeys(words) if word not in common_words()]


def stems(text: str) -> set[str]:
    """Five letters stand in for a stem, in any language."""
    return {word[:5] for word in content_words(text)}


def read_question(text: str, sender_codes: dict[str, int]) -> Question:
    words = content_words(text)
    named = {
        code: first[0]
        for sender, code in sender_codes.items()
        if (first := _WORD.findall(sender.lower())) and first[0] in words
    }
    names = set(named.values())
    topical = [word for word in words if word not in names]
    if not topical:
        return Question(text, tuple(words or _WORD.findall(text) or text.split())[:4], (), None)
    topic = text
    for name in names:
        topic = re.sub(rf"\b{name}['’]s\b", "my", topic, flags=re.IGNORECASE)
        topic = re.sub(rf"\b{name}\b", "I", topic, flags=re.IGNORECASE)
    return Question(topic, tuple(topical[:MAX_WORDS]), tuple(named), _read_date(text))


def _read_date(text: str) -> When | None:
    for found in _DATE.finditer(text):
        day, year = found["day"] or found["late_day"], found["year"] or found["lone_year"]
        # Alone, "may", "march" and "April" are as likely a verb or a name.
        if day or year or _BEFORE_MONTH.search(text, 0, found.start()):
            month = found["month"] and MONTHS.index(found["month"].title()) + 1
            return When(int(year) if year else None, month or None, int(day) if day else None)
    return None
