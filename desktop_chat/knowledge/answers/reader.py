"""The trained reader: whom a message asks, and whether and where another message answers it."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from desktop_chat.core.records import Role
from desktop_chat.knowledge.answers.screen import screen
from desktop_chat.knowledge.english import sentence_ranges
from desktop_chat.models.encoders import Scores, Tokens, sigmoid, softmax, tokenise, tuned

NETWORK = "reader"

_QUESTION_CHARACTERS, _BEFORE_CHARACTERS = 200, 120
_LONGEST_ANSWER_TOKENS = 40
_SHORT_WORDS = 16
_PLAINLY_TALK, _SCREEN_SHARE = 0.98, 0.6


class Asks(NamedTuple):
    """The chances that a message is a question to each, or just talk."""

    memory: float
    persona: float
    world: float
    talk: float


class Passage(NamedTuple):
    text: str
    before: str = ""
    """The turn before it, which may say what it is about."""
    role: Role = "user"
    sender: str = ""

    @property
    def shown(self) -> str:
        """As the network reads it. The mark tells whose "I" it is."""
        mark = {"user": "¶", "persona": "§", "other": f"† {self.sender}:"}[self.role]
        return f"{_ending(self.before, _BEFORE_CHARACTERS)} {mark} {self.text}".lstrip()


class Reading(NamedTuple):
    answers: float
    """The chance that the passage answers the question."""
    changes: float
    """The chance that it overturns the answer that the turn before it gave."""
    start: int
    end: int
    """The answer's characters in the passage's text."""
    shares: tuple[float, ...]
    """For each sentence, the chance that the answer is in it, if the passage has one."""


def needs_before(text: str) -> bool:
    """A longer message says for itself what it is about, and is read sooner alone."""
    return len(text.split()) < _SHORT_WORDS


@functools.lru_cache(maxsize=1)
def whom_it_asks(text: str) -> Asks:
    """The screen knows wordings and the network meanings, so each tempers the other."""
    text = _ending(text, _QUESTION_CHARACTERS)
    logits = screen(text)
    if softmax(logits)[-1] < _PLAINLY_TALK:
        (outputs,) = tuned(NETWORK).classify([(text, "")])
        logits = _SCREEN_SHARE * logits + (1 - _SCREEN_SHARE) * outputs[2:]
    return Asks(*map(float, softmax(logits)))


def read(question: str, passages: Sequence[Passage]) -> list[Reading]:
    question = _ending(question, _QUESTION_CHARACTERS)
    tokens = tokenise([(question, passage.shown) for passage in passages])
    return list(map(_reading, passages, tokens, tuned(NETWORK).read(tokens)))


def _reading(passage: Passage, tokens: Tokens, scores: Scores) -> Reading:
    shift = len(passage.shown) - len(passage.text)
    places = [at for at in tokens.in_text(1) if tokens.spans[at][0] >= shift]
    if not places:
        return Reading(0, 0, 0, 0, ())
    starts, ends = scores.tokens[places].T
    lengths = np.arange(len(places)) - np.arange(len(places))[:, None]
    allowed = (lengths >= 0) & (lengths < _LONGEST_ANSWER_TOKENS)
    spans = softmax(np.where(allowed, starts[:, None] + ends, -np.inf).ravel())
    first, last = divmod(spans.argmax(), len(places))
    table = spans.reshape(allowed.shape)
    offsets = [tokens.spans[at][0] - shift for at in places]
    edges = [0, *(end for _, end in sentence_ranges(passage.text))]
    shares, _ = np.histogram(offsets, edges, weights=(table.sum(0) + table.sum(1)) / 2)
    answers, changes = map(float, sigmoid(scores.text[:2]))
    start, end = tokens.spans[places[first]][0], tokens.spans[places[last]][1]
    return Reading(answers, changes, start - shift, end - shift, tuple(shares.tolist()))


def _ending(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[-characters:].split(" ", 1)[-1]
