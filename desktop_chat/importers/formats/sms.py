"""The XML of SMS Backup & Restore, with all its conversations mixed.

The app writes emoji and control characters as references that XML forbids. So the tags are
scanned, not parsed, which also means that no entity is ever expanded or fetched.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from desktop_chat.importers.reading import OWNER, Chat, Reading, Skip, Source, from_epoch

APP = "SMS"

_TAG = re.compile(
    r"""<(?:!--(?s:.*?)(?:-->|$)|(/smses|sms|mms|part|addr)(?=[\s/>])((?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)(>?))"""
)
_ATTRIBUTE = re.compile(
    r"""\s(address|date|body|type|contact_name|msg_box|ct|text)\s*=\s*("[^"]*"|'[^']*')"""
)
_REFERENCE = re.compile(r"&#(?:(\d{1,7})|[xX]([\da-fA-F]{1,6}));|&\w{2,8};")
_RECEIVED, _SENT = "1", "2"
_SENDER_ADDRESS = "137"


@dataclass
class _Record:
    attributes: dict[str, str]
    texts: list[str] = field(default_factory=list)
    sender_address: str = ""


def recognises(head: str) -> bool:
    return head.lstrip().startswith("<") and re.search(r"<smses[\s>/]", head) is not None


def read(source: Source, reading: Reading) -> None:
    reading.start(APP)
    chats: dict[str, Chat] = {}
    contacts: dict[str, str] = {}
    for record in _records(source, reading):
        attributes = record.attributes
        direction = attributes.get("msg_box") or attributes.get("type")
        try:
            time = from_epoch(attributes["date"])
        except (KeyError, ValueError, OverflowError):
            reading.skip(Skip.DAMAGED)
            continue
        if direction not in (_RECEIVED, _SENT):
            reading.skip(Skip.UNSENT)
            continue
        address = attributes.get("address", "")
        name = attributes.get("contact_name", "").replace("(Unknown)", "")
        key = "~".join(sorted(map(_number, address.split("~"))))
        if key not in chats:
            chats[key] = reading.start(APP, name or address.replace("~", ", "), key)
        if "~" in address:
            sender = record.sender_address or address
        else:
            sender = name or address
            contacts.update({key: name} if name else {})
        reading.add(
            chats[key], OWNER if direction == _SENT else sender, "\n".join(record.texts), time
        )

    # A group lists its members' names in no set order, but their own chats name them.
    for key, chat in chats.items():
        if "~" in key:
            chat.rows = [(contacts.get(_number(row[0]), row[0]), *row[1:]) for row in chat.rows]


def _records(source: Source, reading: Reading) -> Iterator[_Record]:
    record = None
    is_whole = False
    for piece in source.pieces(r"(?=<(?:sms|mms|part)\s)"):
        for tag, markup, end in _TAG.findall(piece):
            attributes = {key: _unescape(value[1:-1]) for key, value in _ATTRIBUTE.findall(markup)}
            if tag in ("sms", "mms"):
                if record:
                    yield record
                body = attributes.pop("body", "")
                known = {key: value for key, value in attributes.items() if value != "null"}
                record = _Record(known, [body] if body != "null" and body else []) if end else None
                if not end:
                    reading.skip(Skip.DAMAGED)
            elif record and tag == "part" and attributes.get("ct") == "text/plain":
                record.texts += [t] if (t := attributes.get("text", "null")) != "null" else []
            elif record and tag == "addr" and attributes.get("type") == _SENDER_ADDRESS:
                record.sender_address = attributes.get("address", "")
            is_whole |= tag == "/smses"
    if record:
        yield record
        if not is_whole:
            reading.notes.append(f"{source.label} is cut short, so later messages may be missing.")


@lru_cache(maxsize=1024)
def _number(address: str) -> str:
    """One person's number comes with and without its country code and punctuation."""
    digits = re.sub(r"[\s()+.-]", "", address)
    return digits[-9:] if digits.isdigit() else address


def _unescape(text: str) -> str:
    """Emoji come as two surrogates, which `Reading.add` joins."""
    return _REFERENCE.sub(_character, text) if "&" in text else text


def _character(reference: re.Match[str]) -> str:
    if not reference.lastindex:
        return html.unescape(reference[0])
    code = int(reference[1]) if reference[1] else int(reference[2], 16)
    return chr(code) if 0 < code <= 0x10FFFF else ""
