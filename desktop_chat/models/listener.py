"""The listener: which kinds of reply a conversation calls for, and the tone that a reply takes.

One tuned encoder reads both, and puts them in one space, where a reply is near what it follows.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from desktop_chat.core.text import last_words
from desktop_chat.models.encoders import Vectors, sigmoid, tuned

SPACE = 128
TONES = ("cheer", "shrug")
"""To congratulate, approve or wish luck; and to joke or treat as a nuisance."""
VECTOR, TONE, KINDS = (
    slice(SPACE),
    slice(SPACE, SPACE + len(TONES)),
    slice(SPACE + len(TONES), None),
)
"""The parts of the network's output."""
_EARLIER_WORDS, _MESSAGE_WORDS = (20, 25), 60
_REMEMBERED_REPLIES = 1000
remembered: dict[str, Vectors] = {}
"""A turn asks about the same reply up to three times."""


@dataclass(frozen=True)
class Heard:
    vector: Vectors
    moods: Vectors
    """For each of TONES, the chance that the message invites it."""
    kinds: dict[str, float]
    """The chance that each kind of reply fits."""

    @property
    def steering(self) -> Vectors:
        """As the reply model takes it."""
        return np.concatenate([list(self.kinds.values()), self.vector], dtype=np.float32)


def conversation_pair(turns: Sequence[str]) -> tuple[str, str]:
    earlier = zip(turns[-2::-1], _EARLIER_WORDS[::-1], strict=False)
    before = [last_words(turn, count) for turn, count in earlier][::-1]
    return " | ".join(before), last_words(turns[-1], _MESSAGE_WORDS)


def reply_pair(reply: str) -> tuple[str, str]:
    return reply, ""


def listen(turns: Sequence[str]) -> Heard:
    """`turns` alternate, oldest first, and end with the message to answer."""
    return _listen(conversation_pair(turns))


@functools.lru_cache(maxsize=1)
def _listen(pair: tuple[str, str]) -> Heard:
    network = tuned("listener")
    (logits,) = network.classify([pair])
    kinds = dict(zip(network.notes["kinds"], sigmoid(logits[KINDS]).tolist(), strict=True))
    return Heard(unit(logits[VECTOR]), sigmoid(logits[TONE]), kinds)


def read_replies(replies: Sequence[str]) -> tuple[Vectors, Vectors]:
    """Their vectors (replies, SPACE), and the chance of each tone (replies, TONES)."""
    if len(remembered) > _REMEMBERED_REPLIES:
        remembered.clear()
    new = [reply for reply in dict.fromkeys(replies) if reply not in remembered]
    remembered.update(zip(new, tuned("listener").classify(list(map(reply_pair, new))), strict=True))
    logits = np.array([remembered[reply] for reply in replies])
    return unit(logits[:, VECTOR]), sigmoid(logits[:, TONE])


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled
