"""A multi-hop End-to-End Memory Network (Sukhbaatar et al. 2015) over slots.

As in the paper, sentences are position-encoded bags of words, each hop attends softly over them
and updates a controller, and the last state gives the answer. Names, places and things have no
embedding. The network sees only whether a slot holds the same number as one of its registers, and
it answers by pointing, so renaming them cannot change its output.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

MEMORY_SLOTS = 5
QUERY_SLOTS = 3
POINTERS = 2
_FEATURES = MEMORY_SLOTS * (QUERY_SLOTS + POINTERS) + 3
_MASKED = -1e4


class Batch(NamedTuple):
    """Memory 0 of every story is a blank, for a hop that finds nothing. Pattern -1 is padding."""

    patterns: Tensor  # (batch, memory)
    slots: Tensor  # (batch, memory, MEMORY_SLOTS)
    question: Tensor  # (batch,)
    question_slots: Tensor  # (batch, QUERY_SLOTS)


class Output(NamedTuple):
    words: Tensor
    """(batch, answer) logits of the fixed answers."""
    pointer: Tensor
    """(batch, number) probabilities, for an answer that is in the story."""
    members: Tensor
    """(batch, memory) logits that a memory's second slot is among those counted or listed."""
    attention: Tensor
    """(batch, hop, memory) log-probabilities."""


class Hop(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.from_pattern = nn.Linear(width, width)
        self.from_state = nn.Linear(width, width, bias=False)
        self.from_matches = nn.Linear(_FEATURES, width, bias=False)
        self.mix = nn.Linear(width, width)
        self.scores = nn.Linear(width, 3)
        self.update = nn.Sequential(
            nn.Linear(2 * width + 1, width), nn.ReLU(), nn.Linear(width, width)
        )
        self.choose_slots = nn.Linear(2 * width, POINTERS * MEMORY_SLOTS)
        self.norm = nn.LayerNorm(width)
        # Matches are sparse, yet decide nearly everything; and at first no memory hides another.
        nn.init.normal_(self.from_matches.weight, std=0.7)
        nn.init.constant_(self.scores.bias, -3.0)

    def forward(
        self, state: Tensor, table: Tensor, patterns: Tensor, matches: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The new state, log attention, member logits, and (batch, pointer, slot) weights."""
        hidden = F.embedding(patterns.clamp(min=0), self.from_pattern(table))
        hidden = hidden + self.from_matches(matches) + self.from_state(state)[:, None]
        hidden = self.mix(hidden.relu()).relu()  # (batch, memory, width)
        fit, shadow, members = self.scores(hidden).unbind(-1)
        padding = patterns < 0

        # In place of the paper's temporal encoding, a memory may hide all that came before it.
        # That finds "the latest one that fits" however long the story is.
        shadow = F.softplus(3 * shadow).masked_fill(padding, 0)
        hidden_by_later = shadow.sum(1, keepdim=True) - shadow.cumsum(1)
        attention = (3 * fit - hidden_by_later).masked_fill(padding, _MASKED).log_softmax(1)
        read = (attention.exp()[:, None] @ hidden)[:, 0]

        # A softmax cannot count, so a sum of gates is read as well.
        members = (3 * members).masked_fill(padding, _MASKED)
        tally = members.sigmoid().sum(1, keepdim=True)
        both = torch.cat([state, read], 1)
        state = self.norm(state + self.update(torch.cat([both, 3 * tally], 1)))
        slots = self.choose_slots(both).view(-1, POINTERS, MEMORY_SLOTS).softmax(-1)
        return state, attention, members, slots


class MemoryNetwork(nn.Module):
    pattern_words: Tensor

    def __init__(self, patterns: list[str], answers: int, *, width: int, hops: int) -> None:
        super().__init__()
        vocabulary = sorted({word for pattern in patterns for word in pattern.split()})
        rows = [torch.tensor([vocabulary.index(w) + 1 for w in p.split()]) for p in patterns]
        words = nn.utils.rnn.pad_sequence(rows, batch_first=True)
        self.register_buffer("pattern_words", words, persistent=False)
        self.embedding = nn.Embedding(len(vocabulary) + 1, width, padding_idx=0)
        self.positions = nn.Parameter(torch.randn(words.shape[1], width))
        self.hops = nn.ModuleList(Hop(width) for _ in range(hops))
        self.answer = nn.Linear(width, answers)
        self.choose_pointer = nn.Linear(width, hops * POINTERS)

    def forward(self, batch: Batch) -> Output:
        table = (self.embedding(self.pattern_words) * self.positions).sum(1)
        table = F.layer_norm(table, table.shape[1:])
        size, length, _ = batch.slots.shape
        numbers = int(max(batch.slots.max(), batch.question_slots.max())) + 1
        flat_slots = batch.slots.view(size, 1, -1)
        filled = (torch.arange(numbers) > 0).float()

        # A register is a distribution over the story's numbers: (batch, register, number).
        asked = F.one_hot(batch.question_slots, numbers) * filled
        asked_matches = _matches(asked, flat_slots, length)
        fixed = torch.cat([asked_matches, _is_last_mention(batch.slots[:, :, 1], numbers)], -1)
        state = table[batch.question]
        found = torch.zeros(size, POINTERS, numbers)
        weights = torch.zeros(size, length)
        attentions, pointers, all_members = [], [], []
        for hop in self.hops:
            # A register shared among a few candidates still has to match each of them clearly.
            found_matches = _matches(1.25 * found / (found + 0.25), flat_slots, length)
            order = torch.stack([weights, weights.cumsum(1)], -1)
            matches = torch.cat([fixed, found_matches, order], -1)
            state, attention, members, slots = hop(state, table, batch.patterns, matches)
            weights = attention.exp()
            shares = (weights[:, None, :, None] * slots[:, :, None]).flatten(2)
            index = flat_slots.expand_as(shares)
            found = torch.zeros_like(found).scatter_add(2, index, shares) * filled
            attentions.append(attention)
            pointers.append(found)
            all_members.append(members)
        pointer = self.choose_pointer(state).softmax(1)[:, None] @ torch.cat(pointers, 1)
        return Output(self.answer(state), pointer[:, 0], all_members[0], torch.stack(attentions, 1))


def _matches(registers: Tensor, flat_slots: Tensor, length: int) -> Tensor:
    """How much of each register is in each slot: (batch, memory, slot * register)."""
    index = flat_slots.transpose(1, 2).expand(-1, -1, registers.shape[1])
    return registers.transpose(1, 2).gather(1, index).view(len(registers), length, -1)


def _is_last_mention(slot: Tensor, numbers: int) -> Tensor:
    """Whether no later memory has the same number in this slot: (batch, memory, 1)."""
    places = torch.arange(slot.shape[1]).expand_as(slot)
    last = slot.new_zeros(len(slot), numbers).scatter_reduce(1, slot, places, "amax")
    return ((last.gather(1, slot) == places) & (slot > 0))[..., None].float()
