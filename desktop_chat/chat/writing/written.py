"""Replies written in advance: those to like conversations, and those of a fitting kind."""

import functools
import lzma
import random
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file

from desktop_chat.core import paths
from desktop_chat.models.encoders.minilm import Vectors
from desktop_chat.models.encoders.tuned import softmax
from desktop_chat.models.listener import Heard

VOICES = ("mira", "theo", "juno")
"""The first is plain enough to serve any persona."""
TEXTS_FILE = paths.resource("written", "replies.tsv.xz")
KEYS_FILE = paths.resource("written", "keys.safetensors")

_SEARCHED = 150
_PRESENT_TURNS = 6
_STEM_LETTERS = 5
_SHARPNESS = 20
_QUESTION_CHANCE = 0.12
"""From which a question's kind is worth adding to a reaction."""


class _Index(NamedTuple):
    """A row for each reply."""

    lines: list[str]
    """The reply, a tab, and the stems that it presupposes."""
    keys: np.ndarray
    voices: np.ndarray
    lives: np.ndarray
    """Whether it tells of that voice's starter's life."""
    kinds: np.ndarray
    """A row for each kind instead: the middle of its wordings' vectors."""


def stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM_LETTERS] for word in re.findall(r"\w{3,}", text.lower())}


def nearest(
    heard: Heard, turns: Sequence[str], voice: str, *, with_life: bool
) -> Iterator[tuple[str, bool, float]]:
    """The best first, each with whether it tells of a life, and its score.

    None takes up a word that was never said.
    """
    index, present = _index(), stems(" ".join(turns[-_PRESENT_TURNS:]))
    own = index.voices == VOICES.index(voice)
    allowed = np.where(index.lives, own & with_life, own | (index.voices == 0))
    scores = np.where(allowed, index.keys @ heard.vector, -np.inf)
    count = min(_SEARCHED, int(allowed.sum()))
    best = np.argpartition(-scores, count - 1)[:count]
    for row in best[np.argsort(-scores[best])]:
        text, _, needs = index.lines[row].partition("\t")
        if present.issuperset(needs.split()):
            worded = text if own[row] else in_voice(text, voice)
            yield worded, bool(index.lives[row]), float(scores[row])


def by_kind(
    heard: Heard, voice: str, keep: Callable[[str], bool], rng: random.Random
) -> Iterator[tuple[str, float]]:
    """A wording of each kind, with its chance, the likeliest first.

    The first comes once more with a likely question.
    """
    ranked = sorted(heard.kinds, key=lambda kind: -heard.kinds[kind])

    def worded(kind: str) -> str:
        own = kinds()[kind][voice]
        plain = [in_voice(text, voice) for text in kinds()[kind][VOICES[0]]]
        return next(filter(keep, [*rng.sample(own, len(own)), *rng.sample(plain, len(plain))]), "")

    questions = [k for k in ranked if heard.kinds[k] >= _QUESTION_CHANCE and _only_asks(k)]
    question = worded(questions[0]) if questions else ""
    for place, kind in enumerate(ranked):
        if text := worded(kind):
            yield text, heard.kinds[kind]
            if place == 0 and question and "?" not in text:
                yield f"{text} {question}", heard.kinds[questions[0]]


def resemblance(replies: Vectors) -> Vectors:
    """(replies, kinds): how each reply's vector shares itself out among the kinds."""
    return softmax(_SHARPNESS * replies @ _index().kinds.T)


def chance_of_kind(heard: Heard, replies: Vectors) -> Vectors:
    """For each reply's vector, the chance that the kinds which it resembles are called for."""
    chances: Vectors = resemblance(replies) @ np.array(list(heard.kinds.values()), np.float32)
    return chances


def in_voice(text: str, voice: str) -> str:
    """A plain reply in a starter's punctuation."""
    if voice == "theo":
        return text.replace("!", ".")
    return text.lower().removesuffix(".") if voice == "juno" else text


@functools.cache
def kinds() -> dict[str, dict[str, Any]]:
    """For each kind of reply, when it fits, and its wordings in each of VOICES."""
    return tomllib.loads(paths.resource("written", "kinds.toml").read_text("utf-8"))


def tones_of(kind: str) -> Sequence[str]:
    """Which of the listener's TONES its replies take, and so a message that it fits invites."""
    tones: Sequence[str] = kinds()[kind].get("tones", ())
    return tones


def _only_asks(kind: str) -> bool:
    return bool(kinds()[kind].get("follows_a_reaction"))


@functools.cache
def _index() -> _Index:
    stored, lines = load_file(KEYS_FILE), lzma.decompress(TEXTS_FILE.read_bytes()).decode()
    keys = stored["keys"] * stored["scale"]
    return _Index(lines.split("\n"), keys, stored["voices"], stored["lives"], stored["kinds"])
