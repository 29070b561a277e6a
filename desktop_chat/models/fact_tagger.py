"""The fact tagger: a two-layer BiLSTM over the sentence encoder's word states, run in numpy.

For each word it scores whether a clause starts there and of what kind, whether a span starts or
goes on, the span's relation and mode, whether it is what a question asks for, and which other
word it is about.
"""

import functools
import json
from collections.abc import Sequence

import numpy as np
from safetensors import safe_open

from desktop_chat.core import paths
from desktop_chat.models.encoders.minilm import Vectors, shared_encoder

WEIGHTS = paths.resource("fact_tagger", "weights.safetensors")
LAYERS = 2
SHAPES = 5
REACH = 12
"""Distances to a subject are told apart up to this many words."""
_BATCH = 24


def word_states(sentences: Sequence[Sequence[str]]) -> list[Vectors]:
    """For each sentence (words, WIDTH + SHAPES): a word's mean token state, and how it is typed."""
    encoder = shared_encoder()
    encodings = encoder.tokenizer.encode_batch([list(s) for s in sentences], is_pretokenized=True)
    order = sorted(range(len(sentences)), key=lambda index: len(encodings[index].ids))
    found: dict[int, Vectors] = {}
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        states = encoder.token_states([encodings[index].ids for index in batch])
        for index, tokens in zip(batch, states, strict=True):
            words = sentences[index]
            owners = np.array([-1 if w is None else w for w in encodings[index].word_ids])
            pieces = (owners == np.arange(len(words))[:, None]).astype(np.float32)
            counts = pieces.sum(axis=1, keepdims=True)
            shapes = [
                (w[0].isupper(), w[0].isdigit(), not w[-1].isalnum(), at == 0)
                for at, w in enumerate(words)
            ]
            means = pieces @ tokens[: len(owners)] / np.maximum(counts, 1)
            found[index] = np.hstack([means, shapes, counts > 1], dtype=np.float32)
    return [found[index] for index in range(len(sentences))]


class FactTagger:
    def __init__(self) -> None:
        with safe_open(WEIGHTS, "numpy") as file:
            self._weights = {n: file.get_tensor(n).astype(np.float32) for n in file.keys()}  # noqa: SIM118
            about = file.metadata()
        self.labels: dict[str, list[str]] = json.loads(about["labels"])
        self._ids = {word: id_ for id_, word in enumerate(json.loads(about["vocabulary"]))}
        # Both directions of a layer side by side: (2, inputs, 4 * hidden).
        self._layers = [
            [
                np.ascontiguousarray(
                    [self._weights[f"lstm.{part}_l{layer}{way}"].T for way in ("", "_reverse")]
                )
                for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            ]
            for layer in range(LAYERS)
        ]

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[dict[str, Vectors]]:
        """For each sentence, (words, labels) probabilities by head.

        `subject` holds scores, (words, 1 + words), where column 0 is "left unsaid".
        """
        states = word_states(sentences)
        by_length: dict[int, list[int]] = {}
        for index, words in enumerate(sentences):
            by_length.setdefault(len(words), []).append(index)
        found = {}
        for batch in by_length.values():
            ids = np.array([[self._ids.get(w.lower(), 0) for w in sentences[i]] for i in batch])
            heads = self.forward(np.stack([states[index] for index in batch]), ids)
            for row, index in enumerate(batch):
                found[index] = {name: scores[row] for name, scores in heads.items()}
        return [found[index] for index in range(len(sentences))]

    def forward(self, states: Vectors, ids: np.ndarray) -> dict[str, Vectors]:
        """`states` is (batch, words, features) and `ids` (batch, words), with no padding."""
        inputs = np.concatenate([states, self._weights["embedding.weight"][ids]], axis=-1)
        hidden = np.maximum(self._linear("projection", inputs), 0)
        for layer in self._layers:
            hidden = _bidirectional_lstm(hidden, *layer)
        heads = {name: _softmax(self._linear(f"heads.{name}", hidden)) for name in self.labels}
        places = np.arange(ids.shape[1])
        distances = np.clip(places - places[:, None], -REACH, REACH) + REACH
        pairs = self._linear("query", hidden) @ self._linear("key", hidden).transpose(0, 2, 1)
        pairs += self._linear("distance", hidden)[:, places[:, None], distances]
        return heads | {"subject": np.concatenate([self._linear("unsaid", hidden), pairs], axis=-1)}

    def _linear(self, name: str, inputs: Vectors) -> Vectors:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]


def _bidirectional_lstm(
    inputs: Vectors, from_input: Vectors, from_state: Vectors, *biases: Vectors
) -> Vectors:
    """(batch, words, inputs) to (batch, words, 2 * hidden), with torch's gate order."""
    batch, length, _ = inputs.shape
    size = from_state.shape[1]
    both = np.stack([inputs, inputs[:, ::-1]]).reshape(2, batch * length, -1)
    gates = (both @ from_input + (biases[0] + biases[1])[:, None]).reshape(2, batch, length, -1)
    state = cell = np.zeros((2, batch, size), dtype=np.float32)
    outputs = np.empty((2, batch, length, size), dtype=np.float32)
    for at in range(length):
        step = gates[:, :, at] + state @ from_state
        sigmoid = 0.5 + 0.5 * np.tanh(0.5 * step)
        fresh = sigmoid[..., :size] * np.tanh(step[..., 2 * size : 3 * size])
        cell = sigmoid[..., size : 2 * size] * cell + fresh
        outputs[:, :, at] = state = sigmoid[..., 3 * size :] * np.tanh(cell)
    return np.concatenate([outputs[0], outputs[1, :, ::-1]], axis=-1)


def _softmax(scores: Vectors) -> Vectors:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


@functools.cache
def shared_tagger() -> FactTagger:
    return FactTagger()
