"""Telling what a persona was taught from ordinary talk, which mostly should not match."""

import functools

import numpy as np
from safetensors.numpy import load_file

from desktop_chat.core import paths
from desktop_chat.models.encoder import Vectors

MOMENTS_FILE = paths.resource("matching", "everyday_talk.safetensors")
_RIDGE = 3e-4


def moments(vectors: Vectors) -> Vectors:
    """The mean outer product of the vectors, each with a 1 appended."""
    extended = np.pad(vectors, ((0, 0), (0, 1)), constant_values=1)
    return extended.T @ extended / len(vectors)


class TaughtOrNot:
    """A ridge regression that gives about 1 for taught prompts and 0 for everyday talk."""

    def __init__(self, taught: Vectors) -> None:
        own = moments(taught)
        self._weights = np.linalg.solve(own + _everyday() + _RIDGE * np.eye(len(own)), own[-1])

    def score(self, vector: Vectors) -> float:
        return float(vector @ self._weights[:-1] + self._weights[-1])


@functools.cache
def _everyday() -> Vectors:
    return load_file(MOMENTS_FILE)["moments"].astype(np.float32)
