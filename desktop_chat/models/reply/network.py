"""The reply model: a hierarchical, persona-conditioned LSTM seq2seq that attends and copies.

An utterance LSTM reads each turn and fact once, and a context LSTM runs over the turns (Serban et
al. 2016). The decoder LSTM starts from that context, a persona vector (Li et al. 2016) and, if it
is given, what the listener made of the conversation.
Attention comes after it, not into it, so the fused kernel runs. Copying is a pointer with a
sentinel (Merity et al. 2017): the sentinel's share of the pointer goes to the vocabulary.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from desktop_chat.models.reply import attention, ragged
from desktop_chat.models.reply.attention import Memory, SlotAttention, slotted_keys, split_heads
from desktop_chat.models.reply.dialogue import (
    FIRST_TURN_SLOT,
    SENTINEL_SLOT,
    STEERING,
    Dialogue,
    Steering,
    Tokens,
    as_rows,
)
from desktop_chat.models.reply.files import SavedModel, Shape
from desktop_chat.models.reply.tokenizer import END

_TINY = 1e-30


class Reply(NamedTuple):
    """Tokens to score as turn `turn` of one of the dialogues that were read."""

    dialogue: int
    turn: int
    voice: int
    tokens: Tokens
    blind: bool = False
    """Score it with no context at all, which tells how generic it is."""
    steering: Steering = ()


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
        self.from_steering = nn.Parameter(torch.zeros(width + shape.decoder_width, STEERING))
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

    @classmethod
    def of(cls, saved: SavedModel) -> Self:
        try:
            model = cls(saved.shape)
            model.load_state_dict({name: torch.from_numpy(w) for name, w in saved.weights.items()})
        except (RuntimeError, TypeError) as error:
            raise ValueError("the weights do not fit the model") from error
        return model.eval()

    @property
    def device(self) -> torch.device:
        return self.embeddings.device

    def embed(self, tokens: Tensor) -> Tensor:
        return self.dropout(self.input_norm(nn.functional.embedding(tokens, self.embeddings)))

    def read(self, dialogues: Sequence[Dialogue]) -> Reading:
        """Encode every turn and fact once, for any number of replies."""
        slotted = [(row, *text) for row, each in enumerate(dialogues) for text in each.slotted()]
        tokens, lengths = ragged.flatten([text for _, _, text in slotted], self.device)
        rows, slots = torch.tensor([text[:2] for text in slotted], device=self.device).T
        text_of = torch.repeat_interleave(lengths)

        embedded = self.embed(tokens)
        outputs = ragged.run_lstm(self.utterance_lstm, embedded, lengths).float()
        states = self.token_states(outputs, embedded, slots[text_of])
        sums = states.new_zeros(len(slotted), states.shape[1]).index_add(0, text_of, states)
        summaries = self.summarise(sums / lengths[:, None], outputs[lengths.cumsum(0) - 1])

        places, size = ragged.grid_places(rows[text_of], len(dialogues))
        parts = (tokens, slots[text_of], self.remember(states))
        memory = self.memory(*(ragged.to_grid(p, places, (len(dialogues), size)) for p in parts))
        is_turn = slots >= FIRST_TURN_SLOT
        return Reading(memory, self._contexts(summaries[is_turn], rows[is_turn], len(dialogues)))

    def token_states(self, outputs: Tensor, embedded: Tensor, slots: Tensor) -> Tensor:
        """(tokens, width), from what the utterance LSTM gave and was given."""
        sentinels = (slots == SENTINEL_SLOT)[:, None] * self.sentinel
        return self.memory_norm(4 * outputs + embedded + sentinels)

    def summarise(self, mean_states: Tensor, last_outputs: Tensor) -> Tensor:
        """(texts, 2 * width)"""
        return self.turn_norm(torch.cat([mean_states, 2 * last_outputs], -1))

    def memory(self, tokens: Tensor, slots: Tensor, remembered: Tensor) -> Memory:
        """Each argument starts (dialogues, memory)."""
        keys, values, copy_keys = remembered.split(self.shape.width, -1)
        return Memory(
            tokens,
            slotted_keys(keys, slots, self.shape.heads),
            split_heads(values, self.shape.heads).contiguous(),
            slotted_keys(copy_keys, slots, 1),
        )

    def _contexts(self, summaries: Tensor, rows: Tensor, count: int) -> Tensor:
        if not len(rows):
            return summaries.new_zeros(count, 1, self.shape.context_width)
        places, turns = ragged.grid_places(rows, count)
        return self.follow(ragged.to_grid(summaries, places, (count, turns)))

    def follow(self, summaries: Tensor) -> Tensor:
        """Summaries (dialogues, turns, 2 * width) to the context before each turn and after all."""
        contexts = self.dropout(self.context_norm(ragged.fused(self.context_lstm, summaries)[0]))
        return nn.functional.pad(contexts, (0, 0, 1, 0))

    def start(
        self, contexts: Tensor, turns: Tensor, voices: Tensor, steering: Tensor, blind: Tensor
    ) -> Start:
        """Each argument has a row for each reply."""
        both = self.from_context(contexts) + self.from_voice(4 * self.voices[voices])
        both = both + nn.functional.linear(4 * steering, self.from_steering)
        steer, cell = both.split([self.shape.width, self.shape.decoder_width], -1)
        return Start(steer, (cell.tanh() / 2, cell), attention.slot_relations(turns, blind))

    def decoded(self, hidden: Tensor, inputs: Tensor) -> Tensor:
        """The decoder's output at the model's width, with a path around the LSTM."""
        return self.dropout(self.narrow(hidden)) + inputs / 2

    def attend(self, states: Tensor, relations: Tensor, memory: Memory) -> Tensor:
        """What states (dialogues, time, width) read from memory, in the same shape."""
        weights = self.attention(self.attention_norm(states), relations, memory.keys)
        return self.attended((weights @ memory.values).transpose(1, 2).flatten(2))

    def conclude(self, states: Tensor) -> Tensor:
        """The vectors that are compared with the embeddings, and that point."""
        return self.output_norm(states + self.dropout(self.think(states)))

    def point(self, outputs: Tensor, relations: Tensor, memory: Memory) -> Tensor:
        """(dialogues, time, memory): the chance of copying each token; first, of copying none."""
        return self.pointer(outputs, relations, memory.copy_keys)[:, 0].float()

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
        table = [(reply.dialogue, reply.turn, reply.voice, reply.blind) for reply in replies]
        rows, turns, voices, blind = torch.tensor(table, device=self.device).T
        steering = as_rows([() if reply.blind else reply.steering for reply in replies])
        contexts, steered = reading.contexts[rows, turns * (1 - blind)], torch.from_numpy(steering)
        start = self.start(contexts, turns, voices, steered.to(self.device), blind.bool())
        inputs = self.embed(previous) + start.steer.index_select(0, reply_of)
        hidden = ragged.run_lstm(self.decoder_lstm, inputs, lengths, start.state)
        states = self.decoded(hidden, inputs)

        memory, count = reading.memory, len(reading.contexts)
        rows = rows[reply_of]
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
        Reply(row, turn, dialogue.voices[turn % 2], dialogue.turns[turn], steering=steering)
        for row, dialogue in enumerate(dialogues)
        for turn in dialogue.targets
        for steering in [dialogue.steering[turn] if dialogue.steering else ()]
    ]
