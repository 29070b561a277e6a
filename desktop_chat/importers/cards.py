"""Character cards, versions 1 to 3, as JSON, PNG or CHARX."""

import base64
import json
import re
import struct
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Message
from desktop_chat.importers.reading import (
    Source,
    UnreadableError,
    is_zip,
    limits,
    members_of,
    naming,
    tidy,
)

_PNG = b"\x89PNG\r\n\x1a\n"
_JPEG = b"\xff\xd8\xff"
_CARD_KEYS = ("description", "first_mes", "mes_example", "personality")
_START = re.compile(r"<start>", re.IGNORECASE)


@dataclass(frozen=True)
class Card:
    """`{{char}}` and `{{user}}` are left as written."""

    name: str
    description: str
    first_message: str
    examples: tuple[Message, ...]
    """From "user" or "char". Each example dialogue is a conversation of its own."""
    personality: str = ""
    nickname: str = ""
    """What `{{char}}` stands for, where it is not the name."""

    @property
    def about(self) -> str:
        """The description without any example dialogues at its end."""
        return _START.split(self.description)[0].strip()


def read_card(path: Path | str) -> Card:
    with naming(str(path)):
        fields = _fields(Source(Path(path), str(path)))
        name, nickname, description, first_message, examples, personality = (
            tidy(value).strip() if isinstance(value := fields.get(key), str) else ""
            for key in ("name", "nickname", *_CARD_KEYS)
        )
        if not name:
            raise UnreadableError("the character card has no name.")
    dialogues = [*_START.split(description)[1:], *_START.split(examples)]
    turns = _examples(dialogues, [name, nickname or name])
    return Card(name, description, first_message, turns, personality, nickname)


def is_card(path: Path | str) -> bool:
    try:
        read_card(path)
    except UserError:
        return False
    return True


def _fields(source: Source) -> dict[str, Any]:
    if is_zip(source) or _is_zip_behind_picture(source):
        with members_of(source) as members:
            cards = [member for member in members if member.name == "card.json"]
            if not cards or is_zip(cards[0]):
                raise UnreadableError("the zip has no card.json, so it is no character card.")
            return _fields(cards[0])
    data = source.whole()
    try:
        if data.startswith(_PNG):
            card = json.loads(base64.b64decode(_png_text(data) + b"=="), strict=False)
        else:
            card = json.loads(data.decode(source.encoding or "utf-8"), strict=False)
    except (ValueError, zlib.error) as error:
        if isinstance(error, json.JSONDecodeError) and "{" in error.doc[:200]:
            raise UnreadableError(f"the card's JSON is damaged at line {error.lineno}.") from error
        raise UnreadableError("it is no character card, or a damaged one.") from error
    fields = card.get("data") if isinstance(card, dict) else None
    if isinstance(fields, dict) and ("spec" in card or "name" in fields):
        return fields
    if isinstance(card, dict) and any(key in card for key in _CARD_KEYS):
        return card
    raise UnreadableError("it is JSON, but no character card.")


def _is_zip_behind_picture(source: Source) -> bool:
    """RisuAI can put a JPEG in front of a CHARX, so that the file shows as a picture."""
    with source.binary() as stream:
        return stream.read(len(_JPEG)) == _JPEG and zipfile.is_zipfile(stream)


def _png_text(data: bytes) -> bytes:
    """The card's text chunk, which may follow the image data. Version 3's wins."""
    chunks = {}
    at = len(_PNG)
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            key, _, body = data[at + 8 : at + 8 + length].partition(b"\0")
            chunks[key.lower()] = kind, body
        at += length + 12
    if not (chunk := chunks.get(b"ccv3") or chunks.get(b"chara")):
        raise UnreadableError(
            "the picture holds no character card. Sites and chat apps often strip it: "
            "download the original file."
        )
    kind, body = chunk
    if kind == b"zTXt":
        return _inflate(body[1:])
    if kind == b"iTXt":  # A flag, a method, a language and a translated key come first.
        text = body[2:].split(b"\0", 2)[-1]
        return _inflate(text) if body.startswith(b"\1") else text
    return body


def _inflate(data: bytes) -> bytes:
    return zlib.decompressobj().decompress(data, limits.MAX_SMALL_FILE_BYTES)


def _examples(dialogues: list[str], names: list[str]) -> tuple[Message, ...]:
    speaker = re.compile(
        r"^[ \t]*(?:(\{\{user\}\}|<user>)|\{\{char\}\}|<bot>|<char>|"
        + "|".join(map(re.escape, names))
        + r")[ \t]*[:：]",
        re.IGNORECASE | re.MULTILINE,
    )
    turns = []
    for number, dialogue in enumerate(dialogues):
        _, *parts = speaker.split(dialogue)
        for user, words in zip(parts[::2], parts[1::2], strict=True):
            if words.strip():
                turns.append(Message("user" if user else "char", words.strip(), None, str(number)))
    return tuple(turns)
