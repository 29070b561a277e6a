"""The judge: whether each sentence of a sampled reply makes sense, and whether it is specific.

The ranker learns from human replies, which are all well formed, so it cannot tell a sound sample
from a garbled one on the same subject. The judge learns that from labelled samples, and weighs the
ranker, the likelihood and the mutual information (Li et al. 2016) as it does so.
"""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from desktop_chat.models.encoder import WIDTH, shared_encoder
from desktop_chat.models.ranker import load_shipped, shared_ranker

_SIGNS, _HIDDEN = 12, 64
_LONG_WORD = re.compile(r"[\w']{4,}")


class Sentence(NamedTuple):
    text: str
    log_likelihoods: list[float]
    """Of each token, in the conversation."""
    blind_log_likelihood: float
    """Of them all, with no conversation."""


class Evidence(NamedTuple):
    """A row for each sentence."""

    signs: Tensor
    sentences: Tensor
    messages: Tensor


def gather_evidence(
    turns: Sequence[str], facts: Sequence[str], replies: Sequence[Sequence[Sentence]]
) -> Evidence:
    texts = [sentence.text for reply in replies for sentence in reply]
    vectors = torch.from_numpy(shared_encoder().encode([turns[-1], *texts]))
    ranks = shared_ranker().score(turns, facts, texts).clone()
    told = set(_LONG_WORD.findall(turns[-1].lower()))
    rows = [row for reply in replies for row in _plain_signs(reply, told)]
    fits = torch.stack([ranks / 4 - 1, 3 * vectors[1:] @ vectors[0] - 1], 1)
    signs = torch.cat([fits, torch.tensor(rows)], 1)
    return Evidence(signs, vectors[1:], vectors[0].expand(len(texts), -1))


def _plain_signs(reply: Sequence[Sentence], told: set[str]) -> list[list[float]]:
    """Each is scaled to lie mostly between -1 and 1."""
    rows: list[list[float]] = []
    earlier: set[str] = set()
    for text, likelihoods, blind in reply:
        words, total = _LONG_WORD.findall(text.lower()), sum(likelihoods)
        rows.append(
            [
                total / 6 + 1,
                total / len(likelihoods) + 1,
                min(likelihoods) / 2 + 1,
                (total - blind) / 10 - 1,
                len(likelihoods) / 6 - 1,
                len(words) - len(set(words)),
                len(earlier.intersection(words)),
                len(told.intersection(words)) / 2,
                float("?" in text),
                float(not rows),
            ]
        )
        earlier.update(words)
    return rows


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.from_signs = nn.Sequential(nn.Linear(_SIGNS, 16), nn.Tanh(), nn.Linear(16, 2))
        self.dropout = nn.Dropout(0.2)
        self.sentence, self.message, self.both = (nn.Linear(WIDTH, _HIDDEN) for _ in range(3))
        self.from_meaning = nn.Linear(2 * _HIDDEN, 2)

    def forward(self, evidence: Evidence) -> Tensor:
        """(sentences, 2): the log chance that each makes sense, and that it is not specific.

        Summed over a reply, they are the same two chances for the whole of it.
        """
        sentences, messages = 10 * evidence.sentences, 10 * evidence.messages
        said, told = self.sentence(self.dropout(sentences)), self.message(self.dropout(messages))
        mixed = (said + told + self.both(sentences * messages)).relu()
        logits = self.from_signs(evidence.signs)
        logits = logits + self.from_meaning(torch.cat([mixed, said * told], 1)) / 2
        return nn.functional.logsigmoid(logits + 0.7)


@functools.cache
def shared_judge() -> Judge:
    return load_shipped(Judge(), "judge.safetensors")
