"""Sampling and scoring a batch of replies, a token at a time."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, Self

import numpy as np

from desktop_chat.models.graphs import MOST_ROWS, Arrays, Graph
from desktop_chat.models.reply.dialogue import (
    FIRST_TURN_SLOT,
    MAX_TURN_TOKENS,
    Dialogue,
    Steering,
    Tokens,
    as_rows,
)
from desktop_chat.models.reply.files import DamagedModel, SavedModel, Shape
from desktop_chat.models.reply.tokenizer import END

EXPORTED = Shape(0, 0)
"""The widths that the graphs are made for. The vocabulary and the voices may vary."""

_STRAGGLER_SHARE = 8
_REMEMBERED_TEXTS = 64
_TINY = 1e-30


class Runnable(Protocol):
    def run(self, inputs: Arrays) -> Arrays: ...


@dataclass(frozen=True)
class Sample:
    tokens: Tokens
    """Ends with END."""
    log_likelihoods: list[float]
    """Of each token, under the model itself, whatever the temperature."""


class Decoder:
    """A saved model, ready to reply. `stages.py` says what its three stages take and give."""

    def __init__(self, saved: SavedModel, *, device: str = "cpu", exact: bool = False) -> None:
        """The CPU computes in int8, unless asked to be `exact` or the widths are not the usual."""
        self.subwords, self.voices = saved.subwords, saved.voices
        read, self._begin, self._step = _stages(saved, device, exact)
        self._read_text = functools.lru_cache(_REMEMBERED_TEXTS)(
            lambda tokens, slot: read.run([np.array(tokens), np.array([slot])])
        )

    @classmethod
    def load(cls, folder: Path, device: str = "cpu") -> Self:
        saved = SavedModel.load(folder)
        try:
            return cls(saved, device=device)
        except ValueError as error:
            raise DamagedModel(folder) from error

    def read(self, dialogue: Dialogue, steering: Steering = ()) -> Arrays:
        """The start of the dialogue's next turn. Each text is encoded once, for many turns."""
        slots, texts = zip(*dialogue.slotted(), strict=True)
        # All turns are encoded alike, whichever slot they have moved on to.
        kinds = np.minimum(slots, FIRST_TURN_SLOT).tolist()
        remembered, summaries = zip(*map(self._read_text, map(tuple, texts), kinds), strict=True)
        turn = len(dialogue.turns)
        return self._begin.run(
            [
                # An LSTM cannot run on nothing, so with no turns it gets one that goes unused.
                np.concatenate(summaries[-max(turn, 1) :]),
                np.array([turn]),
                np.array([dialogue.voices[turn % 2]]),
                as_rows([steering]),
                np.concatenate(texts),
                np.repeat(slots, list(map(len, texts))),
                np.concatenate(remembered),
            ]
        )

    def sample(self, start: Arrays, temperatures: Sequence[float], seed: int) -> list[Sample]:
        """One reply for each temperature, but for any that runs on long after the rest.

        No sample repeats three tokens in a row.
        """
        rng, tree = np.random.default_rng(seed), _Tree(self._step, start)
        going = [(Sample([], []), temperature, 0) for temperature in temperatures]
        samples: list[Sample] = []
        for length in range(MAX_TURN_TOKENS):
            drafts, warmth, parents = zip(*going, strict=True)
            rows = tree.grow(parents, [draft.tokens[-1] if length else END for draft in drafts])
            tokens, likelihoods = tree.likeliest[rows], np.log(tree.best[rows] + _TINY)
            # The highest score, with Gumbel noise added, is a draw from the scores' softmax.
            scores = likelihoods / np.array(warmth)[:, None] + rng.gumbel(size=tokens.shape)
            for place, draft in enumerate(drafts):
                for banned in _repeats(draft.tokens) if length else [END]:
                    scores[place, tokens[place] == banned] = -np.inf
            picks = np.arange(len(drafts)), scores.argmax(1)
            picked = zip(drafts, tokens[picks].tolist(), likelihoods[picks].tolist(), strict=True)
            for draft, token, likelihood in picked:
                draft.tokens.append(token)
                draft.log_likelihoods.append(likelihood)
            samples += [draft for draft in drafts if draft.tokens[-1] == END]
            going = [g for g in zip(drafts, warmth, rows, strict=True) if g[0].tokens[-1] != END]
            if len(going) <= len(temperatures) // _STRAGGLER_SHARE:
                break
        return samples

    def score(self, start: Arrays, replies: Sequence[Tokens]) -> list[list[float]]:
        """The log likelihood of each token of each reply."""
        tree, rows = _Tree(self._step, start), dict.fromkeys(range(len(replies)), 0)
        scores: list[list[float]] = [[] for _ in replies]
        for place in range(max(map(len, replies))):
            going = [number for number, reply in enumerate(replies) if place < len(reply)]
            previous = [replies[number][place - 1] if place else END for number in going]
            grown = tree.grow([rows[number] for number in going], previous)
            rows = dict(zip(going, grown, strict=True))
            for number, row in rows.items():
                scores[number].append(math.log(tree.chances[row, replies[number][place]] + _TINY))
        return scores


class _Tree:
    """The tips of some replies. Those that have said the same so far share a row."""

    def __init__(self, step: Runnable, start: Arrays) -> None:
        self._step = step
        self._hidden, self._cell, *self._context = start

    def grow(self, rows: Sequence[int], tokens: Sequence[int]) -> list[int]:
        """Follow each row with its token, and return the new rows."""
        branches: dict[tuple[int, int], int] = {}
        grown = [
            branches.setdefault(pair, len(branches)) for pair in zip(rows, tokens, strict=True)
        ]
        parents, previous = map(np.array, zip(*branches, strict=True))
        self._hidden, self._cell, self.chances, self.best, self.likeliest = self._step.run(
            [previous, self._hidden[parents], self._cell[parents], *self._context]
        )
        return grown


def _repeats(draft: Tokens) -> list[int]:
    """The tokens that would say three in a row for the second time."""
    if draft.count(draft[-1]) == 1:
        return []
    return [draft[i + 2] for i in range(len(draft) - 2) if draft[i : i + 2] == draft[-2:]]


def _stages(saved: SavedModel, device: str, exact: bool) -> Sequence[Runnable]:
    shape = saved.shape
    usual = replace(shape, vocabulary=0, voices=0) == EXPORTED
    if device == "cpu" and not exact and usual and max(shape.vocabulary, shape.voices) <= MOST_ROWS:
        return [Graph(name, saved.weights) for name in ("read", "begin", "step")]

    from desktop_chat.models.reply import stages
    from desktop_chat.models.reply.network import ReplyModel

    model = ReplyModel.of(saved).to(device)
    return [stages.Read(model), stages.Begin(model), stages.Step(model)]
