"""Sampling a batch of replies, a token at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from desktop_chat.models.dialogue import MAX_TURN_TOKENS, Tokens
from desktop_chat.models.reply_model import Reading, Reply, ReplyModel
from desktop_chat.models.tokenizer import END

_TOP_K = 24
_STRAGGLER_SHARE = 8


@dataclass(frozen=True)
class Sample:
    tokens: Tokens
    """Ends with END."""
    log_likelihoods: list[float]
    """Of each token, under the model itself, whatever the temperature."""


class Decoder:
    """The decoder part-way through some replies to one dialogue."""

    def __init__(self, model: ReplyModel, reading: Reading, replies: Sequence[Reply]) -> None:
        self._model, self._memory = model, reading.memory
        self._steer, self._state, self._relations = model.start(reading, replies)

    def step(self, previous: Tensor) -> Tensor:
        """(replies,) tokens to the next token's probabilities, (replies, vocabulary)."""
        model, memory, relations = self._model, self._memory, self._relations[None]
        inputs = model.embed(previous) + self._steer
        # For a single step the cell is quicker than the fused kernel, which repacks its weights.
        hidden, cell = torch.lstm_cell(inputs, self._state, *model.decoder_lstm.all_weights[0])
        self._state = (hidden, cell)
        states = model.decoded(hidden, inputs)[None]
        outputs = model.conclude(states + model.attend(states, relations, memory))
        pointed = model.point(outputs, relations, memory)[0]
        written = torch.nn.functional.linear(outputs[0], model.embeddings, model.word_bias)
        chances = written.softmax(-1).mul_(pointed[:, :1])
        return chances.index_add_(1, memory.tokens[0, 1:], pointed[:, 1:])

    def keep(self, rows: Tensor) -> None:
        self._steer, self._relations = self._steer[rows], self._relations[rows]
        self._state = (self._state[0][rows], self._state[1][rows])


@torch.inference_mode()
def sample_replies(
    model: ReplyModel,
    reading: Reading,
    replies: Sequence[Reply],
    temperatures: Sequence[float],
    seed: int,
) -> list[Sample]:
    """Write one sample for each of `replies`, whose own tokens are not used.

    No sample repeats three tokens in a row. One that runs on long after the rest is dropped.
    """
    generator = torch.Generator(model.device).manual_seed(seed)
    decoder = Decoder(model, reading, replies)
    powers = 1 / torch.tensor(temperatures, device=model.device)[:, None]
    drafts = [Sample([], []) for _ in replies]
    previous = torch.full((len(replies),), END, device=model.device)
    samples: list[Sample] = []
    for length in range(MAX_TURN_TOKENS):
        chances = decoder.step(previous)
        for row, draft in enumerate(drafts):
            for token in _repeats(draft.tokens) if length else [END]:
                chances[row, token] = 0
        best, tokens = chances.topk(_TOP_K, sorted=False)
        weights = (best / best.amax(1, keepdim=True)) ** powers
        picks = torch.multinomial(weights, 1, generator=generator)
        previous = tokens.gather(1, picks)[:, 0]
        likelihoods = best.gather(1, picks)[:, 0].log().tolist()
        for draft, token, likelihood in zip(drafts, previous.tolist(), likelihoods, strict=True):
            draft.tokens.append(token)
            draft.log_likelihoods.append(likelihood)
        samples += [draft for draft in drafts if draft.tokens[-1] == END]
        going = [row for row, draft in enumerate(drafts) if draft.tokens[-1] != END]
        if len(going) <= len(replies) // _STRAGGLER_SHARE:
            break
        if len(going) < len(drafts):
            rows = torch.tensor(going, device=model.device)
            decoder.keep(rows)
            previous, powers, drafts = previous[rows], powers[rows], [drafts[row] for row in going]
    return samples


def _repeats(draft: Tokens) -> list[int]:
    """The tokens that would say three in a row for the second time."""
    return [draft[i + 2] for i in range(len(draft) - 2) if draft[i : i + 2] == draft[-2:]]


@torch.inference_mode()
def score_replies(
    model: ReplyModel, reading: Reading, replies: Sequence[Reply]
) -> list[list[float]]:
    """The log likelihood of each token of each reply."""
    likelihoods = model.log_likelihoods(reading, replies)
    return [part.tolist() for part in likelihoods.split([len(r.tokens) for r in replies])]
