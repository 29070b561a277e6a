"""The listener's reading of each written reply, made in advance to save a quarter of a turn."""

import functools
import hashlib
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from desktop_chat.core import paths
from desktop_chat.models.encoders import Vectors
from desktop_chat.models.listener import read_replies

READINGS_FILE = paths.resource("written", "readings.safetensors")


def fingerprints(replies: Sequence[str]) -> NDArray[np.int64]:
    """A reply has the same one in any persona's case and punctuation."""
    plain = (" ".join(re.findall(r"\w+|\?", reply.lower())).encode() for reply in replies)
    digests = (hashlib.blake2b(words, digest_size=8).digest() for words in plain)
    return np.frombuffer(b"".join(digests), "<i8")


def readings(replies: Sequence[str]) -> tuple[Vectors, Vectors]:
    """As `read_replies` gives them, which reads only those that were not written in advance."""
    stored, wanted = _stored(), fingerprints(replies)
    rows = np.searchsorted(stored["fingerprints"], wanted) % len(stored["fingerprints"])
    vectors = stored["vectors"][rows] * stored["scale"]
    tones = stored["tones"][rows].astype(np.float32)
    if len(new := np.flatnonzero(stored["fingerprints"][rows] != wanted)):
        vectors[new], tones[new] = read_replies([replies[at] for at in new.tolist()])
    return vectors, tones


@functools.cache
def _stored() -> dict[str, np.ndarray]:
    return load_file(READINGS_FILE)
