"""What is known, and how it changed."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


class Node(str):
    """What a fact is about: the user, the persona, a name, or a path like `user/sister#2/dog`."""

    __slots__ = ()

    @property
    def noun(self) -> str:
        """What its last step is called, without the number."""
        return self.rpartition("/")[2].partition("#")[0]

    @property
    def owner(self) -> "Node":
        """Empty for the user, the persona and what has only a name."""
        return Node(self.rpartition("/")[0])

    @property
    def is_one_of_several(self) -> bool:
        """True of a second sister, and of her dog."""
        return "#" in self

    def is_within(self, other: "Node") -> bool:
        """It is the other, or belongs to it at any remove."""
        return f"{self}/".startswith(f"{other}/")

    def owning(self, noun: str, number: int = 1) -> "Node":
        return Node(f"{self}/{noun}" if number == 1 else f"{self}/{noun}#{number}")


USER = Node("user")
PERSONA = Node("persona")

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
    node: Node
    subject: str = ""
    """The node for people to read: `user`, `persona`, a name, or a noun such as `aunt`."""
    relation: str | None = None
    value: str | None = None
    positive: bool = True
    value_node: Node | None = None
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

    def __post_init__(self) -> None:
        # SQLite and JSON give nodes back as plain text.
        object.__setattr__(self, "node", Node(self.node))
        object.__setattr__(self, "value_node", self.value_node and Node(self.value_node))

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
        if self.kind == "learned" and not self.fact.current:
            return f"Remembered, as past: {self.fact.text}"
        return f"{_LEADS[self.kind]}: {self.fact.text}"


@dataclass(frozen=True, slots=True)
class Edge:
    """A triple as an arrow between two labelled nodes."""

    source: str
    label: str
    target: str
    fact_id: int
