"""Dates and times as every region writes them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from desktop_chat.core.errors import UserError
from desktop_chat.importers.reading.chats import DateOrder, Reading
from desktop_chat.importers.reading.date_words import Hours, local_order, read_words
from desktop_chat.importers.reading.translations import plain

EPOCH = datetime(1970, 1, 1)
_NUMBER = re.compile(r"\d+")
_CLOCK = re.compile(r"(?<!\d)(\d{1,2})[:：](\d\d)(?:[:：](\d\d)(?:[.,]\d+)?)?")
_ZONE = re.compile(
    r"(?:UTC|GMT)\s*(?:([+−-])(\d\d?)(?::?(\d\d))?)?|(?:(?<=:\d\d)|\s)([+-])(\d\d):?(\d\d)$"
)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b")
_DOTTED = re.compile(r"\d\. ?\d+\. ?\d")
_LONGEST_STAMP = 120
_BUDDHIST_ERA = 543


class AmbiguousDatesError(UserError):
    """The dates read as well day first as month first. Ask, then pass `date_order`."""


class Day(NamedTuple):
    """A date's three numbers as written, before the file's order is known."""

    numbers: tuple[int, ...]
    order: DateOrder | None
    """The order, where this date shows it alone."""
    weekday: int | None
    written: str
    dotted: bool = False
    """No region writes month.day.year with dots."""


class Stamp(NamedTuple):
    day: Day
    since_midnight: timedelta
    """In UTC where a zone was written, so it may leave the day."""


def from_epoch(count: float | str) -> datetime:
    """Unix time in seconds or, known by its size, in milliseconds or finer."""
    seconds = float(count)
    for _ in range(3):
        seconds /= 1000 if seconds > 1e10 else 1
    return EPOCH + timedelta(seconds=seconds)


def from_iso(text: str) -> datetime:
    """The time as written, or in UTC where it has an offset."""
    time = datetime.fromisoformat(text)
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


def read_clock(text: str) -> timedelta | None:
    """A time of day such as "21:05", "9.05 p. m." or "下午9:05"."""
    hours = read_words(_NUMBER.sub(" ", text), clock_only=True).hours
    return _since_midnight([int(number) for number in _NUMBER.findall(text)], hours)


def read_stamp(text: str) -> Stamp | None:
    """A date, in numbers or words, with or without a time and a zone."""
    text = plain(text)
    if len(text) > _LONGEST_STAMP:
        return None
    offset = timedelta()
    if zone := _ZONE.search(text):
        sign, hours, minutes = zone.group(4, 5, 6) if zone[4] else zone.group(1, 2, 3)
        offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
        offset *= 1 if sign == "+" else -1
        text = f"{text[: zone.start()]} {text[zone.end() :]}"
    clock: list[int] = []
    if found := _CLOCK.search(text):
        clock = [int(part) for part in found.groups("0")]
        text = f"{text[: found.start()]} {text[found.end() :]}"
    if not (parts := _read_day(text.strip(" ,"))):
        return None
    day, rest, day_part = parts
    time = _since_midnight(clock or list(rest) or [0], day_part)
    return None if time is None else Stamp(day, time - offset)


@lru_cache(maxsize=4096)
def _read_day(text: str) -> tuple[Day, tuple[int, ...], Hours | None] | None:
    """The date, any numbers after it (a clock without colons) and the time of day in words."""
    digits = _NUMBER.findall(text)
    numbers = [int(number) for number in digits]
    words = read_words(_NUMBER.sub(" ", _ORDINAL.sub("", text)))
    order: DateOrder | None = None
    if words.month and len(numbers) >= 2:
        numbers.insert(1, words.month)
        order = "dmy"
    elif "tháng" in text:  # Vietnamese numbers its months.
        order = "dmy"
    if not 3 <= len(numbers) <= 7:
        return None
    if numbers[2] > 2400:  # A Buddhist year, so Thailand.
        order = "dmy"
    if len(digits[0]) == 4 or re.search(r"\d ?[年년]", text):
        order = "ymd"
    day = Day(tuple(numbers[:3]), order, words.weekday, text, bool(_DOTTED.search(text)))
    return day, tuple(numbers[3:6]), words.hours


def _since_midnight(clock: list[int], hours: Hours | None) -> timedelta | None:
    hour, minute, second, *_ = *clock, 0, 0
    if hour > 24 or minute > 59 or second > 60:
        return None
    if hours and hour <= 12:
        start, end = hours
        middle = start + (end - start) % 24 / 2
        readings = (hour % 12, hour % 12 + 12)
        hour = min(readings, key=lambda h: abs((h + 0.5 - middle + 12) % 24 - 12))
    return timedelta(seconds=hour % 24 * 3600 + minute * 60 + second)


def settle_days(
    days: Iterable[Day],
    reading: Reading,
    label: str,
    *,
    either_way: bool = False,
    usual: DateOrder | None = None,
) -> dict[Day, datetime]:
    """Settle one file's day and month order, and give the midnight of each possible date.

    `days` come in file order. With `either_way`, the file may list the newest first. `usual` is
    the order of an app that writes the same one in every region.
    """
    sequence: list[Day] = []
    for day in days:
        if not sequence or day != sequence[-1]:
            sequence.append(day)
    order = usual or reading.date_order
    options = {o: _midnights(sequence, o) for o in ("dmy", "mdy", "ymd")}
    # A stated order answers the question; it does not overrule a file that shows its own.
    most_possible = max(map(len, options.values()))
    if order and len(options[order]) == most_possible:
        return options[order]

    faults = {o: _faults(sequence, options[o], either_way) for o in options}
    if faults["ymd"] < min(faults["dmy"], faults["mdy"]):
        return options["ymd"]
    if faults["dmy"] != faults["mdy"] or options["dmy"] == options["mdy"]:
        return options[min("dmy", "mdy", key=faults.__getitem__)]
    unclear = next(d for d in sequence if options["dmy"].get(d) != options["mdy"].get(d))
    doubt = f'the date "{unclear.written}" could be day/month or month/day'
    if len({day.numbers for day in sequence}) > 1:
        raise AmbiguousDatesError(
            f"Cannot read {label}: {doubt}, and no other date in it settles that. "
            "Choose the date order (--date-order dmy or --date-order mdy)."
        )
    # Within one day, no message's place or gap depends on the answer.
    midnights = options[local_order()]
    if midnight := midnights.get(unclear):
        reading.notes.append(
            f"In {label}, {doubt}. It was read as {midnight.day} {midnight:%B %Y}, by this "
            "computer's region. If that is wrong, choose the date order (--date-order)."
        )
    return midnights


def settle_stamps(
    stamps: Sequence[Stamp | datetime | None],
    reading: Reading,
    label: str,
    *,
    usual: DateOrder | None = None,
) -> list[datetime | None]:
    """The times of one file's records, which may be listed oldest or newest first."""
    days = (stamp.day for stamp in stamps if isinstance(stamp, Stamp))
    midnights = settle_days(days, reading, label, either_way=True, usual=usual)
    return [_time(stamp, midnights) if isinstance(stamp, Stamp) else stamp for stamp in stamps]


def stamp_time(text: str) -> datetime | None:
    """A time from an app that names the month or always writes the day first."""
    stamp = read_stamp(text)
    return stamp and _time(stamp, _midnights([stamp.day], "dmy"))


def _time(stamp: Stamp, midnights: dict[Day, datetime]) -> datetime | None:
    midnight = midnights.get(stamp.day)
    return midnight and midnight + stamp.since_midnight


def _faults(sequence: list[Day], midnights: dict[Day, datetime], either_way: bool) -> list[int]:
    """What speaks against an order, gravest first."""
    times = [midnights[day] for day in sequence if day in midnights]
    steps = [(later - earlier).days for earlier, later in pairwise(times)]
    backward = -sum(step for step in steps if step < 0)
    if either_way:
        # A table in no order at all says nothing by its order.
        backward = int(backward > 0 and any(step > 0 for step in steps))
    return [
        len(sequence) - len(times),
        sum(day.weekday not in (None, time.weekday()) for day, time in midnights.items()),
        backward,
        any(time.year > date.today().year + 1 for time in times),
        # 24/03/14, 24/03/15 and 24/03/16 are days in a row, not one day in three years.
        sum((a.month, a.day) == (b.month, b.day) and a != b for a, b in pairwise(times)) > 1,
    ]


def _midnights(days: list[Day], order: str) -> dict[Day, datetime]:
    midnights = {}
    for day in dict.fromkeys(days):
        own_order = day.order or ("dmy" if day.dotted and order == "mdy" else order)
        fields = dict(zip(own_order, day.numbers, strict=True))
        with suppress(ValueError, OverflowError):
            midnights[day] = _gregorian(fields["y"], fields["m"], fields["d"])
    return midnights


def _gregorian(year: int, month: int, day: int) -> datetime:
    if 1370 <= year < 1470:
        return _from_persian(year, month, day)
    if year < 100:
        # Thai phones count Buddhist years: 67 is 2567, which is 2024.
        year += 2000 if year < 52 else 2500 if year < 80 else 1900
    if year > 2400:
        year -= _BUDDHIST_ERA
    if not 1800 <= year <= 2400:
        raise ValueError("not a year")
    return datetime(year, month, day)


def _from_persian(year: int, month: int, day: int) -> datetime:
    """By the Solar Hijri calendar's 33-year cycle, which has eight leap years."""
    if not (1 <= month <= 12 and 1 <= day <= 31):
        raise ValueError("not a date")
    new_year = 365 * (year - 1403) + (8 * year + 21) // 33 - (8 * 1403 + 21) // 33
    days = new_year + 30 * (month - 1) + min(month - 1, 6) + day - 1
    return datetime.fromordinal(date(2024, 3, 20).toordinal() + days)
