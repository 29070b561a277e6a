"""The rows of a transcript."""

from collections.abc import Collection, Mapping, Sequence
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
    def action(self) -> str:
        return "Undo" if self.change else ""

    @property
    def spoken(self) -> str:
        return self.text + (" Press Enter to undo." if self.change else "")


@dataclass(frozen=True, slots=True)
class Fold:
    """Stands for a message's notes, when it has several."""

    notes: tuple[Note, ...]
    is_open: bool

    @property
    def key(self) -> object:
        return (self.notes[0].message_id, "fold")

    @property
    def mine(self) -> bool:
        return self.notes[0].mine

    @property
    def text(self) -> str:
        """The first note shows, so that it is plain what kind of thing was taken in."""
        if self.is_open:
            return f"{len(self.notes)} notes"
        return self.notes[0].text

    @property
    def action(self) -> str:
        return "Hide" if self.is_open else f"{len(self.notes) - 1} more"

    @property
    def spoken(self) -> str:
        return f"{len(self.notes)} notes. Press Enter to {'hide' if self.is_open else 'show'} them."


@dataclass(frozen=True, slots=True)
class Typing:
    name: str
    key: object = "typing"

    @property
    def spoken(self) -> str:
        return f"{self.name} is typing"


Entry = Bubble | Note | Fold | Typing


def arrange(
    messages: Sequence[SavedMessage],
    notes: Mapping[int, list[Note]],
    unfolded: Collection[object] = (),
) -> list[Entry]:
    entries: list[Entry] = []
    last_day = None
    for message in messages:
        day = message.time.date() if message.time else last_day
        entries.append(Bubble(message, wording.day_name(day) if day and day != last_day else ""))
        own = tuple(notes.get(message.id, ()))
        if len(own) > 1:
            is_open = Fold(own, False).key in unfolded
            entries += [Fold(own, is_open), *own * is_open]
        else:
            entries += own
        last_day = day
    return entries
