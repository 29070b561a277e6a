"""Events and plans, and when they happen."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal

KIND = "agenda"
"""The `Why.kind` of a reply from the agenda."""

Form = Literal["thing", "doing", "task", "clause", "did"]
"""How an event was named: "the vet", "flying home", "call Mum", "rent is due", "broke my toe"."""
State = Literal["planned", "cancelled", "done"]
Precision = Literal["exact", "dial", "part"]
"""How a time was given: "8 pm", "at 8" with no half of the day, or "in the evening"."""


@dataclass(frozen=True, slots=True)
class When:
    first: date
    last: date
    """Later than `first` for a stretch of days, such as a trip or "next week"."""
    at: time | None = None
    precision: Precision = "exact"
    repeats: str = ""
    """A recurrence rule of RFC 5545, which counts from `first`."""

    @property
    def start(self) -> datetime:
        return datetime.combine(self.first, self.at or time.min)

    def overlaps(self, other: "When") -> bool:
        return self.first <= other.last and other.first <= self.last


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """An event as one message left it. A move or a cancellation is a new version."""

    id: int = 0
    first_id: int | None = None
    """Its first version, if this is a later one."""
    what: str
    """In the user's own words."""
    form: Form
    when: When
    state: State = "planned"
    is_reminder: bool = False
    message_id: int | None = None
    """None for a change made in the Memory panel."""
    named_in: int
    """The message that `what` is from. The event goes when that does."""
    told: datetime
    raised: datetime | None = None
    """When the app last brought it up unasked."""

    @property
    def key(self) -> int:
        """The same for every version."""
        return self.first_id or self.id


@dataclass(frozen=True, slots=True)
class Greeting:
    """What a persona opens a new conversation with."""

    text: str
    is_acquainted: bool = False
    raises: tuple[Event, ...] = ()
    """The events that it reminds of or asks about."""


@dataclass(frozen=True, slots=True)
class Entry:
    """An event as the timeline shows it."""

    event: Event
    title: str
    timing: str
    is_ahead: bool
