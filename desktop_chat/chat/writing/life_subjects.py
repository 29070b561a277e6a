"""Whether a sentence of a starter's life would answer a message, and which.

It may ask, or take something for granted: "how are your students?" is about its job.
"""

import functools
from collections.abc import Sequence, Set

import numpy as np
from safetensors.numpy import load_file

from desktop_chat.chat.writing.written import stems
from desktop_chat.core import paths
from desktop_chat.models.encoders import Vectors, shared_encoder
from desktop_chat.models.listener import listen
from desktop_chat.models.second_opinion import by_words

WEIGHTS_FILE = paths.resource("built_in", "life_subjects.safetensors")


def meaning(turns: Sequence[str], own_words: Set[str]) -> Vectors:
    """The sentence vector knows the subject, and the listener whose life it is.

    A message that has the life's own words mostly has its facts right.
    """
    echoes = len(stems(turns[-1]) & own_words) > np.arange(2)
    return np.concatenate([shared_encoder().encode(turns[-1:])[0], listen(turns).steering, echoes])


def calls_for_a_fact(turns: Sequence[str], own_words: Set[str]) -> bool:
    """Not if it has the facts right and asks for more."""
    weights = _weights()
    odds = meaning(turns, own_words) @ weights["meaning"] + by_words(weights, turns[-1:])
    return bool(odds + weights["bias"] > 0)


def most_to_the_point(message: str, known: Sequence[str]) -> str:
    """Of some sentences about a life, the one that answers the message or sets it right."""
    encode = shared_encoder().encode
    (asked,) = encode([message])
    return known[int((encode(known) @ (asked + asked @ _weights()["turn"])).argmax())]


@functools.cache
def _weights() -> dict[str, Vectors]:
    return {name: each.astype(np.float32) for name, each in load_file(WEIGHTS_FILE).items()}
