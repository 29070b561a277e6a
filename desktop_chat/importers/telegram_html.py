"""Telegram Desktop's messages.html and the pages that follow it.

The pages are machine-written and regular, so patterns read them, many times faster than a parser.
"""

import html
import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from desktop_chat.importers.chats import Reading, Skip
from desktop_chat.importers.dates import from_iso, stamp_time
from desktop_chat.importers.sources import Source
from desktop_chat.importers.telegram_json import DELETED_ACCOUNT, Telegram


def _div(name: str) -> str:
    """The opening tag of a `div` whose classes include the name."""
    return rf"""<div\s[^<>]*?class=["']?(?:[\w ]*? )?{name}(?=[ "'>])[^<>]*>"""


_CONTENT = r"([^<]*+(?:<(?!/?div)[^<]*+)*+)"
_MESSAGE = re.compile(f"({_div('message')})", re.IGNORECASE)
_DATE = re.compile(_div("date"), re.IGNORECASE)
_TITLE = re.compile(r"""title=["']([^"']*)""", re.IGNORECASE)
_NAME = re.compile(_div("from_name") + _CONTENT, re.IGNORECASE)
_TEXT = re.compile(_div("text") + _CONTENT, re.IGNORECASE)
_FORWARDED = re.compile(_div("forwarded"), re.IGNORECASE)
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
    for piece in source.pieces(f"(?i:(?={_div('message')}))"):
        heading, *parts = _MESSAGE.split(piece)
        if not chat.name and (title := _TEXT.search(heading)):
            chat.name = _plain_text(title[1])
        for tag, block in zip(parts[::2], parts[1::2], strict=True):
            if "default" not in tag:
                reading.skip(Skip.NOTICE)
                continue
            forwarded = _FORWARDED.search(block) if "forwarded" in block else None
            if name := _NAME.search(block, 0, forwarded.start() if forwarded else len(block)):
                sender = _sender(name[1])
            sender = sender or _last_sender_before(source)
            if forwarded:
                reading.skip(Skip.FORWARDED)
                continue
            text, date = _TEXT.search(block), _DATE.search(block)
            title = _TITLE.search(date[0]) if date else None
            time = _time(title[1]) if title else None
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
