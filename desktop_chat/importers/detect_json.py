"""Telling the JSON formats apart by their records, whatever the order of their keys."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from desktop_chat.importers.formats.chatgpt import ChatGpt
from desktop_chat.importers.formats.dialogues import Dialogue
from desktop_chat.importers.formats.discord import Discord
from desktop_chat.importers.formats.google_chat import GoogleChat
from desktop_chat.importers.formats.json_table import JsonTable
from desktop_chat.importers.formats.messenger import Messenger
from desktop_chat.importers.formats.slack import Slack
from desktop_chat.importers.formats.telegram_json import Telegram
from desktop_chat.importers.reading.chats import Reading, Skip, UnknownFormatError
from desktop_chat.importers.reading.json_reader import JsonReader
from desktop_chat.importers.reading.json_stream import Record, record_list, records
from desktop_chat.importers.reading.sources import Source

_READERS: tuple[type[JsonReader | JsonTable], ...] = (
    Messenger,
    Slack,
    GoogleChat,
    Discord,
    Telegram,
    ChatGpt,
    Dialogue,
    JsonTable,
)


def read(source: Source, reading: Reading) -> None:
    # Holders are compared by identity: two chats may have equal headings.
    for (_, holder), group in groupby(records(source), key=lambda pair: (id(pair[0]), pair[0])):
        _read_array(source, reading, holder, (record for _, record in group))
    if not reading.chats:
        raise UnknownFormatError("it is JSON, but holds no messages in a form that is known here.")


def _read_array(source: Source, reading: Reading, holder: Record, items: Iterable[Any]) -> None:
    reader = None
    for record in items:
        if (listed := record_list(record)) is not None:
            _read_array(source, reading, record, listed)
            continue
        if not reader and isinstance(record, dict):
            kind = next((kind for kind in _READERS if kind.claims(record)), None)
            reader = kind(source, reading, holder) if kind else None
        if reader:
            reader.add(record)
        else:
            reading.skip(Skip.DAMAGED)
    if reader:
        reader.finish()
