"""WhatsApp's chat log, from Android or iOS, in any region."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from desktop_chat.importers.formats.whatsapp_bodies import LRM, Bodies, is_notice
from desktop_chat.importers.reading import (
    MARKS,
    Reading,
    Skip,
    Source,
    check_count,
    first_line,
    phrases,
    plain,
    read_clock,
    read_stamp,
    settle_days,
)

APP = "WhatsApp"

_M = f"[{MARKS}]*+"
_JOIN = rf"{_M}[./年년月월-]\s?{_M}"
_DATE = rf"(?P<date>\d{{1,4}}{_JOIN}\d\d?{_JOIN}\d{{1,4}}+)"
_DIGITS = r"\d\d?(?:[:.]|\sh\s)\d\d(?:(?:[:.]|\smin\s)\d\d)?"
_BEFORE, _AFTER = r"[^\d\[\]:]{0,24}", r"[^\d\[\]:–—-]{0,24}?"
_CLOCK = rf"(?P<clock>{_BEFORE}{_DIGITS}{_AFTER})"
_OPEN = rf"[\s{MARKS}]*+(?P<open>\[?){_M}"
_CLOSE = rf"(?P<close>\]\s?|\s{_M}[-–—](?:\s|$)|:\s)"
_HEADERS = (
    re.compile(_OPEN + _DATE + _CLOCK + _CLOSE),
    re.compile(_OPEN + _CLOCK + _DATE + _CLOSE),
)
"""The date comes first in all but a few regions, such as Vietnam."""

_CLOSED_QUOTE = re.compile(r'"[^"]*"|[“„”][^“„”]*[”“]|«[^»]*»|「[^」]*」|‘[^’]*’|(?<!\w)\'.*\'')
_OPEN_QUOTE = re.compile(r"[“„«「]|(?<!\d)[\"”]|\s['‘]")
_LONGEST_NAME = 100
_TITLE = re.compile(r"(?i)(?:.*?whatsapp(?:[ -]chat)?\s(?:-|\S{1,5})\s)(.+?)(?:\s?\(\d+\))?")


class _Entry(NamedTuple):
    date: str
    clock: str
    body: str
    marked: bool
    """iOS opens the line of an attachment with a direction mark."""


def opens_with_header(head: str) -> bool:
    return recognises(first_line(head))


def recognises(head: str) -> bool:
    return _dominant_header(head) is not None


def read(source: Source, reading: Reading) -> None:
    entries, ios = _entries(source, reading)
    stamps = {text: read_stamp(text) for text in dict.fromkeys(entry.date for entry in entries)}
    days = (stamp.day for entry in entries if (stamp := stamps[entry.date]))
    settled = settle_days(days, reading, source.label)
    midnights = {text: stamp and settled.get(stamp.day) for text, stamp in stamps.items()}
    clocks = {text: read_clock(text) for text in {entry.clock for entry in entries}}

    bodies = Bodies(ios, trust_marks=ios and not _has_lost_marks(entries))
    chat = reading.start(APP)
    first_sender, first_body = _split_sender(entries[0].body)
    entries.reverse()
    while entries:  # Popped, so that a large log is not held twice.
        date, clock, body, marked = entries.pop()
        midnight, time = midnights[date], clocks[clock]
        sender, body = _split_sender(body)
        if not sender:
            notice, *under = body.split("\n")
            reading.skip_senderless(is_known_notice=is_notice(notice))
            reading.skip_stray(under)
        elif isinstance(text := bodies.words(sender, body, marked), Skip):
            reading.skip(text)
        elif midnight is None or time is None:
            reading.skip(Skip.DAMAGED)
        else:
            reading.add(chat, sender, text, midnight + time)
    reading.attachments = bodies.attachments

    # Two people name their chat more steadily than a file name, which anyone may change.
    speakers = {sender for sender, _, _ in chat.rows}
    if ios and first_body.startswith(LRM) and len(speakers) > 2 and first_sender not in speakers:
        chat.name = first_sender
    elif len(speakers) > 2 and (title := _TITLE.fullmatch(source.name.rpartition(".")[0])):
        chat.name = plain(title[1])


def _entries(source: Source, reading: Reading) -> tuple[list[_Entry], bool]:
    """Each header with all the text up to the next, and whether iOS wrote them."""
    dominant = _dominant_header(source.head())
    assert dominant
    header, shape = dominant
    entries: list[_Entry] = []
    more: list[str] = []
    shared: dict[str, str] = {}
    pasted = 0

    def finish_entry() -> None:
        if entries:
            entries[-1] = entries[-1]._replace(body="\n".join([entries[-1].body, *more]))
        else:
            reading.skip_stray(more)
        more.clear()

    for line in source.lines():
        match = header.match(line)
        if match and _shape(match) == shape:
            if more:
                finish_entry()
            date, clock = match.group("date", "clock")
            date, clock = shared.setdefault(date, date), shared.setdefault(clock, clock)
            entries.append(_Entry(date, clock, line[match.end() :], line[0] == LRM))
            check_count(len(entries))
        else:
            more.append(line)
            pasted += match is not None
    finish_entry()
    if pasted > max(20, len(entries) / 10):
        reading.notes.append(
            f"{source.label} has {pasted:,} lines dated in another style, which were read as "
            "pasted text. If it joins several exports, import them as separate files."
        )
    return entries, shape[1] != "-"


def _dominant_header(head: str) -> tuple[re.Pattern[str], tuple[str, ...]] | None:
    """The pattern and shape of the log's own headers, as against ones pasted into messages."""
    lines = [line for line in head.split("\n") if line.strip()][:500]
    found = [
        (number, (header, _shape(match)))
        for number, line in enumerate(lines)
        for header in _HEADERS
        if (match := header.match(line)) and bool(match["open"]) == ("]" in match["close"])
    ]
    if not found:
        return None
    counts = Counter(header for _, header in found)
    (commonest, most), (first_at, first) = counts.most_common(1)[0], found[0]
    if first_at == 0 and counts[first] * 5 >= most:
        return first
    return commonest if first_at == 0 or most * 3 >= len(lines) else None


def _shape(match: re.Match[str]) -> tuple[str, ...]:
    opening, date, clock, close = match.group("open", "date", "clock", "close")
    ending = "]" if close[0] == "]" else ":" if close[0] == ":" else "-"
    return opening, ending, _layout(date), _layout(clock)


@lru_cache(maxsize=200_000)
def _layout(text: str) -> str:
    """Numbers and punctuation alone: markers such as "PM" differ from line to line."""
    numbers = re.sub(r"\d\d?", "9", plain(text))
    return re.sub(r"[^9,:./-]|(?<!9)\.", "", numbers)


def _split_sender(body: str) -> tuple[str, str]:
    """The sender and the message. A notice has no sender."""
    name, colon, text = body.partition(": ")
    if not colon or "\n" in name:
        # An editor may have trimmed the space, and some regions write another kind.
        name, colon, text = body.partition(":")
        if not colon or "\n" in name or text[:1].isdigit() or text.startswith("//"):
            return "", body
    return ("", body) if len(name) > _LONGEST_NAME else (_sender(name), text)


@lru_cache(maxsize=4096)
def _sender(name: str) -> str:
    # In `changed the subject to "Plot 9: jobs"`, the colon lies inside a quotation.
    if _OPEN_QUOTE.search(_CLOSED_QUOTE.sub("", name)):
        return ""
    return plain_name(name)


def plain_name(name: str) -> str:
    """Without the tilde of someone who is no contact."""
    return name.strip(f"{MARKS} \u202f\u00a0").removeprefix("~").strip(f"{MARKS} \u202f\u00a0")


def _has_lost_marks(entries: list[_Entry]) -> bool:
    """Whether the log was edited, so that direction marks no longer show its notices."""
    if not any(LRM in entry.body for entry in entries):
        return True
    if _split_sender(entries[0].body)[0]:
        return False
    omitted = phrases("whatsapp", "omitted")
    bodies = (_split_sender(entry.body)[1] for entry in entries[:2000])
    return any(LRM not in body and body in omitted for body in bodies)
