"""Attention over all that a speaker can see: earlier turns and the speaker's own facts.

Every token in memory sits in a slot: the sentinel, one side's facts, or one turn. A reply scores
the slots by how they relate to it (its last turn, an older one, its facts), and that one score
both steers the attention and hides the future.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from desktop_chat.models.reply.dialogue import (
    FACTS_SLOT,
    FIRST_TURN_SLOT,
    MAX_TURNS,
    SENTINEL_SLOT,
    SLOTS,
)

_SENTINEL, _OWN_FACTS, _LAST_TURN = 0, 1, 2
_DISTINCT_TURNS = 4
_RELATIONS = _LAST_TURN + _DISTINCT_TURNS + 2
_HIDDEN = _RELATIONS
_HIDDEN_SCORE = -1e4


def slot_relations(turns: Tensor, blind: Tensor) -> Tensor:
    """(replies, SLOTS): how each slot relates to a reply at each turn. Blind replies see none."""
    back = turns[:, None] - 1 - torch.arange(MAX_TURNS, device=turns.device)
    # Further back, all that matters is whose turn it was.
    distance = back.minimum(_DISTINCT_TURNS + back % 2)
    relations = turns.new_full((len(turns), SLOTS), _HIDDEN)
    relations[:, FIRST_TURN_SLOT:] = torch.where(back >= 0, _LAST_TURN + distance, _HIDDEN)
    relations.scatter_(1, FACTS_SLOT + turns[:, None] % 2, _OWN_FACTS)
    relations[blind] = _HIDDEN
    relations[:, SENTINEL_SLOT] = _SENTINEL
    return relations


class Memory(NamedTuple):
    tokens: Tensor
    """(dialogues, memory). The sentinel comes first."""
    keys: Tensor
    """From `slotted_keys`, as are `copy_keys`, with one head."""
    values: Tensor
    """(dialogues, heads, memory, head width)"""
    copy_keys: Tensor


def split_heads(states: Tensor, heads: int) -> Tensor:
    """(dialogues, time, width) to (dialogues, heads, time, head width)."""
    return states.unflatten(-1, (heads, -1)).transpose(1, 2)


def slotted_keys(keys: Tensor, slots: Tensor, heads: int) -> Tensor:
    """(dialogues, heads, head width + SLOTS, memory): each token's key, then its slot, one-hot."""
    marks = nn.functional.one_hot(slots, SLOTS)[:, None].expand(-1, heads, -1, -1)
    return torch.cat([split_heads(keys, heads).mT, marks.mT.to(keys.dtype)], -2)


class SlotAttention(nn.Module):
    """Scaled dot-product weights, plus a score for each slot."""

    def __init__(self, width: int, key_width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, key_width)
        self.relation = nn.Linear(width, heads * _RELATIONS)

    def forward(self, states: Tensor, relations: Tensor, keys: Tensor) -> Tensor:
        """States (dialogues, time, width) to weights (dialogues, heads, time, memory)."""
        queries = split_heads(self.query(states), self.heads)
        by_relation = split_heads(self.relation(states), self.heads)
        by_relation = nn.functional.pad(by_relation, (0, 1), value=_HIDDEN_SCORE)
        by_slot = by_relation.gather(-1, relations[:, None].expand(-1, self.heads, -1, -1))
        return (torch.cat([queries * queries.shape[-1] ** -0.5, by_slot], -1) @ keys).softmax(-1)
