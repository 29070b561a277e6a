"""Finding the event that some words mean."""

import functools
import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from desktop_chat.core.events import Event, When
from desktop_chat.knowledge.agenda.dates import occurrence
from desktop_chat.knowledge.agenda.vocabulary import vocabulary
from desktop_chat.knowledge.english import content_words

_SAME_MEANING = 0.62
"""The cosine from which two names with no word in common are of one event."""
_MOST_COMPARED = 30


class _Name(NamedTuple):
    particular: frozenset[str]
    kinds: frozenset[str]
    light: frozenset[str]


class _Fit(NamedTuple):
    """How well a name fits an event. The greater is the better."""

    shared_words: int
    is_same_kind: bool
    is_as_general: bool = False


def matches(what: str, events: Sequence[Event], tellings: Mapping[int, str]) -> list[Event]:
    """Those that fit best. Other words of the message that told of one count too."""
    asked = _name(what)
    fits = [_fit(what, event, tellings[event.named_in]) for event in events]
    if best := max(filter(None, fits), default=None):
        return [event for event, fit in zip(events, fits, strict=True) if fit == best]
    strangers = [e for e in events[:_MOST_COMPARED] if not _share_a_word(asked, _name(e.what))]
    return _alike(what, strangers) if asked.particular and strangers else []


def is_same(what: str, event: Event) -> bool:
    """Whether one name says all that the other does, as when something is mentioned again."""
    one, other = _name(what), _name(event.what)
    nested = one.particular <= other.particular or other.particular <= one.particular
    return nested and bool(
        _fit(what, event, "") or (one.kinds & other.kinds and not other.particular)
    )


def is_named_in(text: str, event: Event) -> bool:
    name, said = _name(event.what), _name(text)
    return any(name) and all(own <= theirs for own, theirs in zip(name, said, strict=True))


def likeliest(events: Sequence[Event], today: date, days: When | None = None) -> Event | None:
    """The one on those days, or else the next to come, or else the latest to have been."""

    def distance(event: Event) -> tuple[bool, bool, bool, bool, int]:
        when = occurrence(event.when, days.first if days else today)
        elsewhen, away = bool(days and not when.overlaps(days)), abs((when.first - today).days)
        return elsewhen, when.last < today, event.state != "planned", event.is_reminder, away

    return min(events, key=distance, default=None)


def _fit(what: str, event: Event, telling: str) -> _Fit | None:
    asked, own, told = _name(what), _name(event.what), _name(telling)
    kinds = own.kinds | told.kinds
    if asked.kinds and own.kinds and not asked.kinds & kinds:
        return None  # A sister's wedding is not her birthday.
    same_kind = bool(asked.kinds & own.kinds)
    if not asked.particular:
        if re.match(r"(?i)(my|our)\b", what) and re.search(r"\w['’]s ", event.what):
            return None  # Nor is her birthday mine.
        alike = bool(asked.kinds & kinds if asked.kinds else asked.light & own.light)
        return _Fit(0, same_kind, not own.particular) if alike else None
    shared = asked.particular & own.particular
    known = shared | asked.particular & told.particular
    missing, unasked = asked.particular - known, own.particular - asked.particular
    if not known or len(known) < len(missing):
        return None
    # Dinner with one friend is not dinner with another, but "hurt my knee" is "twisted my knee".
    if missing and (not shared or (unasked and _last(what) not in shared)):
        return None
    if missing and unasked and event.form == "thing":
        return None
    if asked.kinds and not asked.kinds & kinds and re.search(r"\w['’]s ", what):
        return None
    return _Fit(len(shared) + len(known), same_kind)


def _alike(what: str, events: Sequence[Event]) -> list[Event]:
    from desktop_chat.models.encoders import shared_encoder

    asked, *others = shared_encoder().encode([what, *(event.what for event in events)])
    cosine, at = max((float(asked @ other), at) for at, other in enumerate(others))
    return [events[at]] if cosine >= _SAME_MEANING else []


def _share_a_word(one: _Name, other: _Name) -> bool:
    return any(mine & theirs for mine, theirs in zip(one, other, strict=True))


def _last(what: str) -> str:
    return "".join(_words(what)[-1:])


def _words(text: str) -> list[str]:
    return content_words(re.sub(r"['’]s\b", "", text).replace("-", " "))


@functools.lru_cache(4096)
def _name(text: str) -> _Name:
    found, (kinds, light) = set(_words(text)), _classes()
    return _Name(
        frozenset(found - kinds.keys() - light),
        frozenset(kinds[word] for word in found & kinds.keys()),
        frozenset(found & light),
    )


@functools.cache
def _classes() -> tuple[dict[str, str], frozenset[str]]:
    words = vocabulary("events")
    kinds = {word: group for group in words["kinds"] for word in _words(group)}
    return kinds, frozenset(_words(words["light"]))
