"""The reply model: a hierarchical, persona-conditioned LSTM seq2seq that attends and copies.

An utterance LSTM reads each turn and fact once, and a context LSTM runs over the turns (Serban et
al. 2016). The decoder LSTM starts from that context and a persona vector (Li et al. 2016).
Attention comes after it, not into it, so the fused kernel runs. Copying is a pointer with a
sentinel (Merity et al. 2017): the sentinel's share of the pointer goes to the vocabulary.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor, nn

from desktop_chat.models import attention, ragged
from desktop_chat.models.attention import Memory, SlotAttention, split_heads
from desktop_chat.models.dialogue import Dialogue, Tokens
from desktop_chat.models.tokenizer import END

_TINY = 1e-30


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    voices: int
    width: int = 256
    context_width: int = 384
    decoder_width: int = 512
    voice_width: int = 64
    heads: int = 4


class Reply(NamedTuple):
    """Tokens to score as turn `turn` of one of the dialogues that were read."""

    dialogue: int
    turn: int
    voice: int
    tokens: Tokens
    blind: bool = False
    """Score it with no context at all, which tells how generic it is."""


@dataclass(frozen=True)
class Reading:
    memory: Memory
    contexts: Tensor
    """(dialogues, turns + 1, context width): the context before each turn."""


class Start(NamedTuple):
    """What the decoder needs to begin, with a row for each reply."""

    steer: Tensor
    """(replies, width): context and persona, added to every input."""
    state: ragged.State
    relations: Tensor


class ReplyModel(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        width = shape.width
        self.embeddings = nn.Parameter(torch.randn(shape.vocabulary, width) * 0.1)
        self.word_bias = nn.Parameter(torch.zeros(shape.vocabulary))
        self.voices = nn.Parameter(torch.randn(shape.voices, shape.voice_width) * 0.1)
        self.dropout = nn.Dropout(0.0)
        self.input_norm = nn.LayerNorm(width)

        self.utterance_lstm = nn.LSTM(width, width)
        self.memory_norm = nn.LayerNorm(width)
        self.sentinel = nn.Parameter(torch.zeros(width))
        self.remember = nn.Linear(width, 2 * width + width // 2)
        self.turn_norm = nn.LayerNorm(2 * width)
        self.context_lstm = nn.LSTM(2 * width, shape.context_width, batch_first=True)
        self.context_norm = nn.LayerNorm(shape.context_width)

        self.from_context = nn.Linear(shape.context_width, width + shape.decoder_width)
        self.from_voice = nn.Linear(shape.voice_width, width + shape.decoder_width, bias=False)
        self.decoder_lstm = nn.LSTM(width, shape.decoder_width)
        self.narrow = nn.Sequential(
            nn.LayerNorm(shape.decoder_width), nn.Linear(shape.decoder_width, width)
        )
        self.attention_norm = nn.LayerNorm(width)
        self.attention = SlotAttention(width, width, shape.heads)
        self.attended = nn.Linear(width, width)
        self.think = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.ReLU(), nn.Linear(4 * width, width)
        )
        self.output_norm = nn.LayerNorm(width)
        self.pointer = SlotAttention(width, width // 2, 1)
        nn.init.constant_(self.output_norm.weight, 0.5)

    @property
    def device(self) -> torch.device:
        return self.embeddings.device

    def embed(self, tokens: Tensor) -> Tensor:
        return self.dropout(self.input_norm(nn.functional.embedding(tokens, self.embeddings)))

    def read(self, dialogues: Sequence[Dialogue]) -> Reading:
        """Encode every turn and fact once, for any number of replies."""
        texts, table = [], []
        for row, dialogue in enumerate(dialogues):
            slotted = [(attention.SENTINEL_SLOT, [END])]
            for side, facts in enumerate(dialogue.facts):
                slotted += [(attention.FACTS_SLOT + side, fact) for fact in facts]
            slotted += enumerate(dialogue.turns, attention.FIRST_TURN_SLOT)
            texts += [tokens for _, tokens in slotted]
            table += [(row, slot) for slot, _ in slotted]
        tokens, lengths = ragged.flatten(texts, self.device)
        rows, slots = torch.tensor(table, device=self.device).T
        text_of = torch.repeat_interleave(lengths)

        embedded = self.embed(tokens)
        outputs = ragged.run_lstm(self.utterance_lstm, embedded, lengths).float()
        sentinels = (slots[text_of] == attention.SENTINEL_SLOT)[:, None] * self.sentinel
        states = self.memory_norm(4 * outputs + embedded + sentinels)

        means = states.new_zeros(len(texts), states.shape[1]).index_add(0, text_of, states)
        summaries = torch.cat([means / lengths[:, None], 2 * outputs[lengths.cumsum(0) - 1]], -1)
        is_turn = slots >= attention.FIRST_TURN_SLOT
        return Reading(
            self._memory(states, tokens, rows[text_of], slots[text_of], len(dialogues)),
            self._contexts(summaries[is_turn], rows[is_turn], len(dialogues)),
        )

    def _memory(
        self, states: Tensor, tokens: Tensor, rows: Tensor, slots: Tensor, count: int
    ) -> Memory:
        places, size = ragged.grid_places(rows, count)
        grid = ragged.to_grid(self.remember(states), places, (count, size))
        keys, values, copy_keys = grid.split(self.shape.width, -1)
        slot_grid = ragged.to_grid(slots, places, (count, size))
        return Memory(
            ragged.to_grid(tokens, places, (count, size)),
            nn.functional.one_hot(slot_grid, attention.SLOTS).mT[:, None].to(grid.dtype),
            split_heads(keys, self.shape.heads),
            split_heads(values, self.shape.heads).contiguous(),
            copy_keys[:, None],
        )

    def _contexts(self, summaries: Tensor, rows: Tensor, count: int) -> Tensor:
        if not len(rows):
            return summaries.new_zeros(count, 1, self.shape.context_width)
        places, turns = ragged.grid_places(rows, count)
        grid = ragged.to_grid(self.turn_norm(summaries), places, (count, turns))
        contexts = self.dropout(self.context_norm(self.context_lstm(grid)[0]))
        return nn.functional.pad(contexts, (0, 0, 1, 0))

    def start(self, reading: Reading, replies: Sequence[Reply]) -> Start:
        table = [(reply.dialogue, reply.turn, reply.voice, reply.blind) for reply in replies]
        rows, turns, voices, blind = torch.tensor(table, device=self.device).T
        contexts = reading.contexts[rows, turns * (1 - blind)]
        both = self.from_context(contexts) + self.from_voice(4 * self.voices[voices])
        steer, cell = both.split([self.shape.width, self.shape.decoder_width], -1)
        return Start(steer, (cell.tanh() / 2, cell), attention.slot_relations(turns, blind.bool()))

    def decoded(self, hidden: Tensor, inputs: Tensor) -> Tensor:
        """The decoder's output at the model's width, with a path around the LSTM."""
        return self.dropout(self.narrow(hidden)) + inputs / 2

    def attend(self, states: Tensor, relations: Tensor, memory: Memory) -> Tensor:
        """What states (dialogues, time, width) read from memory, in the same shape."""
        weights = self.attention(self.attention_norm(states), relations, memory.keys, memory.slots)
        return self.attended((weights @ memory.values).transpose(1, 2).flatten(2))

    def conclude(self, states: Tensor) -> Tensor:
        """The vectors that are compared with the embeddings, and that point."""
        return self.output_norm(states + self.dropout(self.think(states)))

    def point(self, outputs: Tensor, relations: Tensor, memory: Memory) -> Tensor:
        """(dialogues, time, memory): the chance of copying each token; first, of copying none."""
        return self.pointer(outputs, relations, memory.copy_keys, memory.slots)[:, 0].float()

    def forward(
        self, dialogues: Sequence[Dialogue], replies: Sequence[Reply], rivals: int | None = None
    ) -> Tensor:
        return self.log_likelihoods(self.read(dialogues), replies, rivals)

    def log_likelihoods(
        self, reading: Reading, replies: Sequence[Reply], rivals: int | None = None
    ) -> Tensor:
        """(tokens,): the log probability of each token of the replies, which are in dialogue order.

        With `rivals`, the softmax is estimated from about that many words besides the targets.
        """
        targets, lengths = ragged.flatten([reply.tokens for reply in replies], self.device)
        previous, _ = ragged.flatten([[END, *reply.tokens[:-1]] for reply in replies], self.device)
        reply_of = torch.repeat_interleave(lengths)
        start = self.start(reading, replies)
        inputs = self.embed(previous) + start.steer.index_select(0, reply_of)
        hidden = ragged.run_lstm(self.decoder_lstm, inputs, lengths, start.state)
        states = self.decoded(hidden, inputs)

        memory, count = reading.memory, len(reading.contexts)
        rows = torch.tensor([reply.dialogue for reply in replies], device=self.device)[reply_of]
        places, size = ragged.grid_places(rows, count)
        relations = ragged.to_grid(start.relations[reply_of], places, (count, size))
        read = self.attend(ragged.to_grid(states, places, (count, size)), relations, memory)
        outputs = self.conclude(states + read.flatten(0, 1).index_select(0, places))
        pointed = self.point(ragged.to_grid(outputs, places, (count, size)), relations, memory)
        pointed = pointed.flatten(0, 1).index_select(0, places)

        copied = (pointed[:, 1:] * (memory.tokens[rows, 1:] == targets[:, None])).sum(-1)
        written = self._word_log_probabilities(outputs, targets, rivals)
        return torch.logaddexp((pointed[:, 0] + _TINY).log() + written, (copied + _TINY).log())

    def _word_log_probabilities(
        self, outputs: Tensor, targets: Tensor, rivals: int | None
    ) -> Tensor:
        weights, bias = self.embeddings, self.word_bias
        words: Tensor = weights
        offsets: Tensor = bias
        if rivals is not None:
            # Common words are drawn more often; dividing by its chance keeps each term unbiased.
            chances = (0.6 * bias.detach()).softmax(0).index_fill(0, targets, 0)
            chances = (chances * rivals / (chances.sum() + _TINY)).clamp(max=1)
            chances = chances.index_fill(0, targets, 1)
            drawn = chances.bernoulli().nonzero()[:, 0]
            words, offsets = weights.index_select(0, drawn), bias[drawn] - chances[drawn].log()
            targets = torch.searchsorted(drawn, targets)
        logits = nn.functional.linear(outputs, words, offsets).float()
        return -nn.functional.cross_entropy(logits, targets, reduction="none")

    def add_voice(self, like: int) -> int:
        """Add a persona vector that starts as a copy of another, and return its row."""
        self.voices = nn.Parameter(torch.cat([self.voices, self.voices[like][None]]).detach())
        self.shape = replace(self.shape, voices=len(self.voices))
        return len(self.voices) - 1

    def add_subwords(self, parents: Sequence[tuple[int, int]]) -> None:
        """Add a row for each new subword, started from the two that it joins."""
        rows, biases = list(self.embeddings.detach()), list(self.word_bias.detach())
        for left, right in parents:
            rows.append((rows[left] + rows[right]) / 2)
            biases.append(torch.minimum(biases[left], biases[right]))
        self.embeddings = nn.Parameter(torch.stack(rows))
        self.word_bias = nn.Parameter(torch.stack(biases))
        self.shape = replace(self.shape, vocabulary=len(rows))


def target_replies(dialogues: Sequence[Dialogue]) -> list[Reply]:
    return [
        Reply(row, turn, dialogue.voices[turn % 2], dialogue.turns[turn])
        for row, dialogue in enumerate(dialogues)
        for turn in dialogue.targets
    ]
