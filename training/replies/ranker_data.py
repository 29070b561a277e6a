"""The ranker's examples: rows of indexes into one table of sentence vectors."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from desktop_chat.models.encoders.minilm import WIDTH, shared_encoder
from desktop_chat.models.scorers.scores import FACTS, TURNS
from training.corpora.records import Chat
from training.data import RUNS


def cached_vectors(texts: Sequence[str]) -> Tensor:
    """(texts, WIDTH) at half precision. Encoding is the slow part, so it is kept under runs/."""
    name = hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
    path = RUNS / "vectors" / f"{name}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, shared_encoder().encode_many(texts).astype(np.float16))
    return torch.from_numpy(np.load(path))


@dataclass
class Examples:
    chats: list[Chat]
    places: list[tuple[int, int]]
    """Each example's chat and turn."""
    vectors: Tensor
    """(texts + 1, WIDTH). Row 0 is zeros, and stands for a missing text."""
    contexts: Tensor
    """(examples, TURNS + FACTS) rows of `vectors`."""
    replies: Tensor
    """(examples,) rows of `vectors`."""

    def context_vectors(self, chosen: Tensor) -> Tensor:
        return self.vectors[self.contexts[chosen]].float()

    def reply_vectors(self, chosen: Tensor) -> Tensor:
        return self.vectors[self.replies[chosen]].float()


def examples_of(chats: list[Chat]) -> Examples:
    texts = list(dict.fromkeys(t for c in chats for t in (*c.turns, *c.facts[0], *c.facts[1])))
    row = {text: index for index, text in enumerate(texts, 1)}

    def rows(some: Sequence[str], count: int) -> list[int]:
        return ([row[text] for text in some] + [0] * count)[:count]

    places = [(n, turn) for n, chat in enumerate(chats) for turn in range(1, len(chat.turns))]
    contexts = [
        rows(chats[n].turns[:turn][::-1], TURNS) + rows(chats[n].facts[turn % 2], FACTS)
        for n, turn in places
    ]
    return Examples(
        chats,
        places,
        torch.cat([torch.zeros(1, WIDTH, dtype=torch.half), cached_vectors(texts)]),
        torch.tensor(contexts),
        torch.tensor([row[chats[n].turns[turn]] for n, turn in places]),
    )
