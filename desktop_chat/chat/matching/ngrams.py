"""Likeness by character n-grams, for text that the encoder cannot read."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from desktop_chat.models.encoder import Vectors

_LONGEST = 4
_GRAM_BITS = 40
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Numbers = NDArray[np.int64]


class NgramIndex:
    """Each text is the set of its 2- to 4-grams, weighted by their rarity, at unit length."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._size = len(texts)
        self._rows, grams = _grams(texts)
        self._known, self._columns, counts = np.unique(
            grams, return_inverse=True, return_counts=True
        )
        self._rarity = 1 + np.log((1 + self._size) / (1 + counts))
        weights = self._rarity[self._columns]
        self._weights = weights / np.sqrt(np.bincount(self._rows, weights**2))[self._rows]

    def cosines(self, text: str) -> Vectors:
        """(texts,): the cosine with each."""
        _, grams = _grams([text])
        columns = np.searchsorted(self._known, grams).clip(max=len(self._known) - 1)
        columns = columns[self._known[columns] == grams]
        query = np.zeros(len(self._known))
        query[columns] = self._rarity[columns]
        # Grams that no text has still lengthen the query: it says something else as well.
        unseen = (len(grams) - len(columns)) * self._rarity.max() ** 2
        query /= np.sqrt(query @ query + unseen)
        products = query[self._columns] * self._weights
        return np.bincount(self._rows, products, self._size).astype(np.float32)

    def likeness(self, rows: Numbers) -> Vectors:
        """(rows, rows): the cosines among those texts."""
        spans = [np.arange(*np.searchsorted(self._rows, [row, row + 1])) for row in rows]
        entries = np.concatenate(spans)
        used, columns = np.unique(self._columns[entries], return_inverse=True)
        dense = np.zeros((len(rows), len(used)), dtype=np.float32)
        places = np.repeat(np.arange(len(rows)), [len(span) for span in spans])
        dense[places, columns] = self._weights[entries]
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
