"""Which character n-grams mark each of the lessons that have many wordings.

Such a lesson is often a topic, whose wordings share only a word stem here and there. The nearest
wordings then mislead, and a classifier that has seen them all does better.
"""

import numpy as np

from desktop_chat.chat.taught.matching.ngrams import NgramIndex, Numbers
from desktop_chat.models.encoders import Vectors

_EPOCHS = 4
_SOFTNESS = 0.5
_FEWEST_WORDINGS = 8
_MAX_LESSONS = 128
_MAX_WORDINGS = 6000


def broad_lessons(lessons: Numbers) -> Numbers:
    """The lessons that are worth a classifier, given each wording's lesson."""
    sizes = np.bincount(lessons)
    largest = np.argsort(-sizes, kind="stable")[:_MAX_LESSONS]
    return largest[sizes[largest] >= _FEWEST_WORDINGS]


class NgramClassifier:
    """One linear SVM for each broad lesson, by dual coordinate descent (Hsieh et al. 2008)."""

    def __init__(self, index: NgramIndex, lessons: Numbers) -> None:
        self._index = index
        self._broad = broad_lessons(lessons)
        self._lesson_count = lessons.max() + 1
        rng = np.random.default_rng(0)
        rows = rng.permutation(np.flatnonzero(np.isin(lessons, self._broad)))[:_MAX_WORDINGS]
        texts = [index.grams_of(row) for row in rows]
        # Only the grams of these wordings get a row of weights; all others share row 0, of zeros.
        used = np.unique(np.concatenate([columns for columns, _ in texts]))
        self._places = np.zeros(index.gram_count, dtype=np.int64)
        self._places[used] = 1 + np.arange(len(used))
        self._weights = np.zeros((1 + len(used), len(self._broad)), dtype=np.float32)

        signs = np.where(lessons[rows, None] == self._broad, 1, -1).astype(np.float32)
        duals = np.zeros_like(signs)
        for turn in np.concatenate([rng.permutation(len(rows)) for _ in range(_EPOCHS)]):
            columns, values = texts[turn]
            places = self._places[columns]
            weights = self._weights[places]
            # The bias is fixed at -1: a text with no telling gram belongs to no lesson.
            slack = 1 - signs[turn] * (values @ weights - 1) - _SOFTNESS * duals[turn]
            step = np.maximum(-duals[turn], slack / (1 + _SOFTNESS))
            duals[turn] += step
            self._weights[places] = weights + values[:, None] * (step * signs[turn])

    def scores(self, text: str) -> Vectors:
        """(lessons,): higher for the likelier, and minus infinity for those that are not broad."""
        columns, values = self._index.weigh(text)
        scores = np.full(self._lesson_count, -np.inf, dtype=np.float32)
        scores[self._broad] = values @ self._weights[self._places[columns]]
        return scores
