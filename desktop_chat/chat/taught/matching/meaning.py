"""What a wording means, in more detail than one vector holds.

A sentence vector is the mean of the token vectors, and averaging blurs the one word that tells two
prompts apart. So a wording also keeps the main axes of its token vectors. Two wordings' likeness is
the sum of squared products of their axes, which approximates the sum over all pairs of their tokens
of the squared cosine: close pairs count for much, and the many loose pairs for little.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from desktop_chat.models.encoders import WIDTH, Vectors

AXES = 8
_BATCH_TOKENS = 512

Meanings = NDArray[np.int8]
"""(wordings, 1 + AXES, WIDTH): the sentence vector, then the axes. Zero if it was not encoded."""


class TokenEncoder(Protocol):
    tokenizer: Tokenizer

    def token_states(self, ids: Sequence[Sequence[int]]) -> Vectors: ...


def read_meanings(encoder: TokenEncoder, texts: Sequence[str]) -> Meanings:
    meanings = np.zeros((len(texts), 1 + AXES, WIDTH), dtype=np.int8)
    rows_by_length: dict[int, list[int]] = {}
    ids = [encoding.ids for encoding in encoder.tokenizer.encode_batch_fast(list(texts))]
    for row, tokens in enumerate(ids):
        if len(tokens) > 2:
            rows_by_length.setdefault(len(tokens), []).append(row)
    for length, rows in rows_by_length.items():
        size = _BATCH_TOKENS // length
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            states = encoder.token_states([ids[row] for row in batch])
            axes = _main_axes(unit(states[:, 1:-1]))
            meanings[batch, :1] = quantised(states.sum(axis=1, keepdims=True))
            meanings[batch, 1 : 1 + axes.shape[1]] = quantised(axes)
    return meanings


def from_bytes(stored: Sequence[bytes]) -> Meanings:
    """An empty row gives zeros."""
    blank = bytes((1 + AXES) * WIDTH)
    joined = bytearray().join(row or blank for row in stored)
    return np.frombuffer(joined, dtype=np.int8).reshape(-1, 1 + AXES, WIDTH)


def sentence_vectors(meanings: Meanings) -> Vectors:
    return unit(meanings[:, 0].astype(np.float32))


def likeness(meanings: Meanings) -> Vectors:
    """(wordings, wordings), from 0 to 1."""
    count = len(meanings)
    axes = scaled_axes(meanings).reshape(-1, WIDTH)
    products = np.square(axes @ axes.T)
    return products.reshape(count, AXES, -1).sum(axis=1).reshape(count, count, AXES).sum(axis=2)


def unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)


def _main_axes(tokens: Vectors) -> Vectors:
    """(texts, tokens, WIDTH) to (texts, up to AXES, WIDTH), each scaled by its singular value."""
    _, mixes = np.linalg.eigh(tokens @ tokens.transpose(0, 2, 1))
    return mixes[:, :, -AXES:].transpose(0, 2, 1) @ tokens


def quantised(rows: Vectors) -> NDArray[np.int8]:
    """Each text's scale is dropped, since every use normalises."""
    peaks = np.abs(rows).max(axis=tuple(range(1, rows.ndim)), keepdims=True)
    return np.rint(rows * 127 / peaks).astype(np.int8)


def scaled_axes(meanings: Meanings) -> Vectors:
    """(wordings, AXES, WIDTH), scaled so that each wording's likeness to itself is 1."""
    axes = meanings[:, 1:].astype(np.float32)
    lengths = np.square(axes @ axes.transpose(0, 2, 1)).sum(axis=(1, 2), keepdims=True) ** 0.25
    return axes / lengths.clip(min=1e-9)
