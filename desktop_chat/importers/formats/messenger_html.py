"""Messenger and Instagram as web pages, which Meta sends unless JSON is chosen."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from desktop_chat.importers.formats.messenger import Messenger, app_wording, apply_edits
from desktop_chat.importers.reading import DatedRows, Reading, Skip, Source

_MESSAGE = "_a6-g"
_PARTS = {"_a6-h": "sender", "_a6-p": "body", "_a6-o": "time", "_a72d": "time", "_a6-q": "unsaid"}
_MEDIA_TAGS = ("img", "audio", "video")
_CLOSED_TAGS = ("div", "h2", "ul", "a", "audio", "video", "title")
"""The tags that matter and are sure to be closed."""
_PAGE = re.compile(r"message_(\d+)[^.]*\.html?$", re.IGNORECASE)
_LINK = re.compile(r"https?://\S+")


@dataclass
class _Message:
    parts: dict[str, list[str]] = field(default_factory=dict)
    """Each part's pieces of text, one for each `div` in it."""
    is_attached: bool = False

    def pieces(self, part: str) -> list[str]:
        return [text for piece in self.parts.get(part, ()) if (text := piece.strip())]


class _Page(HTMLParser):
    """Gathers the messages that have ended. Each open tag is noted with the part it lies in."""

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.ended: list[_Message] = []
        self._open: list[tuple[str, str]] = []
        self._message = _Message()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        part = self._part
        self._message.is_attached |= part == "body" and tag in (*_MEDIA_TAGS, "a")
        if tag == "br":
            self.handle_data("\n", is_break=True)
        if tag not in _CLOSED_TAGS:
            return
        values = dict(attrs)
        classes = (values.get("class") or "").split()
        is_file_link = tag == "a" and not _LINK.match(values.get("href") or "")
        if _MESSAGE in classes and part in ("", "message"):
            self._message, part = _Message(), "message"
            self._open = [(name, "") for name, _ in self._open]
        elif tag == "title":
            part = "title"
        elif part == "body" and (tag in _MEDIA_TAGS or is_file_link):
            part = "unsaid"
        elif part:
            part = next((_PARTS[name] for name in classes if name in _PARTS), part)
        self._open.append((tag, part))
        self._break_at(tag)

    def handle_endtag(self, tag: str) -> None:
        if not any(name == tag for name, _ in reversed(self._open)):
            return
        was_inside = self._part not in ("", "title")
        while self._open.pop()[0] != tag:
            pass
        if was_inside and not self._part:
            self.ended.append(self._message)
        self._break_at(tag)

    def handle_data(self, data: str, *, is_break: bool = False) -> None:
        if (part := self._part) == "title":
            self.title += data
        elif part:
            pieces = self._message.parts.setdefault(part, [""])
            after_break = not is_break and pieces[-1].endswith("\n")
            pieces[-1] += data.removeprefix("\n") if after_break else data

    @property
    def _part(self) -> str:
        return self._open[-1][1] if self._open else ""

    def _break_at(self, tag: str) -> None:
        if tag == "div" and self._part in self._message.parts:
            self._message.parts[self._part].append("")


def recognises(head: str) -> bool:
    return head.lstrip().startswith("<") and _MESSAGE in head.lower()


def read(source: Source, reading: Reading) -> None:
    chat = reading.start(Messenger.app)
    if number := _PAGE.search(source.name):
        chat.page, chat.identity = int(number[1]), source.folder_name
    else:  # A download's posts, comments and likes are laid out as messages are.
        reading.only_if_chosen = True
    rows, page = DatedRows(chat, reading, source.label), _Page()
    for piece in source.pieces(">"):
        page.feed(piece)
        for message in page.ended:
            sender, time = (" ".join(message.pieces(part)) for part in ("sender", "time"))
            if not time:
                reading.skip_senderless(is_known_notice=not message.pieces("body"))
            elif isinstance(text := _words(message, sender), Skip):
                reading.skip(text)
            else:
                rows.add(sender, text, time)
        page.ended.clear()
    rows.finish()
    chat.name = page.title
    chat.rows.reverse()  # Newest first, within one minute too.
    apply_edits(chat)


def _words(message: _Message, sender: str) -> str | Skip:
    first, *others = message.pieces("body") or [""]
    # What was shared follows a notice, and a typed link comes again as its preview.
    others = [piece for piece in others if not (_LINK.fullmatch(piece) and piece in first)]
    reason = app_wording(first, sender, is_attached=message.is_attached)
    return reason or "\n".join([first, *others])
