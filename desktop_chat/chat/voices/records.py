"""What goes into learning a voice and what comes out: plain data that crosses processes."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from desktop_chat.importers.reading import DateOrder

Stage = Literal["reading", "storing", "remembering", "training", "comparing"]

STAGE_LABELS: dict[Stage, str] = {
    "reading": "Reading the export",
    "storing": "Saving the messages",
    "remembering": "Looking for facts and memories",
    "training": "Learning the voice",
    "comparing": "Trying it out",
}


@dataclass(frozen=True, slots=True)
class VoiceRequest:
    """Without files, `persona_name` is trained again from what is stored, or resumed."""

    files: tuple[Path, ...] = ()
    speakers: tuple[str, ...] = ()
    """One person's names, as the exports spell them."""
    me: tuple[str, ...] = ()
    """The user's names. If one is a speaker's too, the voice is the user's own."""
    persona_name: str | None = None
    """The first speaker's name, unless given. A learned persona of that name is trained again."""
    max_seconds: float | None = None
    """A limit on fine-tuning. Without one, it does all the work that the history calls for."""
    since: date | None = None
    until: date | None = None
    left_out_dates: tuple[tuple[date, date], ...] = ()
    """First and last days of stretches to leave out."""
    left_out_chats: tuple[str, ...] = ()
    left_out_words: tuple[str, ...] = ()
    """A message that holds any of these words or phrases is left out whole."""
    mask_private_details: bool = True
    date_order: DateOrder | None = None
    include_chats: bool = False
    """Also learn from the user's own conversations with the persona."""
    keep_previous: bool = True
    """False after an erase: the version before may hold the erased words."""

    @property
    def name(self) -> str:
        return " ".join((self.persona_name or "".join(self.speakers[:1])).split())


@dataclass(frozen=True, slots=True)
class Progress:
    stage: Stage
    fraction: float
    """Of the whole job."""
    seconds_left: float | None = None
    step: int | None = None
    loss: float | None = None
    """Per token, on the latest training batches."""
    held_out_loss: float | None = None
    """Per token, on the held-out messages; only at the steps where it was measured."""

    @property
    def label(self) -> str:
        return STAGE_LABELS[self.stage]


@dataclass(frozen=True, slots=True)
class Comparison:
    prompt: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Portrait:
    length: int
    """The median message's, in `length_unit`."""
    length_unit: Literal["word", "character"]
    question_share: float
    words: tuple[str, ...]
    emoji: tuple[str, ...]
    hours: tuple[int, ...]
    """Messages in each hour of the day; empty if the export has no times."""
    to_review: int
    facts: tuple[str, ...]
    """A few of the person's own facts that await review."""

    @property
    def busiest_hours(self) -> tuple[int, int]:
        """When the busiest three hours begin and end."""
        around = self.hours * 2
        start = max(range(24), key=lambda hour: (sum(around[hour : hour + 3]), around[hour + 1]))
        return start, (start + 3) % 24


@dataclass(frozen=True, slots=True)
class Finished:
    persona_id: int
    persona: str
    messages: int
    """The person's own messages, over all imports."""
    added: int
    """Messages, by anyone, that this import added."""
    seconds: float
    perplexity_before: float | None = None
    """Per character, on the held-out messages; None if nothing was trained."""
    perplexity_after: float | None = None
    comparisons: tuple[Comparison, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences for the user: too little data, what was skipped or left out."""
    portrait: Portrait | None = None
    is_own_voice: bool = False


@dataclass(frozen=True, slots=True)
class Failed:
    message: str


@dataclass(frozen=True, slots=True)
class Cancelled:
    can_resume: bool


Event = Progress | Finished | Failed | Cancelled
