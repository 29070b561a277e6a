"""The Markdown of signal-export, and the data.json that it writes beside it."""

import re
from itertools import dropwhile

from desktop_chat.importers.reading import (
    JsonReader,
    Reading,
    Record,
    Said,
    Skip,
    Source,
    blocks,
    first_line,
    from_iso,
    stamp_time,
)

APP = "Signal"

_HEADER = re.compile(
    r"\ufeff?\[(?P<time>\d{4}-\d\d-\d\d,?\s\d\d:\d\d(?::\d\d)?)\]\s"
    r"(?P<sender>.{0,100}?):(?:\s|$)(?P<text>.*)"
)
_OWN_TRAITS = re.compile(r"\] Me:|  $|^\(- .*-\)|^\(\( ", re.MULTILINE)
_MEDIA = re.compile(
    r"!?\[[^\[\]\n]{0,300}\]\((?:\./media|\.\./exported_stickers)/(?:[^()\n]|\([^()\n]*\))*+\)"
    r"|\((?:media|attachment|sticker) not exported\)"
)
_REACTIONS_OR_STICKER = re.compile(r"\(- .*: .* -\)|\(\( .* \)\)")
_CALL = re.compile(
    r"(?:Missed|Incoming|Outgoing|Unanswered|Declined)(?: (?:voice|video|audio|group))?"
    r" call(?: \(.*\))?"
)
_DELETED = "(This message was deleted)"


def recognises(head: str) -> bool:
    """WhatsApp on a Swedish iPhone has the same headers, but marks its notices."""
    if not _HEADER.match(first_line(head)) or ": \u200e" in head:
        return False
    return bool(_OWN_TRAITS.search(head)) or _DELETED in head or bool(_MEDIA.search(head))


def read(source: Source, reading: Reading) -> None:
    chat = reading.start(APP)
    for header, lines in blocks(source.lines(), _HEADER):
        text = _words([header["text"], *lines])
        if reason := _app_wording(text):
            reading.skip(reason)
        else:
            reading.add(chat, header["sender"], text, stamp_time(header["time"]))


class SignalExportData(JsonReader):
    app = APP

    @staticmethod
    def claims(record: Record) -> bool:
        has_extras = not record.keys().isdisjoint(("quote", "sticker", "reactions"))
        return {"date", "sender", "body"} <= record.keys() and has_extras

    def message(self, record: Record) -> Said:
        text = _words((record["body"] or "").split("\n"))
        return _app_wording(text) or (record["sender"], text, from_iso(record["date"]))

    def finish(self) -> None:
        self.chat.is_spare = True


def _app_wording(text: str) -> Skip | None:
    if text == _DELETED:
        return Skip.DELETED
    return Skip.NOTICE if _CALL.fullmatch(text) else None


def _words(lines: list[str]) -> str:
    if not lines[0].strip():
        lines = list(dropwhile(lambda line: not line.strip(), lines))
        lines = list(dropwhile(lambda line: line.startswith(">"), lines))
    kept = (_MEDIA.sub("", line).rstrip() for line in lines)
    return "\n".join(
        line
        for line in kept
        if len(line) > 2000 or not _REACTIONS_OR_STICKER.fullmatch(line.strip())
    ).strip()
