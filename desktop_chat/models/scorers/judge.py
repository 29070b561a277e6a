"""The judge: whether each sentence of a sampled reply makes sense, and whether it is specific.

The ranker learns from human replies, which are all well formed, so it cannot tell a sound sample
from a garbled one on the same subject. The judge learns that from labelled samples, and weighs the
ranker and the likelihood as it does so.
"""

import torch
from torch import Tensor, nn

from desktop_chat.models.encoders.minilm import WIDTH
from desktop_chat.models.scorers.scores import BUCKETS, PLAIN_SIGNS, SIGNS

_HIDDEN = 64


def _weighing(signs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(signs, 16), nn.Tanh(), nn.Linear(16, 2))


class Screen(nn.Module):
    """Gives the judge's two verdicts from the words alone, so it needs no sentence vectors."""

    def __init__(self) -> None:
        super().__init__()
        self.from_signs = _weighing(PLAIN_SIGNS)
        self.from_phrases = nn.Embedding(BUCKETS, 2, padding_idx=0)
        nn.init.zeros_(self.from_phrases.weight)

    def forward(self, signs: Tensor, phrases: Tensor) -> Tensor:
        logits = self.from_signs(signs) + 3 * self.from_phrases(phrases).sum(1)
        return nn.functional.logsigmoid(logits + 0.7)


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.from_signs = _weighing(SIGNS)
        self.dropout = nn.Dropout(0.2)
        self.sentence, self.message, self.both = (nn.Linear(WIDTH, _HIDDEN) for _ in range(3))
        self.from_meaning = nn.Linear(2 * _HIDDEN, 2)

    def forward(self, signs: Tensor, sentences: Tensor, messages: Tensor) -> Tensor:
        """(sentences, 2): the log chance that each makes sense, and that it is not specific.

        Summed over a reply, they are the same two chances for the whole of it.
        """
        sentences, messages = 10 * sentences, 10 * messages
        said, told = self.sentence(self.dropout(sentences)), self.message(self.dropout(messages))
        mixed = (said + told + self.both(sentences * messages)).relu()
        logits = self.from_signs(signs)
        logits = logits + self.from_meaning(torch.cat([mixed, said * told], 1)) / 2
        return nn.functional.logsigmoid(logits + 0.7)
