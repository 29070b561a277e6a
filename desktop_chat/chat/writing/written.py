"""Replies written in advance: those to like conversations, and those of a fitting kind."""

import functools
import lzma
import random
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file

from desktop_chat.chat.writing import scenes
from desktop_chat.chat.writing.candidate import Candidate, Origin
from desktop_chat.core import paths
from desktop_chat.models.encoders import Vectors, softmax
from desktop_chat.models.listener import Heard

VOICES = ("mira", "theo", "juno")
"""The first is plain enough to serve any persona."""
TEXTS_FILE = paths.resource("written", "replies.tsv.xz")
PARTS = ("keys", "more-keys")
"""The set grows by parts, so that new conversations do not rewrite a large file."""

_SEARCHED = 150
_NEARNESS_WEIGHT, _MESSAGE_WEIGHT = 0.5, 0.35
"""Beside the scene's cosine, as fitted to the labelled candidates."""
_SAME_QUESTION, _VERY_QUESTION = 0.5, 0.8
_YES_OR_NO = re.compile(r"(yes|yep|no|nope|not at all)[,.!]", re.IGNORECASE)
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
) -> Iterator[Candidate]:
    """The replies to the most like conversations, the best first."""
    index = _index()
    own = index.voices == VOICES.index(voice)
    rows = np.flatnonzero(np.where(index.lives, own & with_life, own | (index.voices == 0)))
    nearness, alike = (index.keys @ heard.vector)[rows], scenes.like_scene(turns)[rows]
    scores = _NEARNESS_WEIGHT * nearness + alike
    count = min(_SEARCHED, len(rows))
    best = np.argpartition(-scores, count - 1)[:count]
    messages = scenes.like_message(turns[-1], rows[best])
    order = np.argsort(-scores[best] - _MESSAGE_WEIGHT * messages)
    signs = np.column_stack([nearness[best], alike[best], messages])
    return _offered(rows[best][order], signs[order], turns, voice, "near")


def answers(heard: Heard, turns: Sequence[str], voice: str) -> Iterator[Candidate]:
    """The replies to the same follow-up question, which were written to suit any subject."""
    rows = scenes.for_any_scene()
    messages = scenes.like_message(turns[-1], rows)
    rows, messages = rows[messages >= _SAME_QUESTION], messages[messages >= _SAME_QUESTION]
    nearness = _index().keys[rows] @ heard.vector
    order = np.argsort(-_NEARNESS_WEIGHT * nearness - messages)
    signs = np.column_stack([nearness, np.zeros(len(rows)), messages])
    return _offered(rows[order], signs[order], turns, voice, "answer")


def _offered(
    rows: Iterable[int], signs: Vectors, turns: Sequence[str], voice: str, origin: Origin
) -> Iterator[Candidate]:
    """None takes up a word that was never said, or says yes or no to another question."""
    index, present = _index(), stems(" ".join(turns[-_PRESENT_TURNS:]))
    for row, its_signs in zip(rows, signs.tolist(), strict=True):
        text, _, needs = index.lines[row].partition("\t")
        is_misplaced = its_signs[-1] < _VERY_QUESTION and _YES_OR_NO.match(text)
        if present.issuperset(needs.split()) and not is_misplaced:
            worded = text if VOICES[index.voices[row]] == voice else in_voice(text, voice)
            yield Candidate(worded, "life" if index.lives[row] else origin, *its_signs)


def by_kind(
    heard: Heard, voice: str, keep: Callable[[str], bool], rng: random.Random
) -> Iterator[tuple[str, float]]:
    """A wording of each kind, with its chance, the likeliest first.

    The first comes once more with a likely question.
    """
    fitting = (k for k in heard.kinds if heard.kinds[k] >= kinds()[k].get("least_chance", 0))
    ranked = sorted(fitting, key=lambda kind: -heard.kinds[kind])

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


def keys_file(part: str) -> Path:
    return paths.resource("written", f"{part}.safetensors")


@functools.cache
def _index() -> _Index:
    parts = [load_file(keys_file(part)) for part in PARTS]
    return _Index(
        lzma.decompress(TEXTS_FILE.read_bytes()).decode().split("\n"),
        np.concatenate([part["keys"] * part["scale"] for part in parts]),
        np.concatenate([part["voices"] for part in parts]),
        np.concatenate([part["lives"] for part in parts]),
        parts[0]["kinds"],
    )
