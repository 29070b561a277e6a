"""What is known, and how it changed."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

USER = "user"
PERSONA = "persona"

Origin = Literal["chat", "typed", "reply", "import"]
Reading = Literal["unread", "outdated", "doubted"]
"""Saved as mere text; found by an older reader; or that, and not borne out by the present one."""

_LEADS = {
    "learned": "Remembered",
    "retired": "No longer true",
    "dropped": "Taken back",
    "kept": "Kept, as pinned",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    """A statement, with a triple where one fits."""

    id: int = 0
    text: str
    """A sentence as its teller would put it: "I live in Bergen.", "My aunt is a vet."."""
    node: str
    """What it is about: `user`, `persona`, a path from them such as `user/aunt`, or a noun."""
    subject: str = ""
    """The node for people to read: `user`, `persona`, a name, or a noun such as `aunt`."""
    relation: str | None = None
    value: str | None = None
    positive: bool = True
    value_node: str | None = None
    """The node that the value stands for, when facts can be told of it in turn."""
    said: str = ""
    """The clause that it was found in, which may say more than the triple."""
    persona_id: int | None = None
    """The persona whose own knowledge this is. What the user tells is known to all."""
    origin: Origin = "chat"
    message_id: int | None = None
    time: datetime | None = None
    ended: datetime | None = None
    """When it stopped being true."""
    pinned: bool = False
    """Conversation never replaces a pinned fact."""
    needs_review: bool = False
    imported_for: int | None = None
    """Until it is approved, the persona whose history it is from. No other uses it."""
    reading: Reading | None = None

    @property
    def current(self) -> bool:
        return self.ended is None


@dataclass(frozen=True, slots=True)
class Change:
    """What a message or an edit did to the store."""

    kind: Literal["learned", "replaced", "retired", "dropped", "kept"]
    """`dropped`: it was taken back as a joke. `kept`: a pinned fact stood against what was said,
    so there is nothing to undo."""
    fact: Fact
    previous: tuple[Fact, ...] = ()
    """The facts that `fact` replaced."""

    @property
    def note(self) -> str:
        """One line to show under the message."""
        if self.kind == "replaced":
            return f"Updated: {self.fact.text} Was: {' '.join(old.text for old in self.previous)}"
        return f"{_LEADS[self.kind]}: {self.fact.text}"


@dataclass(frozen=True, slots=True)
class Edge:
    """A triple as an arrow between two labelled nodes."""

    source: str
    label: str
    target: str
    fact_id: int


def node_noun(node: str) -> str:
    """`user/sister#2/dog` is a `dog`."""
    return node.rpartition("/")[2].partition("#")[0]


def node_owner(node: str) -> str:
    """The node that it belongs to, or "" for the user, the persona and what has only a name."""
    return node.rpartition("/")[0]


def is_one_of_several(node: str) -> bool:
    """Its path has a number in it, as that of a second sister or her dog does."""
    return "#" in node
