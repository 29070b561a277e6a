"""How much a message sounds like ordinary talk, which mostly should not match."""

import functools

import numpy as np
from safetensors.numpy import load_file

from desktop_chat.core import paths
from desktop_chat.models.encoders import Vectors

CENTRES_FILE = paths.resource("matching", "everyday_talk.safetensors")
_NEAREST = 10


def ordinariness(vector: Vectors) -> float:
    """The message's mean cosine with the turns in the nearest clusters of everyday talk."""
    return float(np.partition(_centres() @ vector, -_NEAREST)[-_NEAREST:].mean())


@functools.cache
def _centres() -> Vectors:
    stored = load_file(CENTRES_FILE)
    return stored["centres"] * stored["scale"]
