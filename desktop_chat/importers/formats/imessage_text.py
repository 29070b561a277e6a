"""The text files of imessage-exporter."""

import re
from collections.abc import Iterator
from itertools import takewhile

from desktop_chat.importers.formats.imessage_db import APP
from desktop_chat.importers.reading import Reading, Skip, Source, blocks, first_line, stamp_time

_TIME = r"[A-Z][a-z]{2}\s\d\d?,\s\d{4}\s+\d\d?:\d\d:\d\d\s[AP]M"
_HEADER = re.compile(rf"\ufeff?(?P<time>{_TIME})(?:\s*\(Read by [^)]*\))?(?P<announcement>.*)")
_NESTED_REPLY = re.compile(rf"\s+{_TIME}")
_EDIT = re.compile(r"Edited [^:]{1,80} later: ")
_ATTACHMENT = re.compile(
    r"(?:Sticker from .{1,80}?: )?(?:~?/|[A-Z]:\\|attachments[/\\])"
    r"[^\n]*[/\\][^/\\]+\.\w{1,30}(?: \(.*\))?"
)
_EFFECT = re.compile(
    r"Sent with (?:Confetti|Echo|Fireworks|Balloons|Heart|Lasers|Shooting Star|Sparkles|Spotlight"
    r"|Slam|Loud|Gentle|Invisible Ink)"
)
_UNSENT = re.compile(r".{1,80} unsent (?:this|a) message(?: part)?(?: .{1,80} after sending)?!")
_REMARKS = ("Attachment missing!", "This message responded to an earlier message.")
_DELETED = "This message was deleted from the conversation!"


def recognises(head: str) -> bool:
    return bool(_HEADER.match(first_line(head)))


def read(source: Source, reading: Reading) -> None:
    chat = reading.start(APP)
    for header, lines in _blocks(source):
        if header["announcement"].strip():
            reading.skip(Skip.NOTICE)
            continue
        sender, *body = lines or [""]
        # Replies are indented under their parent, and come again in their own place.
        body = list(takewhile(lambda line: not _NESTED_REPLY.match(line), body))
        if _DELETED in (line.strip() for line in body):
            reading.skip(Skip.DELETED)
        else:
            reading.add(chat, sender, _words(body), stamp_time(header["time"]))


def _blocks(source: Source) -> Iterator[tuple[re.Match[str], list[str]]]:
    """An edited message's first version opens with a time too, straight after the sender."""
    waiting = None
    for header, lines in blocks(source.lines(), _HEADER):
        if waiting and not header["announcement"].strip():
            yield waiting
            waiting = None
        if waiting:
            header, lines = waiting[0], [*waiting[1], header["announcement"].strip(), *lines]
            waiting = None
        elif lines and lines[1:] in ([], [_DELETED]) and lines[0].strip():
            waiting = header, lines
            continue
        yield header, lines
    if waiting:
        yield waiting


def _words(body: list[str]) -> str:
    kept: list[str] = []
    in_tapbacks = False
    for line in body:
        bare = line.strip()
        in_tapbacks = bare in ("Tapbacks:", "Reactions:") or (
            in_tapbacks and (" by " in bare or " from " in bare)
        )
        if edit := _EDIT.match(line):
            kept = [line[edit.end() :]]
        elif not in_tapbacks and not _is_remark(bare):
            kept.append(line)
    return "\n".join(kept)


def _is_remark(line: str) -> bool:
    patterns = (_ATTACHMENT, _EFFECT, _UNSENT)
    return line in _REMARKS or (len(line) < 500 and any(p.fullmatch(line) for p in patterns))
