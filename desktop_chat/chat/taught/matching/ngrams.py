"""Likeness by character n-grams, for text that the encoder cannot read."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from desktop_chat.models.encoders import Vectors

_LONGEST = 5
_GRAM_BITS = 40
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Numbers = NDArray[np.int64]


class NgramIndex:
    """Each text is the set of its 2- to 5-grams, weighted by their rarity, at unit length."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._size = len(texts)
        self._rows, grams = _grams(texts)
        self._known, self._columns, counts = np.unique(
            grams, return_inverse=True, return_counts=True
        )
        self._rarity = 1 + np.log((1 + self._size) / (1 + counts))
        weights = self._rarity[self._columns]
        weights /= np.sqrt(np.bincount(self._rows, weights**2))[self._rows]
        self._weights = weights.astype(np.float32)
        self._starts = np.searchsorted(self._rows, np.arange(self._size + 1))
        self.gram_count = len(self._known)

    def grams_of(self, row: int) -> tuple[Numbers, Vectors]:
        """The columns and weights of an indexed text's grams."""
        span = slice(self._starts[row], self._starts[row + 1])
        return self._columns[span], self._weights[span]

    def weigh(self, text: str) -> tuple[Numbers, Vectors]:
        """The columns and weights of a new text's grams, as far as they are known."""
        _, grams = _grams([text])
        columns = np.searchsorted(self._known, grams).clip(max=self.gram_count - 1)
        columns = columns[self._known[columns] == grams]
        weights = self._rarity[columns]
        # Grams that no text has still lengthen the query: it says something else as well.
        unseen = (len(grams) - len(columns)) * self._rarity.max() ** 2
        return columns, (weights / np.sqrt(weights @ weights + unseen)).astype(np.float32)

    def cosines(self, text: str) -> Vectors:
        """(texts,): the cosine with each."""
        columns, weights = self.weigh(text)
        query = np.zeros(self.gram_count, dtype=np.float32)
        query[columns] = weights
        # Even an empty text has a gram, of its padding, so no span is empty.
        return np.add.reduceat(query[self._columns] * self._weights, self._starts[:-1])

    def likeness(self, rows: Numbers) -> Vectors:
        """(rows, rows): the cosines among those texts."""
        columns, weights = zip(*map(self.grams_of, rows), strict=True)
        used, places = np.unique(np.concatenate(columns), return_inverse=True)
        dense = np.zeros((len(rows), len(used)), dtype=np.float32)
        owners = np.repeat(np.arange(len(rows)), list(map(len, columns)))
        dense[owners, places] = np.concatenate(weights)
        return dense @ dense.T


def _grams(texts: Sequence[str]) -> tuple[Numbers, Numbers]:
    """Each text's distinct n-grams as (text number, hash) columns, in order of text."""
    padded = [f" {text} " for text in texts]
    letters = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32).astype(np.uint64)
    rows = np.repeat(np.arange(len(texts), dtype=np.uint64), [len(text) for text in padded])
    hashes = letters * _MIXER
    found = []
    for extra in range(1, _LONGEST):
        hashes = (hashes[:-1] ^ letters[extra:]) * _MIXER
        inside = rows[:-extra] == rows[extra:]
        found.append((rows[extra:] << _GRAM_BITS | hashes >> (64 - _GRAM_BITS))[inside])
    pairs = np.sort(np.concatenate(found)).astype(np.int64)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return pairs >> _GRAM_BITS, pairs & (2**_GRAM_BITS - 1)
