"""Telling the JSON formats apart by their records, whatever the order of their keys."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from desktop_chat.importers.formats import (
    ChatGpt,
    Claude,
    Dialogue,
    Discord,
    DiscordPackage,
    Gemini,
    GoogleChat,
    JsonTable,
    Messenger,
    SignalBackup,
    SignalExportData,
    SillyTavern,
    Slack,
    Telegram,
)
from desktop_chat.importers.reading import (
    JsonReader,
    Reading,
    Record,
    Skip,
    Source,
    UnknownFormatError,
    record_list,
    records,
)

_READERS: tuple[type[JsonReader | JsonTable | DiscordPackage], ...] = (
    Messenger,
    Slack,
    GoogleChat,
    Discord,
    Telegram,
    ChatGpt,
    Claude,
    Gemini,
    DiscordPackage,
    SignalBackup,
    SignalExportData,
    SillyTavern,
    Dialogue,
    JsonTable,
)
_MOST_UNCLAIMED = 1000
"""Then a file is given up: an account's export has logs of millions of other records."""
_UNKNOWN = "it is JSON, but holds no messages in a form that is known here."


def read(source: Source, reading: Reading) -> None:
    # Holders are compared by identity: two chats may have equal headings.
    for (_, holder), group in groupby(records(source), key=lambda pair: (id(pair[0]), pair[0])):
        _read_array(source, reading, holder, (record for _, record in group))
    if not reading.chats:
        raise UnknownFormatError(_UNKNOWN)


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
            if not reading.chats and reading.not_understood() > _MOST_UNCLAIMED:
                raise UnknownFormatError(_UNKNOWN)
    if reader:
        reader.finish()
