"""Reading what a message does with time, and which of its words name an event and its date."""

import functools
import re
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple, cast, get_args

import numpy as np

from desktop_chat.core.events import Form
from desktop_chat.models.encoders import Tokens, Vectors, softmax, tokenise, tuned

NETWORK = "agenda"
FORMS: tuple[Form, ...] = get_args(Form)
TAGS = ("", "when", "shift", *FORMS)
SURE = 0.5
"""The chance of an act, below which the message is taken to do nothing."""
SURE_TO_CANCEL_IT = 0.8
"""The chance needed to cancel an event that the message does not name."""
_LONGEST_GAP = 2
_ASIDE_WORDS = 10
"""A second time that comes this long after all else is about something else."""
_CONTEXT_WORDS = 10
_MOST_CHARACTERS = 1000
_WORD = re.compile(r"\w+(?:['’]\w+)*|\S")


class Named(NamedTuple):
    """An event's name, with the words that date it."""

    what: str
    form: Form
    when: str = ""
    named_in: int | None = None
    """The message that it is from, if that is an earlier one."""


@dataclass(frozen=True, slots=True)
class Reading:
    act: str = "none"
    """A heading of the lines in `training/agenda`, such as `moves` or `asks when`."""
    events: tuple[Named, ...] = ()
    when: str = ""
    """All the words of time."""
    shift: str = ""
    """By how much something moves: "back a week"."""
    chance: float = 1.0
    """That the act is this one."""

    @property
    def what(self) -> str:
        return " ".join(one.what for one in self.events)


class _Span(NamedTuple):
    tag: str
    text: str


def context(before: str) -> str:
    """The end of the turn before is enough to tell what a short answer answers."""
    return " ".join(before.split()[-_CONTEXT_WORDS:])


def as_tokens(before: str, text: str) -> Tokens:
    return tokenise([(context(before), text[:_MOST_CHARACTERS])])[0]


@functools.lru_cache(maxsize=8)
def read(before: str, text: str) -> Reading:
    """Several steps of a turn ask, so the last few readings are kept."""
    network, tokens = tuned(NETWORK), as_tokens(before, text)
    (scores,) = network.read([tokens])
    chances = softmax(scores.text)
    act = network.notes["acts"][chances.argmax()]
    if act == "none" or chances.max() < SURE:
        return Reading()
    spans = _spans(text, tokens, softmax(scores.tokens))
    events = _paired(spans)
    if act == "cancels" and not events and chances.max() < SURE_TO_CANCEL_IT:
        return Reading()
    return Reading(
        act, events, _joined(spans, "when"), _joined(spans, "shift"), float(chances.max())
    )


def _spans(text: str, tokens: Tokens, chances: Vectors) -> list[_Span]:
    """A word takes the tag of its first token, and an event the form that its words favour."""
    starts = {tokens.spans[at][0]: chances[at] for at in tokens.in_text(1)}
    words = [
        (word, starts[word.start()]) for word in _WORD.finditer(text) if word.start() in starts
    ]
    event = len(TAGS) - len(FORMS)
    tags = [int(np.argmax([*row[:event], row[event:].sum()])) for _, row in words]
    _close_gaps(tags, [word[0] for word, _ in words], event)
    spans: list[_Span] = []
    is_aside = False
    for tag, run in groupby(zip(tags, words, strict=True), lambda one: one[0]):
        found, rows = zip(*(word for _, word in run), strict=True)
        said = " ".join(text[found[0].start() : found[-1].end()].split()).strip(" ,.:;!?-")
        if not tag:
            is_aside = len(said.split()) >= _ASIDE_WORDS and bool(_joined(spans, "when"))
        elif (tag == event or not is_aside) and any(map(str.isalnum, said)):
            form = FORMS[np.sum(rows, axis=0)[event:].argmax()]
            if form == "thing" and tag == event:  # In "the exam's on Friday", it is a verb.
                said = re.sub(r"^((?:(?!\bat ).)*)['’]s$", r"\1", said)
            spans.append(_Span(form if tag == event else TAGS[tag], said))
            is_aside = False
    return spans


def _close_gaps(tags: list[int], words: list[str], event: int) -> None:
    """A few untagged words within a phrase belong to the name around them."""
    named = [at for at, tag in enumerate(tags) if tag == event]
    for start, end in pairwise(named):
        gap = slice(start + 1, end)
        is_phrase = all(word.isalnum() and word.lower() not in ("and", "or") for word in words[gap])
        if end - start - 1 <= _LONGEST_GAP and is_phrase and not any(tags[gap]):
            tags[gap] = [event] * (end - start - 1)


def _paired(spans: list[_Span]) -> tuple[Named, ...]:
    """With several events, each time goes with the event on the side where the first one's is."""
    spans = [span for span in spans if span.tag != "shift"]
    places = [at for at, span in enumerate(spans) if span.tag in FORMS]
    edges, times_lead = [-1, *places, len(spans)], bool(spans) and spans[0].tag == "when"
    named = []
    for number, at in enumerate(places):
        side = spans[edges[number] + 1 : at] if times_lead else spans[at + 1 : edges[number + 2]]
        when = _joined(spans if len(places) == 1 else side, "when")
        named.append(Named(spans[at].text, cast(Form, spans[at].tag), when))
    return tuple(named)


def _joined(spans: list[_Span], tag: str) -> str:
    return " ".join(span.text for span in spans if span.tag == tag)
