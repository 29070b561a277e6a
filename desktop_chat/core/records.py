"""Plain records that cross packages, threads and processes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

MAX_MESSAGE_CHARACTERS = 20_000

Role = Literal["user", "persona", "other"]
Source = Literal["model", "history", "memory", "taught", "story"]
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


@dataclass(frozen=True, slots=True)
class Proposal:
    """A reply that one part of the companion offers."""

    text: str
    why: Why
    saved_text: str | None = None
    """What to save in its place, when the shown words must reach no file."""


@dataclass(frozen=True, slots=True)
class SavedMessage:
    id: int
    conversation_id: int
    role: Role
    sender: str
    text: str
    time: datetime | None
    why: Why | None = None
