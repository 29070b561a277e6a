"""Asking the ranker and the judge about replies. See `ranker.py` and `judge.py`."""

import functools
import re
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.models.encoders import WIDTH, Vectors, shared_encoder, sigmoid
from desktop_chat.models.graphs import Graph

TURNS, FACTS = 8, 5
SIGNS = 26
BUCKETS, PHRASES = 2**14, 48

_WORD = re.compile(r"[\w']+|[?!.]")


class Evidence(NamedTuple):
    """What the judge sees, with a row for each reply."""

    signs: Vectors
    """(replies, SIGNS)"""
    replies: Vectors
    """The listener's vector of each."""
    messages: Vectors
    """Its vector of the conversation."""
    phrases: NDArray[np.int64]


def rank(turns: Sequence[str], facts: Sequence[str], replies: Sequence[str]) -> Vectors:
    """(replies,), as logits. `turns` is oldest first."""
    encode = shared_encoder().encode
    context = np.zeros((1, TURNS + FACTS, WIDTH), np.float32)
    for start, texts in ((0, turns[::-1][:TURNS]), (TURNS, facts[:FACTS])):
        context[0, start : start + len(texts)] = encode(texts)
    return _shipped("ranker").run([context, encode(replies)])[0][0]


def judge(evidence: Evidence) -> Vectors:
    """(replies, 2): the chance that each makes sense and, if it does, that it is specific."""
    return sigmoid(_shipped("judge").run(evidence)[0])


def phrases(replies: Sequence[str]) -> NDArray[np.int64]:
    """(replies, PHRASES): each word's and pair of words' bucket, then zeros."""
    table = np.zeros((len(replies), PHRASES), np.int64)
    for row, reply in zip(table, replies, strict=True):
        words = _WORD.findall(reply.lower())
        found = [*words, *map(" ".join, pairwise(["", *words]))][:PHRASES]
        row[: len(found)] = [1 + zlib.crc32(each.encode()) % (BUCKETS - 1) for each in found]
    return table


@functools.cache
def _shipped(name: str) -> Graph:
    path = paths.resource("reply_model", f"{name}.safetensors")
    try:
        return Graph(name, load_file(path))
    except (OSError, SafetensorError, ValueError) as error:
        raise UserError(f"{path} is damaged or missing. Install the app again.") from error
