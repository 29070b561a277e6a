"""Months, weekdays and times of day in any language, from the Unicode locale data in Babel."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from desktop_chat.importers.reading.chats import DateOrder
from desktop_chat.importers.reading.translations import wordings

Hours = tuple[int, int]
"""The hour that a time of day starts at, and the one that it ends before."""
_HALF_DAYS = {"am": (0, 12), "pm": (12, 24)}


@dataclass(frozen=True)
class Words:
    """What the words of a date say."""

    month: int | None = None
    weekday: int | None = None
    hours: Hours | None = None


@lru_cache(maxsize=4096)
def read_words(text: str, *, clock_only: bool = False) -> Words:
    """Read the words in the one language that explains most of them.

    Taking them together settles clashes: "mar" is March in English but Tuesday in Spanish.
    """
    letters = _letters(text)
    if letters.replace(" ", "") in ("", *_HALF_DAYS):
        return Words(hours=_HALF_DAYS.get(letters.replace(" ", "")))
    best, least_left = Words(), len(letters)
    for language in wordings("dates")["languages"].split():
        found: dict[str, Any] = {}
        left = f" {letters} "
        for name, meanings in _vocabulary(language, clock_only):
            for kind, value in meanings:
                if name in left and kind not in found:
                    left = left.replace(name, " ", -1 if kind is None else 1)
                    found.update({kind: value} if kind else {})
        unexplained = len(left.replace(" ", ""))
        if unexplained < least_left and (found or not unexplained):
            best, least_left = Words(**found), unexplained
        if not unexplained:
            break
    return best


def local_order() -> DateOrder:
    """Whether this computer's region writes the day or the month first."""
    from babel import Locale, UnknownLocaleError

    try:
        pattern = Locale.default("LC_TIME").date_formats["short"].pattern
    except (TypeError, ValueError, UnknownLocaleError):
        return "mdy"
    return "mdy" if pattern.index("M") < pattern.index("d") else "dmy"


@cache
def _vocabulary(language: str, clock_only: bool) -> list[tuple[str, list[tuple[str | None, Any]]]]:
    """A language's date words, longest first, with their meanings. Linking words mean nothing."""
    from babel import Locale  # Most exports have no date words, and loading locales is slow.

    locale = Locale.parse(language)
    entries: list[tuple[str, str | None, Any]] = []
    periods = _HALF_DAYS | {
        period: (rule["from"] // 3600, rule["before"] // 3600)
        for period, rules in locale.day_period_rules.get(None, {}).items()
        for rule in rules
        if "from" in rule
    }
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            names = locale.day_periods[context][width]
            entries += [(names[key], "hours", periods[key]) for key in periods if key in names]
            if not clock_only:
                entries += [(n, "month", k) for k, n in locale.months[context][width].items()]
                entries += [(n, "weekday", k) for k, n in locale.days[context][width].items()]
    for layout in (*locale.date_formats.values(), *locale.time_formats.values()):
        literals = re.sub(r"'([^']*)'|[A-Za-z]", r" \1 ", layout.pattern)
        entries += [(word, None, None) for word in _letters(literals).split()]
    entries += [(word, None, None) for word in wordings("dates")["linking"].split()]
    entries += [(" ".join(word), "hours", hours) for word, hours in _HALF_DAYS.items()]
    entries += [(word, "hours", hours) for word, hours in _HALF_DAYS.items()]
    # A word for both "morning" and "AM" means AM: only then is twelve o'clock midnight.
    entries.sort(key=lambda entry: entry[2] not in _HALF_DAYS.values())

    vocabulary: dict[str, list[tuple[str | None, Any]]] = {}
    for name, kind, value in entries:
        if kind and any(map(str.isdigit, name)):
            kind = None  # "3月": the number itself gives the month.
        if word := _letters(name):
            word = word if _is_unspaced(word) else f" {word} "
            if (kind, value) not in vocabulary.setdefault(word, []):
                vocabulary[word].append((kind, value))
    return sorted(vocabulary.items(), key=lambda entry: -len(entry[0].strip()))


def _letters(text: str) -> str:
    kept = (c if unicodedata.category(c)[0] in "LM" else " " for c in text.casefold())
    return " ".join("".join(kept).split())


def _is_unspaced(word: str) -> bool:
    """Hebrew joins prepositions to a month; Thai and East Asian scripts join everything."""
    first = word[0]
    return "\u0590" <= first <= "\u05ff" or "\u0e00" <= first <= "\u109f" or first >= "\u2e80"
