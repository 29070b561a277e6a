"""Reading a text into clauses, and each clause into labelled spans, with the fact tagger."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from desktop_chat.core.text import is_latin
from desktop_chat.knowledge.english import (
    WORD,
    first_word,
    fold,
    has_word,
    lexicon,
    listed,
    sentence_ranges,
    words,
)

MAX_SENTENCES = 60
"""Of a message. The rest is saved and searchable, but not read for facts."""
_WORDS_AT_ONCE = 70
_SURE_OF_MEANING = 0.7
_IN_A_SPAN, _MAY_LAST = 0.4, 0.3
_ALIKE = (("job", "is_a"), ("likes", "hobby"), ("home", "dwelling"))
"""Doubt between these is no doubt about the fact."""
_OUTSIDE, _INSIDE = 0, 2

Words = list[re.Match[str]]


@dataclass(eq=False, slots=True)
class Span:
    """Words that name something. With a relation, they are its value for `subject`."""

    text: str
    start: int
    """In the clause's text."""
    relation: str
    """From relations.json, or: `none`, `of` (my *aunt*), `named` (my aunt *Bea*), `nickname`,
    `partner`, `bare` (an answer with no sentence around it) and `about` (a request for all that
    is known)."""
    mode: str
    """`yes`, `no`, `past`, or `over` if the words are news that the relation has ended."""
    asked: bool
    confidence: float
    before: str
    after: str
    """The neighbouring words, in lower case."""
    subject: "Span | None" = None
    lasting: float = 1.0
    """The chance that it is told in earnest, literally, and is worth knowing later."""


@dataclass(slots=True)
class Clause:
    text: str
    kind: str
    """`statement`, `question`, `forget`, or `chat` for the rest, wishes and quotations included."""
    confidence: float
    opens_sentence: bool
    spans: list[Span] = field(default_factory=list)
    lasting: float = 1.0
    endings: list[Span] = field(default_factory=list)
    """Words such as "got fired" or "passed away", which end a fact and are no value."""

    @property
    def mentions(self) -> list[Span]:
        return [span for span in self.spans if span.relation in ("none", "of") and not span.asked]

    @property
    def opens_with_verb(self) -> bool:
        """Its subject is left unsaid, as in "parked on level 3"."""
        opening = first_word(self.text)
        is_verb = lexicon().base(opening) in lexicon().verbs or opening in ("am", "born")
        starts_span = any(not span.start and span.relation != "work" for span in self.spans)
        return is_verb and not starts_span and not has_word(self.text, "subject_pronoun")

    @property
    def turns_back(self) -> bool:
        """It is "and you?" or the like."""
        found = set(words(self.text))
        is_short = found <= listed("returning") | listed("turning") and found != {"how", "you"}
        return is_short and not found.isdisjoint(listed("returning"))


class Reading(NamedTuple):
    clauses: list[Clause]
    meaning: str
    """How the whole is meant: `earnest`, `joke`, `pasted`, `announces` (pasted text to come),
    `opens_game`, `closes_game`, `takes_back` or `foreign`."""


def read(text: str, before: str = "") -> list[Clause]:
    """`before` is the turn that the text follows."""
    return reading_of(text, before).clauses


@functools.lru_cache(256)
def reading_of(text: str, before: str) -> Reading:
    """Remembered, since every step of a turn asks. Callers must not change the result."""
    return read_many([(text, before)])[0]


def read_many(messages: Sequence[tuple[str, str]]) -> list[Reading]:
    """Each is a text and the turn before it."""
    from desktop_chat.models import fact_tagger

    pieces, passages = [], []
    for index, message in enumerate(messages):
        text, before = (part.encode(errors="replace").decode() for part in message)
        for piece in _pieces(text):
            start, end = piece[0][0].start(), piece[-1][-1].end()
            starts = [word.start() - start for sentence in piece for word in sentence]
            pieces.append((index, text, piece))
            passages.append(fact_tagger.Passage(before, _plain(text[start:end]), starts))
    clauses: list[list[Clause]] = [[] for _ in messages]
    meanings: list[list[str]] = [[] for _ in messages]
    for (index, text, piece), scores in zip(pieces, fact_tagger.tag(passages), strict=True):
        best = int(scores["meaning"].argmax())
        is_sure = scores["meaning"][best] >= _SURE_OF_MEANING
        meaning = fact_tagger.meanings()[best] if is_sure else "earnest"
        if meaning != "earnest":
            meanings[index].append(meaning)
        if meaning != "foreign":
            clauses[index] += _Piece(text, piece, scores, fact_tagger.labels()).clauses()
    return [
        Reading(found, next(iter(meant), "earnest"))
        for found, meant in zip(clauses, meanings, strict=True)
    ]


def _pieces(text: str) -> Iterator[list[Words]]:
    """Runs of sentences that the tagger can take in at once. A very long one is cut up."""
    found = [list(WORD.finditer(text, *ends)) for ends in sentence_ranges(text)[:MAX_SENTENCES]]
    cut = [
        one[at : at + _WORDS_AT_ONCE] for one in found for at in range(0, len(one), _WORDS_AT_ONCE)
    ]
    piece: list[Words] = []
    for sentence in cut[:MAX_SENTENCES]:
        is_readable = is_latin(text[sentence[0].start() : sentence[-1].end()])
        if piece and (not is_readable or sum(map(len, [*piece, sentence])) > _WORDS_AT_ONCE):
            yield piece
            piece = []
        if is_readable:
            piece.append(sentence)
    if piece:
        yield piece


def _plain(text: str) -> str:
    """Capitals mark names, unless the whole text is in them."""
    is_shouted = text.isupper() and " " in text and len(text.lower()) == len(text)
    return (text.lower() if is_shouted else text).replace("’", "'")


class _Piece:
    """Decodes the tagger's scores for a run of sentences."""

    def __init__(
        self,
        text: str,
        sentences: list[Words],
        scores: dict[str, Any],
        labels: Mapping[str, Sequence[str]],
    ) -> None:
        self.text, self.sentences, self.scores, self.labels = text, sentences, scores, labels
        self.tokens = [word for sentence in sentences for word in sentence]
        outside = scores["span"][:, _OUTSIDE] > 1 - _IN_A_SPAN
        self.tags = (1 + scores["span"][:, 1:].argmax(axis=1)) * ~outside

    def clauses(self) -> Iterator[Clause]:
        end = 0
        for sentence in self.sentences:
            first, end = end, end + len(sentence)
            starts = [
                at
                for at in range(first + 1, end)
                if self.scores["clause"][at, 1] > 0.5 and self.tags[at] != _INSIDE
            ]
            spans: dict[int, Span] = {}
            for start, stop in pairwise([first, *starts, end]):
                clause = self._clause(start, stop, spans, opens_sentence=start == first)
                if any(map(str.isalnum, clause.text)):
                    yield clause

    def _clause(
        self, first: int, end: int, spans: dict[int, Span], *, opens_sentence: bool
    ) -> Clause:
        """`spans` has the sentence's so far, by their first word, and gains this clause's."""
        while first < end - 1 and not self.tags[first] and self._is_joint(first):
            first += 1
        offset = self.tokens[first].start()
        text = self.text[offset : self.tokens[end - 1].end()].rstrip(" ,;:-")
        extents = self._extents(first, end)
        own = {start: self._span(start, stop, offset) for start, stop in extents}
        kind, confidence = self._best("kind", first, end)
        if kind == "chat" and any(span.lasting > _MAY_LAST for span in own.values()):
            kind = "statement"  # One fact in a long clause of talk.
        lasting = float(self.scores["lasting"][first:end, 1].mean())
        if kind == "chat":
            return Clause(text, kind, confidence, opens_sentence, [], lasting)
        spans |= own
        for start, stop in extents:
            pointing = self.scores["subject"][start:stop].mean(axis=0)
            unsaid = self.scores["subject"].diagonal()[start:stop].mean()
            best = max(spans, key=lambda other: unsaid if other == start else pointing[other])
            if own[start].relation not in ("none", "bare") and not _leads_to(
                spans[best], own[start]
            ):
                own[start].subject = spans[best]
        values = [span for span in own.values() if span.mode != "over"]
        endings = [span for span in own.values() if span.mode == "over"]
        return Clause(text, kind, confidence, opens_sentence, values, lasting, endings)

    def _extents(self, first: int, end: int) -> list[list[int]]:
        found: list[list[int]] = []
        for at in range(first, end):
            if self.tags[at] and found and found[-1][1] == at and self._goes_on(at):
                found[-1][1] += 1
            elif self.tags[at] and self.tokens[at][0][-1].isalnum():
                found.append([at, at + 1])
        return found

    def _span(self, start: int, stop: int, offset: int) -> Span:
        relation, _ = self._best("relation", start, stop)
        alike = next((family for family in _ALIKE if relation in family), (relation,))
        columns = [self.labels["relation"].index(one) for one in alike]
        confidence = float(self.scores["relation"][start:stop, columns].mean(axis=0).sum())
        inside = 1 - float(self.scores["span"][start:stop, _OUTSIDE].mean())
        mode, sure_of_mode = self._best("mode", start, stop)
        ends_here = 1 - float(self.scores["span"][stop : stop + 1, _INSIDE].sum())
        begin = self.tokens[start].start()
        return Span(
            text=self.text[begin : self.tokens[stop - 1].end()].rstrip(" ,;:!?."),
            start=begin - offset,
            relation=relation,
            mode=mode,
            asked=self._best("asked", start, stop)[0] == "yes",
            confidence=min(confidence, inside, sure_of_mode, ends_here),
            before=fold(self.tokens[start - 1][0]) if start else "",
            after=fold(self.tokens[stop][0]) if stop < len(self.tokens) else "",
            lasting=float(self.scores["lasting"][start:stop, 1].mean()),
        )

    def _best(self, head: str, start: int, stop: int) -> tuple[str, float]:
        chances = self.scores[head][start:stop].mean(axis=0)
        return self.labels[head][chances.argmax()], float(chances.max())

    def _goes_on(self, at: int) -> bool:
        """Values that touch are one, such as "in the tin" and "in the loft"."""
        before, here = (self._best("relation", word, word + 1)[0] for word in (at - 1, at))
        return self.tags[at] == _INSIDE or (before == here and here not in ("none", "of"))

    def _is_joint(self, at: int) -> bool:
        word = fold(self.tokens[at][0])
        return word in listed("joining") or not word[-1].isalnum()


def _leads_to(span: Span | None, target: Span) -> bool:
    while span and span is not target:
        span = span.subject
    return span is target
