"""Telegram Desktop's messages.html and the pages that follow it.

The pages are machine-written and regular, so patterns read them, many times faster than a parser.
"""

import html
import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from desktop_chat.importers.formats.telegram_json import DELETED_ACCOUNT, Telegram
from desktop_chat.importers.reading import Reading, Skip, Source, from_iso, stamp_time


def _tag_end(name: str) -> str:
    """The rest of a tag whose first class is the name. Leading with the name makes it fast."""
    return rf"""{name}(?:(?<=(?i:class)=.{name})|(?<=(?i:class)={name}))(?=[ "'>])[^<>]*+>"""


_MESSAGE_TAG = rf"<(?i:div)\s[^<>]*?{_tag_end('message')}"
_CONTENT = r"([^<]*+(?:<(?!/?(?i:div))[^<]*+)*+)"
_MESSAGE = re.compile(f"({_MESSAGE_TAG})")
_DATE = re.compile(r"""(?i:title)=["'](\d{1,4}[./-]\d[^"'<>]*+)["'][^<>]*+>""")
_NAME = re.compile(_tag_end("from_name") + _CONTENT)
_TEXT = re.compile(_tag_end("text") + _CONTENT)
_FORWARDED = re.compile(_tag_end("forwarded"))
_BREAK = re.compile(r"<br\s*/?>\n?", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_VIA_BOT = re.compile(r"\svia @\w+$")
_USUAL_TIME = re.compile(r"(\d\d)\.(\d\d)\.(\d{4}) (\d\d:\d\d:\d\d)(?: UTC([+-]\d\d:\d\d))?")
_PAGE = re.compile(r"messages(\d+)\.html")


def recognises(head: str) -> bool:
    if not head.lstrip().startswith("<"):
        return False
    return any("default" in tag or "service" in tag for tag in _MESSAGE.findall(head))


def read(source: Source, reading: Reading) -> None:
    chat = reading.start(Telegram.app)
    sender = ""
    for piece in source.pieces(f"(?={_MESSAGE_TAG})"):
        heading, *parts = _MESSAGE.split(piece)
        if not chat.name and (title := _TEXT.search(heading)):
            chat.name = _plain_text(title[1])
        for tag, block in zip(parts[::2], parts[1::2], strict=True):
            if "default" not in tag:
                reading.skip(Skip.NOTICE)
                continue
            forwarded = _FORWARDED.search(block)
            if name := _NAME.search(block, 0, forwarded.start() if forwarded else len(block)):
                sender = _sender(name[1])
            sender = sender or _last_sender_before(source)
            if forwarded:
                reading.skip(Skip.FORWARDED)
                continue
            text, date = _TEXT.search(block), _DATE.search(block)
            time = _time(date[1]) if date else None
            reading.add(chat, sender, _plain_text(text[1]) if text else "", time)


def _last_sender_before(source: Source) -> str:
    """A page may open with a message that joins the last one of the page before."""
    if not (page := _PAGE.fullmatch(source.name)):
        return ""
    number = int(page[1]) - 1
    before = source.beside(f"messages{number if number > 1 else ''}.html")
    blocks = _MESSAGE.split("\n".join(before.lines())) if before else []
    names = (_NAME.search(_FORWARDED.split(block)[0]) for block in reversed(blocks))
    return next((_sender(name[1]) for name in names if name), "")


def _time(title: str) -> datetime | None:
    """The usual layout is rewritten as ISO, which reads far faster than a date in any layout."""
    if usual := _USUAL_TIME.fullmatch(title):
        with suppress(ValueError, OverflowError):
            return from_iso("{2}-{1}-{0}T{3}{4}".format(*usual.groups("")))
    return stamp_time(html.unescape(title))


@lru_cache(maxsize=1024)
def _sender(markup: str) -> str:
    return _VIA_BOT.sub("", _plain_text(markup)).strip() or DELETED_ACCOUNT


def _plain_text(markup: str) -> str:
    if "<" in markup:
        markup = _TAG.sub("", _BREAK.sub("\n", markup))
    return html.unescape(markup).strip()
