"""A six-layer BERT with frozen word vectors, a head for the whole input and one for each token."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from desktop_chat.models.encoders.fine_tuned import MAX_TOKENS, TYPES, Tokens, padded, word_vectors
from desktop_chat.models.encoders.minilm import WIDTH

LAYERS, HEADS, VOCABULARY = 6, 12, 30522
EPSILON = 1e-12
_DROPOUT = 0.1


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project, self.attended = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = (nn.LayerNorm(WIDTH, EPSILON) for _ in range(2))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        parts = self.project(states).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        queries, keys, values = parts
        # On texts this short, torch's fused attention is ten times slower to learn with on a CPU.
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.mT
        read = scores.masked_fill(~mask[:, None, None], -1e4).softmax(-1) @ values
        read = self.attended(read.transpose(1, 2).flatten(2))
        states = self.first_norm(states + read)
        thought = self.narrow(nn.functional.gelu(self.widen(states)))
        return self.second_norm(states + thought)


class Network(nn.Module):
    words: Tensor

    def __init__(self, text_outputs: int = 1, token_outputs: int = 1) -> None:
        super().__init__()
        vectors = torch.from_numpy(word_vectors(np.arange(VOCABULARY, dtype=np.int32)))
        self.register_buffer("words", vectors, persistent=False)
        self.places, self.types = nn.Embedding(MAX_TOKENS, WIDTH), nn.Embedding(TYPES, WIDTH)
        self.norm, self.dropout = nn.LayerNorm(WIDTH, EPSILON), nn.Dropout(_DROPOUT)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.text_head = nn.Linear(WIDTH, text_outputs)
        self.token_head = nn.Linear(WIDTH, token_outputs)

    def forward(self, batch: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        """Logits (texts, text outputs) from the mean state, and (texts, tokens, token outputs)."""
        ids, types, mask = (torch.from_numpy(each).to(self.words.device) for each in padded(batch))
        states = self.words[ids] + self.types(types) + self.places.weight[: ids.shape[1]]
        states = self.dropout(self.norm(states))
        for layer in self.layers:
            states = layer(states, mask.bool())
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.text_head(self.dropout(mean)).float(), self.token_head(states).float()
