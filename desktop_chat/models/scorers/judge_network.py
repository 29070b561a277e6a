"""The judge: whether a reply makes sense, and whether it is specific.

The listener learns from replies that are all well formed and right somewhere, so it cannot tell a
sound candidate from a garbled one on the same subject. The judge learns that from labelled
candidates, and weighs the listener and the reply model's likelihood as it does so.
"""

import torch
from torch import Tensor, nn

from desktop_chat.models.listener import SPACE
from desktop_chat.models.scorers.scores import BUCKETS, SIGNS

_HIDDEN = 64


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.from_signs = nn.Sequential(nn.Linear(SIGNS, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, 2))
        self.from_phrases = nn.Embedding(BUCKETS, 2, padding_idx=0)
        nn.init.zeros_(self.from_phrases.weight)
        self.dropout = nn.Dropout(0.2)
        self.reply, self.message, self.both = (nn.Linear(SPACE, _HIDDEN) for _ in range(3))
        self.from_meaning = nn.Linear(2 * _HIDDEN, 2)

    def forward(self, signs: Tensor, replies: Tensor, messages: Tensor, phrases: Tensor) -> Tensor:
        """(replies, 2): the logits of making sense and, given that, of being specific."""
        replies, messages = 10 * replies, 10 * messages
        said, told = self.reply(self.dropout(replies)), self.message(self.dropout(messages))
        mixed = (said + told + self.both(replies * messages)).relu()
        meaning = self.from_meaning(torch.cat([mixed, said * told], 1)) / 2
        logits: Tensor = self.from_signs(signs) + meaning + self.from_phrases(phrases).sum(1)
        return logits
