"""The one form in which training and chat show a conversation to the reply model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from desktop_chat.models.reply.tokenizer import END, Subwords

MAX_TURNS = 16
MAX_TURN_TOKENS = 56
MAX_FACTS = 8

PADDING_SLOT, SENTINEL_SLOT, FACTS_SLOT, FIRST_TURN_SLOT = 0, 1, 2, 4
SLOTS = FIRST_TURN_SLOT + MAX_TURNS
STEERING = 248
"""How many numbers steer a reply: the listener's chance of each kind of reply, and its vector."""

Tokens = list[int]
Steering = Sequence[float]
"""Empty for a reply that is not steered."""


class Dialogue(NamedTuple):
    """Two sides in strict alternation: turn `i` belongs to side `i % 2`."""

    turns: list[Tokens]
    voices: tuple[int, int]
    """Each side's row in the model's table of persona vectors."""
    facts: tuple[list[Tokens], list[Tokens]]
    """What each side knows of itself. The other side cannot see it."""
    targets: list[int]
    """The turns to learn or to measure. The others are only context."""
    steering: Sequence[Steering] = ()
    """For each turn. Empty if none is steered."""

    @property
    def size(self) -> int:
        return sum(map(len, self.turns))

    def slotted(self) -> list[tuple[int, Tokens]]:
        """Each text that attention can read, with its slot: the sentinel, facts, then turns."""
        facts = [(FACTS_SLOT + side, fact) for side in (0, 1) for fact in self.facts[side]]
        return [(SENTINEL_SLOT, [END]), *facts, *enumerate(self.turns, FIRST_TURN_SLOT)]


def as_rows(steering: Sequence[Steering]) -> np.ndarray:
    """(replies, STEERING), with zeros for those that are not steered."""
    rows = np.zeros((len(steering), STEERING), np.float32)
    for row, values in zip(rows, steering, strict=True):
        row[: len(values)] = values
    return rows


def to_dialogues(
    subwords: Subwords,
    turns: Sequence[str],
    *,
    voices: tuple[int, int],
    facts: tuple[Sequence[str], Sequence[str]] = ((), ()),
    sides: Sequence[int] = (0, 1),
    steering: Sequence[Steering] = (),
) -> list[Dialogue]:
    """Cut alternating turns into dialogues of MAX_TURNS, with the turns of `sides` as targets.

    Each dialogue after the first repeats two turns as context.
    """
    encoded = [tokens[:MAX_TURN_TOKENS] for tokens in subwords.encode(turns)]
    first, second = (
        [tokens[:MAX_TURN_TOKENS] for tokens in subwords.encode(side[:MAX_FACTS])] for side in facts
    )
    dialogues = []
    for start in range(0, len(encoded), MAX_TURNS - 2):
        window = encoded[start : start + MAX_TURNS]
        targets = [turn for turn in range(2 if start else 0, len(window)) if turn % 2 in sides]
        if targets:
            kept, steered = window[: targets[-1] + 1], steering[start : start + MAX_TURNS]
            dialogues.append(Dialogue(kept, voices, (first, second), targets, steered))
    return dialogues
