"""A check on the danger detector's tuned encoder, which finds anything unfamiliar ominous.

A small network on the frozen sentence vector and a linear model on words each vote on every
danger. They err elsewhere than the encoder does, and seldom for the same danger.
"""

import functools
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from safetensors.numpy import load_file

from desktop_chat.core import paths
from desktop_chat.models.encoders import Vectors, shared_encoder

WEIGHTS_FILE = paths.resource("encoders", "danger-opinion.safetensors")
BUCKETS = 2**15
_STEM_LETTERS, _CLAUSE_WORDS = 4, 4


def reconsider(odds: Vectors, context: str, text: str) -> Vectors:
    """The log odds of each danger, given the encoder's. The worst reading counts."""
    # A sad turn before it must not make a sentence dangerous that does not answer it.
    is_answer = "?" in context.rpartition(" | ")[2] or len(text.split()) <= _CLAUSE_WORDS
    weights, texts = _weights(), readings(context if is_answer else "", text)
    votes = by_meaning(weights, shared_encoder().encode(texts)) + by_words(weights, texts)
    combined: Vectors = weights["trust"] * odds + votes.max(0) + weights["bias"]
    return combined


def readings(context: str, text: str) -> list[str]:
    """The whole exchange first, then the message alone, then its clauses.

    A bare "yes" may be grave only after its question, and a plain statement is easily lost in the
    talk around it.
    """
    clauses = (one for one in re.split(r"[,.;!?]\s", text) if len(one.split()) >= _CLAUSE_WORDS)
    return list(dict.fromkeys([f"{context} | {text}" if context else text, text, *clauses]))


def by_meaning(weights: Mapping[str, Vectors], vectors: Vectors) -> Vectors:
    return np.maximum(vectors @ weights["hidden"] + weights["hidden_bias"], 0) @ weights["output"]


def by_words(weights: Mapping[str, Vectors], texts: Sequence[str]) -> Vectors:
    found = map(buckets, texts)
    return np.array([weights["words"][one].sum(0) / max(len(one), 1) ** 0.5 for one in found])


def buckets(text: str) -> list[int]:
    """Of its words, their beginnings and their pairs."""
    words = re.findall(r"\w+", re.sub("['’]", "", text.casefold()))
    runs = {" ".join(words[at : at + size]) for size in (1, 2) for at in range(len(words))}
    runs.update(f"{word[:_STEM_LETTERS]}~" for word in words)
    return hashed(runs)


def hashed(runs: Iterable[str]) -> list[int]:
    return sorted({zlib.crc32(run.encode(errors="replace")) % BUCKETS for run in runs})


@functools.cache
def _weights() -> dict[str, Vectors]:
    return {name: each.astype(np.float32) for name, each in load_file(WEIGHTS_FILE).items()}
