"""LINE's chat history: date lines, each governing the timed rows below it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from desktop_chat.importers.reading import (
    Day,
    Reading,
    Skip,
    Source,
    check_count,
    phrases,
    read_clock,
    read_stamp,
    settle_days,
)

APP = "LINE"

_CLOCK = r"[^\d\s]{0,6} ?\d\d?[:.]\d\d"
_PHONE_ROW = re.compile(rf"(?P<clock>{_CLOCK}[^\d\t]{{0,8}})\t(?P<rest>.*)")
_DESKTOP_ROW = re.compile(rf"(?P<clock>{_CLOCK}(?:\s?[AP]M)?) (?P<rest>.+)")
_DATE_LINE = re.compile(
    r"[^\d:]{0,16}(?:\d, )?(?P<date>\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4})[^\d:]{0,20}"
)
_MEDIA = re.compile(r"\[[^\W\d_][^\[\]\n]{0,24}\]")
_MOST_NAME_WORDS = 4


@dataclass(slots=True)
class _Row:
    day: Day
    clock: str
    lines: list[str]


def recognises(head: str) -> bool:
    lines = [line for line in head.split("\n", 40)[:40] if line.strip()]
    return any(
        _day(line) and (_PHONE_ROW.match(following) or _DESKTOP_ROW.match(following))
        for line, following in pairwise(lines[:5])
    )


def read(source: Source, reading: Reading) -> None:
    from_phone = any(map(_PHONE_ROW.match, source.head().split("\n", 8)[:8]))
    rows = list(_rows(source, _PHONE_ROW if from_phone else _DESKTOP_ROW))
    midnights = settle_days((row.day for row in rows), reading, source.label)
    clocks = {clock: read_clock(clock) for clock in {row.clock for row in rows}}
    names = {} if from_phone else _infer_names([row.lines[0] for row in rows])
    chat = reading.start(APP)
    for row in rows:
        whole = "\n".join(row.lines).rstrip()
        sender, text = _split_phone_row(whole) if from_phone else _split_desktop_row(whole, names)
        midnight, time = midnights.get(row.day), clocks[row.clock]
        if not sender:
            is_known = text in phrases("line", "desktop_notices")
            reading.skip_senderless(is_known_notice=is_known)
        elif text.startswith("☎") or text in phrases("line", "notices"):
            reading.skip(Skip.NOTICE)
        elif _is_media(text) or (not from_phone and text in phrases("line", "desktop_media")):
            reading.skip(Skip.MEDIA)
        elif midnight is None or time is None:
            reading.skip(Skip.DAMAGED)
        else:
            reading.add(chat, sender, text, midnight + time)


def _rows(source: Source, row_pattern: re.Pattern[str]) -> Iterator[_Row]:
    day: Day | None = None
    row: _Row | None = None
    count = 0
    for line in source.lines():
        if not (match := row_pattern.match(line)):
            row = row or _Row(Day((), None, None, ""), "", [""])
            row.lines.append(line)
            continue
        if row:
            # A date is a heading only straight above a row; elsewhere someone typed it.
            while len(row.lines) > 1 and not row.lines[-1].strip():
                row.lines.pop()
            if len(row.lines) > 1 and (heading := _day(row.lines[-1])):
                day = heading
                row.lines.pop()
            if row.clock:
                yield row
        row = _Row(day, match["clock"], [match["rest"]]) if day else None
        check_count(count := count + 1)
    if row and row.clock:
        yield row


@lru_cache(maxsize=16)
def _day(line: str) -> Day | None:
    if line.rstrip().endswith('"') or not (match := _DATE_LINE.fullmatch(line.strip())):
        return None
    stamp = read_stamp(match["date"] if re.search(r"\d, ", line) else line)
    return stamp and stamp.day


def _split_phone_row(row: str) -> tuple[str, str]:
    sender, tab, text = row.partition("\t")
    if "\n" in text and text.startswith('"') and text.endswith('"'):
        text = text[1:-1]
        if '"' not in text.replace('""', ""):
            text = text.replace('""', '"')
    return (sender.strip(), text) if tab else ("", row)


def _split_desktop_row(row: str, names: dict[str, set[str]]) -> tuple[str, str]:
    fitting = [name for name in names.get(row.partition(" ")[0], ()) if row.startswith(f"{name} ")]
    if not fitting or row in phrases("line", "desktop_notices"):
        return "", row
    sender = max(fitting, key=len)
    return sender, row[len(sender) + 1 :]


def _infer_names(rows: list[str]) -> dict[str, set[str]]:
    """The senders' names by their first word, where only a space parts name from text."""
    written = (row for row in rows if row not in phrases("line", "desktop_notices"))
    openings = Counter(tuple(row.split(" ", _MOST_NAME_WORDS)) for row in written)
    by_first: dict[str, Counter[tuple[str, ...]]] = {}
    for words, count in openings.items():
        if len(words) > 1:
            by_first.setdefault(words[0], Counter())[words] = count
    return {first: _names(group, 1) for first, group in by_first.items()}


def _names(openings: Counter[tuple[str, ...]], length: int) -> set[str]:
    """A name goes on for as long as its rows agree, or split into a few namesakes."""
    branches: dict[str, Counter[tuple[str, ...]]] = {}
    for words, count in openings.items():
        next_word = words[length] if len(words) > length + 1 else ""
        branches.setdefault(next_word, Counter())[words] = count
    is_capital = all(word[:1].isupper() and word != "I" for word in branches)
    if len(branches) == 1:
        (word,) = branches
        # One row cannot agree with another, but a second capital after a surname shows.
        goes_on = word and (
            len(openings) > 3
            or (len(openings) > 1 and not word.islower() and word != "I")
            or (is_capital and length == 1 and word.isalpha() and _looks_like_surname(openings))
        )
    else:
        goes_on = is_capital and len(branches) <= 3 and min(map(len, branches.values())) >= 3
    if not goes_on:
        return {" ".join(next(iter(openings))[:length])}
    return {name for branch in branches.values() for name in _names(branch, length + 1)}


def _looks_like_surname(openings: Counter[tuple[str, ...]]) -> bool:
    return next(iter(openings))[2][:1].isupper()


def _is_media(text: str) -> bool:
    if not text.startswith("["):
        return False
    label, _, rest = text.partition("]")
    return bool(_MEDIA.fullmatch(text)) or (bool(rest) and label[1:] in phrases("line", "labelled"))
