"""WhatsApp Web's export, which holds one chat twice: as chat.txt and as chat.md."""

import re
from collections.abc import Iterator

from desktop_chat.importers.formats.whatsapp import APP, plain_name
from desktop_chat.importers.formats.whatsapp_bodies import BOT, LRM, placeholder
from desktop_chat.importers.reading import (
    DatedRows,
    Reading,
    Skip,
    Source,
    blocks,
    phrases,
    read_stamp,
)

_CLOCK = r"[^\d\[\]]{0,12}\d\d?[:.]\d\d(?:[:.]\d\d)?[^\d\[\]]{0,12}"
_TEXT_HEADER = re.compile(
    rf"[\ufeff\s]*+\[(?P<date>\d\d?/\d\d?/\d{{2,4}}),?\s(?P<clock>{_CLOCK})\]\s"
    r"(?:-\s|(?P<sender>.{1,100}?):(?:\s|$))?(?P<text>.*)"
)
_MARKDOWN_HEADER = re.compile(
    rf"[\ufeff\s]*+\[(?P<clock>{_CLOCK})\]\s(?:__|\*\*(?P<sender>.{{1,100}}?):\*\*\s?)(?P<text>.*)"
)
_TITLE = re.compile(r"^\s*#\sWhatsApp\sChat\sExport:(.*)", re.MULTILINE)
_DAY = re.compile(r"(?:^|\n)[ \t]*---\s*\n[ \t]*##\s(?P<date>.+)")
_QUOTATION = re.compile(r"\s*>\s_(?:.*?_[ \t]*(?:\n|$)|[^\n]*)", re.DOTALL)

_KIND = r"(?:image|video message|video|audio|voice message|document|sticker|GIF)"
_FORWARDED = re.compile(r"\[Forwarded(?: many times)?\](?:\s|$)")
_TEXT_MEDIA = re.compile(
    rf"<[\w -]{{1,40}} (?:omitted|message)>|GIF attached\b"
    rf"|(?:{_KIND}|(?P<file>[^\n]{{1,255}}?\.\w{{1,8}})) \(file attached\)"
)
_TEXT_OBJECT = re.compile(
    r"Poll: .*(?:\n(?: +|\t)- .*)+|Contact: .+|\d+ contacts? shared|Live location"
    r"|(?:.{0,200}\n)?.{0,200}?(?:Live l|L)ocation\b.{0,200}?-?\d+(?:\.\d+)?, ?-?\d+(?:\.\d+)?"
    r" - https?://\S+"
)
_MARKDOWN_MEDIA = re.compile(
    rf"!?\[(?:(?i:{_KIND})|[\w -]{{1,40}} message)\](?:\(media/(?:[^()\n]|\([^()\n]*\))*+\))?(?!\S)"
)
_MARKDOWN_OBJECT = re.compile(
    r"\*\*Poll: .*\*\*(?:\n+\s*- .*)*|\[(?:Contact: .*|Contact card|(?:Live l|L)ocation)\].*"
)
_EDITED = re.compile(r"\s_?<(?P<words>[^<>\n]{2,60})>_?$")
_OWN_TRAITS = re.compile(rf"^\[[^\]\n]+\] (?:- |.+?: (?:<{_KIND} omitted>|\[Forwarded))", re.M)


def is_text(head: str) -> bool:
    """An iPhone's log has the same headers, but marks its notices and dates the first of them."""
    lines = [line for line in head.split("\n", 20)[:20] if line.strip()][:6]
    first = next((at for at, line in enumerate(lines) if _TEXT_HEADER.match(line)), None)
    if first is None:
        return False
    if any(line in phrases("whatsapp", "notices") for line in lines[:first]):
        return True
    return first < 3 and f": {LRM}" not in head and bool(_OWN_TRAITS.search(head))


def read_text(source: Source, reading: Reading) -> None:
    rows = DatedRows(reading.start(APP), reading, source.label)
    for header, lines in blocks(source.lines(), _TEXT_HEADER):
        body = "\n".join([header["text"], *lines]).strip()
        if not header["sender"]:
            has_dash = header.string[: header.start("text")].rstrip().endswith("-")
            reading.skip_senderless(is_known_notice=has_dash)
            reading.skip_stray(lines)
            continue
        if (media := _TEXT_MEDIA.match(body)) and media["file"]:
            reading.attachments.add(media["file"])
        sender = plain_name(header["sender"])
        if isinstance(text := _words(sender, body, _TEXT_MEDIA, _TEXT_OBJECT), Skip):
            reading.skip(text)
        else:
            rows.add(sender, text, f"{header['date']} {header['clock']}")
    rows.finish(usual="mdy")


def is_markdown(head: str) -> bool:
    lines = [line for line in head.split("\n", 20)[:20] if line.strip()]
    return any(map(_TITLE.match, lines[:3])) and not _TEXT_HEADER.match(lines[0])


def read_markdown(source: Source, reading: Reading) -> None:
    chat = reading.start(APP)
    chat.is_spare = True
    rows = DatedRows(chat, reading, source.label)
    for date, header, body in _markdown_entries(source):
        if not header["sender"]:
            reading.skip(Skip.NOTICE)
            continue
        if not header["text"].strip() and (quotation := _QUOTATION.match(body)):
            body = body[quotation.end() :]
        sender = plain_name(header["sender"])
        if isinstance(text := _words(sender, body, _MARKDOWN_MEDIA, _MARKDOWN_OBJECT), Skip):
            reading.skip(text)
        else:
            rows.add(sender, text, date and f"{date} {header['clock']}")
    rows.finish()
    if len({sender for sender, _, _ in chat.rows}) > 2 and (title := _TITLE.search(source.head())):
        chat.name = title[1]


def _markdown_entries(source: Source) -> Iterator[tuple[str, re.Match[str], str]]:
    """Each header with its day and its text. A day's heading ends the text above it."""
    lines = source.head().split("\n")
    start = next((at for at, line in enumerate(lines) if _MARKDOWN_HEADER.match(line)), 0)
    date = _split_day("\n".join(lines[:start]))[1]
    for header, lines in blocks(source.lines(), _MARKDOWN_HEADER):
        body, next_date = _split_day("\n".join([header["text"], *lines]))
        yield date, header, body
        date = next_date or date


def _split_day(text: str) -> tuple[str, str]:
    """The text without the headings at its end, and the last one's date."""
    date = ""
    for heading in reversed(list(_DAY.finditer(text))):
        if text[heading.end() :].strip() or not read_stamp(heading["date"]):
            break
        text, date = text[: heading.start()], date or heading["date"]
    return text, date


def _words(sender: str, body: str, media: re.Pattern[str], whole: re.Pattern[str]) -> str | Skip:
    """`media` may have a caption after it. `whole` matches polls, places and contacts."""
    body = body.strip()
    spaced = body.replace("\u00a0", " ")
    if sender == BOT:
        return Skip.BOT
    if _FORWARDED.match(spaced):
        return Skip.FORWARDED
    if (edit := _EDITED.search(body[-70:])) and edit["words"] in phrases("whatsapp", "edited"):
        body = body.removesuffix(edit[0])
    if (bare := body.strip("_")) in phrases("whatsapp", "deleted", "notices"):
        return placeholder(bare) or Skip.NOTICE
    if len(body) < 5000 and whole.fullmatch(re.sub(" +\n", "\n", spaced)):
        return Skip.MEDIA
    return body[found.end() :] if (found := media.match(spaced)) else body
