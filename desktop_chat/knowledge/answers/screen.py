"""A first, quick guess at whom a message asks, from its runs of words."""

import functools
import re
import zlib

import numpy as np
from safetensors.numpy import load_file

from desktop_chat.core import paths
from desktop_chat.knowledge.recall import common_words
from desktop_chat.models.encoders import Vectors

WEIGHTS_FILE = paths.resource("encoders", "reader_screen.safetensors")
BUCKETS = 2**16

_WORD = re.compile(r"\w+|\?")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")


def screen(text: str) -> Vectors:
    """Logits, in the order of `reader.Asks`."""
    logits: Vectors = _weights()[buckets(text)].sum(0, dtype=np.float32)
    return logits


def buckets(text: str) -> list[int]:
    """The last sentence's runs of up to three words, as typed and with its subject blanked out."""
    *earlier, last = _SENTENCE_BREAK.split(re.sub("['’]", "", text.lower()).strip())
    words = _WORD.findall(last)
    frame = [word if word in common_words() or word == "?" else "_" for word in words]
    runs = {f"~{word}" for word in _WORD.findall(" ".join(earlier))}
    for row in (["^", *words, "$"], ["^", *frame, "$"]):
        runs |= {" ".join(row[at : at + size]) for size in (1, 2, 3) for at in range(len(row))}
    runs |= {f"^^ {' '.join(frame[:size])}" for size in (3, 4, 5)}
    return sorted({zlib.crc32(run.encode(errors="replace")) % BUCKETS for run in runs})


@functools.cache
def _weights() -> Vectors:
    return load_file(WEIGHTS_FILE)["weights"]
