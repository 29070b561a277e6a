"""Asking the screen, the ranker and the judge about replies. See `judge.py` and `ranker.py`."""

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
from desktop_chat.models.encoders.minilm import WIDTH, Vectors, shared_encoder
from desktop_chat.models.graphs import Graph

TURNS, FACTS = 8, 5
PLAIN_SIGNS = 9
SIGNS = 2 + PLAIN_SIGNS
BUCKETS, PHRASES = 2**14, 48

_WORD = re.compile(r"[\w']+|[?!.]")
_LONG_WORD = re.compile(r"[\w']{4,}")


class Sentence(NamedTuple):
    text: str
    log_likelihoods: list[float]
    """Of each token."""


Draft = Sequence[Sentence]
"""Its sentences keep the space that comes before them."""


class Glance(NamedTuple):
    """What the screen sees, with a row for each sentence."""

    signs: Vectors
    phrases: NDArray[np.int64]
    """(sentences, PHRASES): each word's and pair of words' bucket, then zeros."""


class Evidence(NamedTuple):
    """What the judge sees, with a row for each sentence."""

    signs: Vectors
    sentences: Vectors
    messages: Vectors


def rank(turns: Sequence[str], facts: Sequence[str], replies: Sequence[str]) -> Vectors:
    """(replies,), as logits. `turns` is oldest first."""
    encode = shared_encoder().encode
    context = np.zeros((1, TURNS + FACTS, WIDTH), np.float32)
    for start, texts in ((0, turns[::-1][:TURNS]), (TURNS, facts[:FACTS])):
        context[0, start : start + len(texts)] = encode(texts)
    return _shipped("ranker").run([context, encode(replies)])[0][0]


def screen(message: str, replies: Sequence[Draft]) -> Vectors:
    """A guess at what `judge` would say, in a small part of its time."""
    return _by_reply(_shipped("screen").run(glance(message, replies))[0], replies)


def judge(turns: Sequence[str], facts: Sequence[str], replies: Sequence[Draft]) -> Vectors:
    """(replies, 2): the log chance that each makes sense, and that it is not specific."""
    return _by_reply(_shipped("judge").run(gather_evidence(turns, facts, replies))[0], replies)


def _by_reply(verdicts: Vectors, replies: Sequence[Draft]) -> Vectors:
    return np.add.reduceat(verdicts, np.cumsum([0, *map(len, replies[:-1])]))


def glance(message: str, replies: Sequence[Draft]) -> Glance:
    told = set(_LONG_WORD.findall(message.lower()))
    signs = np.array([row for reply in replies for row in _plain_signs(reply, told)], np.float32)
    phrases = np.zeros((len(signs), PHRASES), np.int64)
    for row, sentence in zip(phrases, (each for reply in replies for each in reply), strict=True):
        words = _WORD.findall(sentence.text.lower())
        found = [*words, *map(" ".join, pairwise(["", *words]))][:PHRASES]
        row[: len(found)] = [1 + zlib.crc32(each.encode()) % (BUCKETS - 1) for each in found]
    return Glance(signs, phrases)


def gather_evidence(
    turns: Sequence[str], facts: Sequence[str], replies: Sequence[Draft]
) -> Evidence:
    texts = [sentence.text for reply in replies for sentence in reply]
    # One batch for all that is new, what the ranker needs too, is quicker than one for each.
    vectors = shared_encoder().encode([*texts, *facts[:FACTS], *turns[-TURNS:]])
    sentences, message = vectors[: len(texts)], vectors[-1]
    fits = rank(turns, facts, texts) / 4 - 1, 3 * sentences @ message - 1
    signs = np.column_stack([*fits, glance(turns[-1], replies).signs])
    return Evidence(signs, sentences, np.tile(message, (len(texts), 1)))


def _plain_signs(reply: Draft, told: set[str]) -> list[list[float]]:
    """Each is scaled to lie mostly between -1 and 1."""
    rows: list[list[float]] = []
    earlier: set[str] = set()
    for text, likelihoods in reply:
        words, total = _LONG_WORD.findall(text.lower()), sum(likelihoods)
        rows.append(
            [
                total / 6 + 1,
                total / len(likelihoods) + 1,
                min(likelihoods) / 2 + 1,
                len(likelihoods) / 6 - 1,
                len(words) - len(set(words)),
                len(earlier.intersection(words)),
                len(told.intersection(words)) / 2,
                float("?" in text),
                float(not rows),
            ]
        )
        earlier.update(words)
    return rows


@functools.cache
def _shipped(name: str) -> Graph:
    path = paths.resource("reply_model", f"{name}.safetensors")
    try:
        return Graph(name, load_file(path))
    except (OSError, SafetensorError, ValueError) as error:
        raise UserError(f"{path} is damaged or missing. Install the app again.") from error
