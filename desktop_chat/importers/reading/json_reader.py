"""What the readers of JSON formats have in common."""

import json
from abc import ABC, abstractmethod
from contextlib import suppress
from datetime import datetime
from typing import Any, ClassVar

from desktop_chat.importers.reading.chats import Reading, Skip, UnreadableError
from desktop_chat.importers.reading.json_stream import Record
from desktop_chat.importers.reading.sources import Source

RECORD_ERRORS = (KeyError, TypeError, ValueError, AttributeError, OverflowError)
"""What a record of the wrong shape raises. It is then skipped and counted."""

Said = tuple[str, str, datetime | None] | Skip


class JsonReader(ABC):
    """Reads one array of an app's records into one chat."""

    app: ClassVar[str]

    def __init__(self, source: Source, reading: Reading, holder: Record) -> None:
        self.source = source
        self.reading = reading
        self.holder = holder
        self.chat = reading.start(self.app)

    @staticmethod
    @abstractmethod
    def claims(record: Record) -> bool:
        """Whether only this app writes such a record."""

    @abstractmethod
    def message(self, record: Record) -> Said:
        """The record's sender, text and time, or why it is left out."""

    @abstractmethod
    def finish(self) -> None:
        """Name the chat. All the holder's keys have been read by now."""

    def add(self, record: Any) -> None:
        try:
            said = self.message(record)
            if isinstance(said, Skip):
                self.reading.skip(said)
            else:
                self.reading.add(self.chat, *said)
        except RECORD_ERRORS:
            self.reading.skip(Skip.DAMAGED)


def json_beside(source: Source, name: str, *, levels_up: int = 0) -> Any:
    """A small file of the same export, such as its list of users. None if missing or damaged."""
    with suppress(ValueError, OSError, UnreadableError):
        if found := source.beside(name, levels_up=levels_up):
            return json.loads("\n".join(found.lines()))
    return None


def text_at(record: Any, *keys: str) -> str:
    """The text under a path of keys, or "" where there is none."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return str(record) if isinstance(record, str | int) else ""
