"""How like the present conversation is to the one that each written reply was written for.

The listener says which replies could follow. This says which were written for the same situation,
which is the best single sign that a specific reply will fit.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from desktop_chat.core import paths
from desktop_chat.core.text import last_words
from desktop_chat.models.encoders import Vectors, shared_encoder
from desktop_chat.models.listener import unit

SCENES_FILE = paths.resource("written", "scenes.safetensors")
_WORDS = (20, 15, 40)
"""Kept from the end of each of the last three turns."""


def scene_of(turns: Sequence[str]) -> str:
    ends = zip(turns[::-1], _WORDS[::-1], strict=False)
    return " ".join([last_words(turn, count) for turn, count in ends][::-1])


def like_scene(turns: Sequence[str]) -> Vectors:
    """A cosine for every written reply."""
    cosines: Vectors = _stored()["scenes"] @ _query(scene_of(turns), "scenes")
    return cosines


def like_message(message: str, rows: NDArray[np.intp]) -> Vectors:
    cosines: Vectors = _stored()["messages"][rows] @ _query(message, "messages")
    return cosines


def for_any_scene() -> NDArray[np.intp]:
    """The rows whose replies were written for their message alone."""
    return _stored()["any_scene"]


def _query(text: str, table: str) -> Vectors:
    """In the table's principal directions, and in the unit of its integers."""
    stored = _stored()
    vector = unit(shared_encoder().encode([text])[0] @ stored[f"{table}/directions"])
    scaled: Vectors = vector * stored[f"{table}/scale"]
    return scaled


@functools.cache
def _stored() -> dict[str, NDArray[Any]]:
    """Every scene is searched in each turn, which is quickest in floats."""
    stored = load_file(SCENES_FILE)
    return stored | {"scenes": stored["scenes"].astype(np.float32)}
