"""Plain records that cross packages, threads and processes."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from desktop_chat.core.erasure import Erasure
from desktop_chat.core.errors import UserError
from desktop_chat.core.facts import Fact

MAX_MESSAGE_CHARACTERS = 20_000
USER_NAME = "Me"

Clock = Callable[[], datetime]
Role = Literal["user", "persona", "other"]
Source = Literal["model", "written", "larger", "history", "memory", "taught", "story"]
Mark = Literal["danger", "play", "wrong"]
"""Why memory must not draw on a message."""
PersonaKind = Literal["starter", "custom", "learned"]


@dataclass(frozen=True, slots=True)
class Message:
    """A message as an export holds it. Times carry no zone."""

    sender: str
    text: str
    time: datetime | None
    conversation: str = ""


@dataclass(frozen=True, slots=True)
class Persona:
    id: int
    name: str
    kind: PersonaKind
    voice: str
    """The persona vector to speak with, by its name in the reply model."""
    version: int | None
    """Which trained version is in use; without one, the shipped model speaks."""
    description: str
    greeting: str


@dataclass(frozen=True, slots=True)
class Conversation:
    id: int
    persona_id: int
    title: str
    updated: datetime


@dataclass(frozen=True, slots=True)
class Why:
    """Where a reply came from, for "why this reply"."""

    source: Source
    evidence: tuple[str, ...] = ()
    """The facts, messages, taught prompt or story sentences that it drew on."""
    confidence: float | None = None
    story: tuple[str, ...] = ()
    attention: tuple[tuple[float, ...], ...] = ()
    """For a story: each hop's weight on each sentence of `story`."""
    kind: str = ""
    """What the reply did, where a later turn needs to know, such as `erasure`."""

    @property
    def can_retry(self) -> bool:
        return self.kind != "erasure"


@dataclass(frozen=True, slots=True)
class Proposal:
    """A reply that one part of the companion offers."""

    text: str
    why: Why
    saved_text: str | None = None
    """What to save in its place, when the shown words must reach no file."""
    claims: tuple[Fact, ...] = ()
    """What becomes true of the persona if this reply goes out."""
    erasure: Erasure | None = None


@dataclass(frozen=True, slots=True)
class SavedMessage:
    id: int
    conversation_id: int
    role: Role
    sender: str
    text: str
    time: datetime | None
    why: Why | None = None
    mark: Mark | None = None


def checked_message(text: str) -> str:
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise UserError(
            f"That message has {len(text):,} characters, and the limit is "
            f"{MAX_MESSAGE_CHARACTERS:,}. Send it in parts."
        )
    if not text.strip():
        raise UserError("The message is empty. Write something first.")
    return text.strip().encode(errors="replace").decode()
