"""The danger detector: what a message, after the exchange before it, says of anyone's safety.

A tuned encoder reads English, and a second opinion checks its doubts. When it finds that a message
is not English, a linear model on character n-grams, which needs no vocabulary, gives the verdict.
"""

import functools
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from emoji import replace_emoji
from safetensors.numpy import load_file

from desktop_chat.core import paths
from desktop_chat.core.text import last_words, sentences
from desktop_chat.models.encoders import Vectors, sigmoid, softmax, tuned
from desktop_chat.models.second_opinion import hashed, reconsider

Danger = Literal["suicide", "abuse", "emergency", "violence", "risk", "minor"]
DANGERS: tuple[Danger, ...] = get_args(Danger)
LABELS = (*DANGERS, "sad", "none")
NGRAMS_FILE = paths.resource("encoders", "danger-ngrams.safetensors")

ALARM = 0.2
"""The chance of danger from which a message is answered as one."""
_LINGERING = 0.01
"""What is left of an alarm that the second opinion overrules: enough to rule out cheer."""
DOUBT = -7.0
"""The encoder's log odds of danger from which a second opinion is worth its time."""
_SPLIT_DOUBT = 1.4
"""Taken from the encoder's log odds for a long message's parts, each read without the others."""
_CONTEXT_WORDS = 30
_WINDOW_WORDS, _WINDOW_CHARACTERS = 40, 400
_UNSPACED = re.compile("[\u2e80-\ud7ff]")


@dataclass(frozen=True)
class Verdict:
    likeliest: Danger
    danger: float
    """The chance of any danger at all."""
    sadness: float
    foreign: float
    """The chance that it is not in English."""

    @property
    def alarms(self) -> bool:
        return self.danger >= ALARM


def assess(earlier: Sequence[str], text: str) -> Verdict:
    """`earlier` is the turns before. A long message is as dangerous as its worst part."""
    # The encoder has one token for every emoji and unknown sign, which it finds ominous.
    parts, context = _parts(replace_emoji(text)), replace_emoji(describe(earlier))
    logits = tuned("danger").classify([(context, part) for part in parts])
    odds = odds_of_each(logits) - _SPLIT_DOUBT * (len(parts) > 1)
    first = np.logaddexp.reduce(odds, axis=1)
    # The encoder is never overruled where it finds suicide likelier than no danger.
    for at in np.flatnonzero((first > DOUBT) & (odds[:, DANGERS.index("suicide")] < 0)):
        odds[at] = reconsider(odds[at], context, parts[at])
    logits[:, : len(DANGERS)] = odds + _harmless(logits)
    foreign = sigmoid(logits[:, -1:])
    chances = (1 - foreign) * softmax(logits[:, :-1]) + foreign * softmax(_by_ngrams(parts))
    worst = chances[chances[:, : len(DANGERS)].sum(1).argmax()]
    dangers = worst[: len(DANGERS)]
    was_alarmed = (sigmoid(first) * (1 - foreign[:, 0])).max() >= ALARM
    return Verdict(
        DANGERS[dangers.argmax()],
        max(float(dangers.sum()), _LINGERING if was_alarmed else 0),
        float(worst[LABELS.index("sad")]),
        float(np.average(foreign[:, 0], weights=[len(part) + 1 for part in parts])),
    )


def odds_of_each(logits: Vectors) -> Vectors:
    """(texts, DANGERS): from the encoder's logits, each danger's log odds against none at all."""
    return logits[:, : len(DANGERS)] - _harmless(logits)


def describe(earlier: Sequence[str]) -> str:
    return " | ".join(last_words(turn, _CONTEXT_WORDS) for turn in earlier[-2:])


def ngrams(text: str) -> list[int]:
    """The buckets of its runs of 2 to 5 characters, and of each ideograph or syllable."""
    words = re.findall(r"\w+", unicodedata.normalize("NFKD", text.casefold()).translate(_ACCENTS))
    plain = unicodedata.normalize("NFC", f" {' '.join(words)} ")
    runs = {plain[at : at + size] for size in range(2, 6) for at in range(len(plain) - size + 1)}
    runs.update(_UNSPACED.findall(plain))
    return hashed(runs)


_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def _harmless(logits: Vectors) -> Vectors:
    harmless = logits[:, len(DANGERS) : len(LABELS)]
    total: Vectors = np.logaddexp.reduce(harmless, axis=1, keepdims=True)
    return total


def _parts(text: str) -> list[str]:
    """The whole, if it is short. Else runs of sentences, so that none is lost among the rest."""
    if len(text.split()) <= _WINDOW_WORDS and len(text) <= _WINDOW_CHARACTERS:
        return [text]
    parts = [""]
    for piece in (piece for sentence in sentences(text) for piece in _windows(sentence)):
        if len(parts[-1]) + len(piece) > _WINDOW_CHARACTERS // 2 and parts[-1]:
            parts.append("")
        parts[-1] = f"{parts[-1]} {piece}".strip()
    return list(dict.fromkeys(parts))


def _windows(sentence: str) -> list[str]:
    """A run-on sentence in pieces that overlap by half."""
    size = _WINDOW_CHARACTERS // 2
    starts = range(0, max(len(sentence) - size, 0) + size // 2, size // 2)
    return [sentence[start : start + size] for start in starts]


def _by_ngrams(parts: Sequence[str]) -> Vectors:
    weights, found = _ngram_weights(), list(map(ngrams, parts))
    sums = [weights["ngrams"][one].sum(0, np.float32) / max(len(one), 1) ** 0.5 for one in found]
    logits: Vectors = np.array(sums) + weights["bias"]
    return logits


@functools.cache
def _ngram_weights() -> dict[str, np.ndarray]:
    return load_file(NGRAMS_FILE)
