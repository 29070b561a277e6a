"""The text that `sigtop export-messages` writes from Signal Desktop."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from desktop_chat.importers.formats.signal_export import APP
from desktop_chat.importers.reading import OWNER, Reading, Skip, Source, stamp_time

# A record opens with its type and time, so a typed "From: Sam" does not start one.
_START = r"^(?:From: .*\n)?Type: [\w-]+ *\n(?=Sent: |Received: |\s*$)"
_RECORD = re.compile(f"(?m)(?={_START})(?<=\n\n)")
_NUMBER_OR_ID = re.compile(r"\s\([^()]*\d[^()]*\)$")


def recognises(head: str) -> bool:
    return head.lstrip().startswith("Conversation:") and bool(re.search(_START, head, re.MULTILINE))


def read(source: Source, reading: Reading) -> None:
    chat = reading.start(APP)
    for record in _records(source):
        heading, _, body = record.strip("\ufeff\n").partition("\n\n")
        fields = dict(line.partition(": ")[::2] for line in heading.split("\n"))
        if "Conversation" in fields:
            chat.name = _NUMBER_OR_ID.sub("", fields["Conversation"])
        elif fields.get("Type") not in ("incoming", "outgoing"):
            reading.skip(Skip.NOTICE)
        else:
            sender = fields.get("From", "")
            sender = OWNER if sender == "You" else _NUMBER_OR_ID.sub("", sender)
            text = _words(body.split("\n"), edited="Edited" in fields)
            reading.add(chat, sender, text, stamp_time(fields.get("Sent", "")))


def _records(source: Source) -> Iterator[str]:
    for piece in source.pieces(r"\n\n(?=From: [^\n]*\nType: [\w-]+\nSent: )"):
        # Editors pad lines with spaces, which would hide the blank line before a record.
        yield from filter(str.strip, _RECORD.split(re.sub(r"(?m)(?<! ) ++$", "", piece)))


def _words(lines: list[str], *, edited: bool) -> str:
    lines = _without_quotation(lines)
    if edited and lines and lines[0].startswith("|"):
        versions = [line[2:] for line in lines if line.startswith("|")]
        newest = takewhile(lambda line: not re.fullmatch(r"Version: \d+", line), versions[1:])
        lines = _without_quotation(list(dropwhile(bool, newest)))
    return "\n".join(lines)


def _without_quotation(lines: list[str]) -> list[str]:
    lines = list(dropwhile(lambda line: not line, lines))
    if lines and lines[0].startswith(("> From:", "> Sent:")):
        lines = list(dropwhile(lambda line: line.startswith(">"), lines))
    return list(dropwhile(lambda line: not line, lines))
