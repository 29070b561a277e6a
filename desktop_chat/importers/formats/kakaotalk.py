"""KakaoTalk's text files from phones and Windows, and what sets the Mac's CSV apart."""

import re
from collections.abc import Iterator

from desktop_chat.importers.reading import DatedRows, Reading, Skip, Source, blocks, phrases, plain

APP = "KakaoTalk"

_CLOCK = r"(?:(?:오[전후]|[AP]M)\s?)?\d\d?:\d\d(?:\s?[APap]\.?[Mm]\.?)?"
_DATE = (
    r"(?:\d{4}(?:년\s?\d\d?월\s?\d\d?일|[./-]\s?\d\d?[./-]\s?\d\d?\.?)"
    r"|[^\W\d]{3,9}\.?\s\d\d?,\s\d{4}|\d\d?\s[^\W\d]{3,9}\.?,?\s\d{4})"
)
_DAY = rf"(?:[^\W\d]{{3,9}},\s)?{_DATE}(?:\s\w요일)?"
_SENDER = r"(?P<sender>.{1,100}?)\s:(?:\s|$)"
_PHONE = re.compile(
    rf"[\ufeff\s]*+(?P<time>{_DATE}(?:,|\sat)?\s{_CLOCK}|{_CLOCK},\s{_DATE})"
    rf"(?:,\s{_SENDER}|[,:]\s|\s*$)(?P<text>.*)"
)
_WINDOWS = re.compile(
    rf"[\ufeff\s]*+(?:-{{10,}}\s*(?P<day>{_DAY})\s*-{{10,}}\s*$"
    rf"|\[(?P<sender>.{{1,100}}?)\]\s\[(?P<time>{_CLOCK})\](?:\s|$)(?P<text>.*))"
)
_DAY_LINE = re.compile(_DAY)
_SAVED = re.compile(r"\s*(?:Date Saved|저장한 날짜)\s?:")
_STICKER = re.compile(r"\((?:emoticons?|이모티콘)\)", re.IGNORECASE)
_ANDROID_TIME = re.compile(r".*년|\d\d?:")
_TITLE_LINES = 6


def recognises(head: str) -> bool:
    return _header(head) is not None


def read(source: Source, reading: Reading) -> None:
    header = _header(source.head())
    assert header
    rows = DatedRows(reading.start(APP), reading, source.label)
    entries = _phone_entries if header is _PHONE else _windows_entries
    for sender, text, time in entries(source, reading):
        # Android brackets its placeholders, so a bare "photo" was typed there.
        is_android = header is _PHONE and _ANDROID_TIME.match(time)
        words = _words(text, "media", *(() if is_android else ("bare_media",)))
        if isinstance(words, Skip):
            reading.skip(words)
        else:
            rows.add(sender, words, time)
    rows.finish()


def is_csv_header(names: list[str]) -> bool:
    return {"date", "user", "message"} <= {plain(name).lower() for name in names}


def csv_words(cells: dict[str, str]) -> str | Skip:
    """A notice is a row under the name of whoever acted, and opens with that name."""
    sender, text = cells["sender"].strip(), cells["text"].strip()
    is_sentence = text.startswith(sender) and text.endswith(".")
    if is_sentence and text in phrases("kakaotalk", "notices", "deeds"):
        return Skip.NOTICE
    return _words(text, "media")


def _header(head: str) -> re.Pattern[str] | None:
    """The pattern of the file's own headers: a chat may have another's pasted into it."""
    lines = [line for line in head.split("\n", 500)[:500] if line.strip()]
    saved = next((at for at, line in enumerate(lines[:_TITLE_LINES]) if _SAVED.match(line)), -1)
    opening = [line for line in lines[saved + 1 :][:2] if not _DAY_LINE.fullmatch(line.strip())]
    for header in (_PHONE, _WINDOWS):
        opens = any(map(header.match, opening if saved >= 0 else opening[:1]))
        if opens and any((found := header.match(line)) and found["sender"] for line in lines):
            return header
    return None


def _phone_entries(source: Source, reading: Reading) -> Iterator[tuple[str, str, str]]:
    waiting: tuple[str, list[str], str] | None = None
    for header, lines in blocks(source.lines(), _PHONE):
        if waiting:
            sender, body, time = waiting
            # iOS heads each day with its date; anywhere but above a header, someone typed it.
            if len(body) > 1 and _DAY_LINE.fullmatch(body[-1].strip()):
                body = body if _ANDROID_TIME.match(time) else body[:-1]
            yield sender, "\n".join(body), time
            waiting = None
        if header["sender"]:
            body = "\n".join([header["text"], *lines]).rstrip().split("\n")
            waiting = header["sender"], body, header["time"]
            continue
        reading.skip_stray(line for line in lines if not _DAY_LINE.fullmatch(line.strip()))
        if header["text"].strip():
            is_known = header["text"] in phrases("kakaotalk", "notices", "deeds", "deleted")
            reading.skip_senderless(is_known_notice=is_known)
    if waiting:
        yield waiting[0], "\n".join(waiting[1]), waiting[2]


def _windows_entries(source: Source, reading: Reading) -> Iterator[tuple[str, str, str]]:
    day = ""
    for header, lines in blocks(source.lines(), _WINDOWS):
        # A notice has no header here, so it would pass for more of the message above.
        typed = [line for line in lines if line not in phrases("kakaotalk", "notices")]
        if len(typed) < len(lines):
            reading.skip(Skip.NOTICE, len(lines) - len(typed))
        if header["day"]:
            day = header["day"]
            reading.skip_stray(typed)
        else:
            time = day and f"{day} {header['time']}"
            yield header["sender"], "\n".join([header["text"], *typed]), time


def _words(text: str, *media: str) -> str | Skip:
    text = text.strip()
    if sticker := _STICKER.match(text):
        return text[sticker.end() :]
    if text in phrases("kakaotalk", "deleted"):
        return Skip.DELETED
    return Skip.MEDIA if text in phrases("kakaotalk", *media) else text
