"""The rows of a transcript."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from desktop_chat.core.records import SavedMessage
from desktop_chat.ui.kit import wording

if TYPE_CHECKING:
    from desktop_chat.core.events import Event
    from desktop_chat.core.facts import Change

UNSAVED = 0
"""The id of a message that is on its way to the store."""


@dataclass(frozen=True, slots=True)
class Bubble:
    message: SavedMessage
    day: str
    """The divider above it, if it is the first of its day."""

    @property
    def key(self) -> object:
        return self.message.id

    @property
    def mine(self) -> bool:
        return self.message.role == "user"

    @property
    def spoken(self) -> str:
        return f"{'You' if self.mine else self.message.sender}: {self.message.text}"


@dataclass(frozen=True, slots=True)
class Note:
    """What was just learned from a message."""

    message_id: int
    text: str
    mine: bool
    change: "Change | Event | None"
    """What Undo takes back; None if there is nothing to take back."""

    @property
    def key(self) -> object:
        return (self.message_id, self.text)

    @property
    def spoken(self) -> str:
        return self.text + (" Press Enter to undo." if self.change else "")


@dataclass(frozen=True, slots=True)
class Typing:
    name: str
    key: object = "typing"

    @property
    def spoken(self) -> str:
        return f"{self.name} is typing"


Entry = Bubble | Note | Typing


def arrange(messages: Sequence[SavedMessage], notes: Mapping[int, list[Note]]) -> list[Entry]:
    entries: list[Entry] = []
    last_day = None
    for message in messages:
        day = message.time.date() if message.time else last_day
        entries.append(Bubble(message, wording.day_name(day) if day and day != last_day else ""))
        entries += notes.get(message.id, ())
        last_day = day
    return entries
