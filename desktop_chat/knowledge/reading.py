"""Reading a text into clauses, and each clause into labelled spans, with the fact tagger."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from desktop_chat.knowledge.words import WORD, fold, has_word, listed, sentences

MAX_WORDS = 60
"""Of a sentence; a longer one is read in pieces."""
MAX_SENTENCES = 60
"""Of a message. The rest is saved and searchable, but not mined."""
_QUOTED = re.compile(r'["“][^"“”]*\b(i|my|we|im)\b[^"“”]*["”]', re.IGNORECASE)


@dataclass(eq=False, slots=True)
class Span:
    """Words that name something. With a relation, they are its value for `subject`."""

    text: str
    start: int
    """In the clause's text."""
    relation: str
    """From relations.json, or: `none`, `of` (my *aunt*), `named` (my aunt *Bea*), `partner`,
    `bare` (an answer with no sentence around it) and `about` (a request for all that is known)."""
    mode: str
    """`yes`, `no` or `past`."""
    asked: bool
    confidence: float
    before: str
    after: str
    """The neighbouring words, in lower case."""
    subject: "Span | None" = None


@dataclass(slots=True)
class Clause:
    text: str
    kind: str
    """`statement`, `question`, `forget`, or `chat` for the rest, wishes and quotations included."""
    confidence: float
    opens_sentence: bool
    spans: list[Span] = field(default_factory=list)


@functools.lru_cache(256)
def read(text: str) -> list[Clause]:
    """Remembered, since every step of a turn asks. Callers must not change the result."""
    return read_many([text])[0]


def read_many(texts: Sequence[str]) -> list[list[Clause]]:
    from desktop_chat.models.fact_tagger import shared_tagger

    pieces = []
    for index, text in enumerate(texts):
        whole = text.encode(errors="replace").decode()
        found = [(s, list(WORD.finditer(s))) for s in sentences(whole)[:MAX_SENTENCES]]
        cut = [
            (index, s, w[at : at + MAX_WORDS])
            for s, w in found
            for at in range(0, len(w), MAX_WORDS)
        ]
        pieces += cut[:MAX_SENTENCES]
    tagger = shared_tagger()
    tagged = tagger.tag([[word[0].replace("’", "'") for word in words] for *_, words in pieces])
    clauses: list[list[Clause]] = [[] for _ in texts]
    for (index, sentence, words), scores in zip(pieces, tagged, strict=True):
        clauses[index] += _Sentence(sentence, words, scores, tagger.labels).clauses()
    return clauses


@dataclass(slots=True)
class _Sentence:
    text: str
    words: list[re.Match[str]]
    scores: dict[str, Any]
    labels: dict[str, list[str]]

    def clauses(self) -> list[Clause]:
        tags = self.scores["span"].argmax(axis=1)
        starts = [
            at
            for at in range(1, len(self.words))
            if self.scores["clause"][at, 1] > 0.5 and tags[at] != 2
        ]
        found = [self._clause(*ends) for ends in pairwise([0, *starts, len(self.words)])]
        found = [clause for clause in found if any(map(str.isalnum, clause.text))]
        unreal = bool(_QUOTED.search(self.text))
        forgetting = False
        for clause in found:
            # "If" and "forget" reach over the clauses that follow them.
            unreal |= clause.kind == "chat" and has_word(clause.text, "supposing")
            if clause.kind == "statement" and unreal:
                clause.kind, clause.spans = "chat", []
            elif clause.kind == "statement" and forgetting:
                clause.kind = "forget"
            forgetting = clause.kind == "forget" and clause.text.endswith(("that", "about"))
        if found and self.text.rstrip("!").endswith("?"):
            told = [clause for clause in found if clause.kind != "chat"]
            if told and told[-1].kind == "statement" and not has_word(found[-1].text, "returning"):
                told[-1].kind = "question"
        return found

    def _clause(self, first: int, end: int) -> Clause:
        tags = self.scores["span"].argmax(axis=1)
        while first < end - 1 and not tags[first] and self._is_joint(first):
            first += 1
        offset = self.words[first].start()
        text = self.text[offset : self.words[end - 1].end()].rstrip(" ,;:-")
        kind, confidence = self._best("kind", first, end)
        clause = Clause(text, kind, confidence, opens_sentence=first == 0)
        extents: list[list[int]] = []
        for at in range(first, end):
            if tags[at] == 2 and extents and extents[-1][1] == at:
                extents[-1][1] += 1
            elif tags[at] and self.words[at][0][-1].isalnum():
                extents.append([at, at + 1])
        spans = {start: self._span(start, stop, offset) for start, stop in extents}
        for start, stop in extents:
            pointing = self.scores["subject"][start:stop].mean(axis=0)
            others = [other for other in spans if other != start]
            best = max([-1, *others], key=lambda other: pointing[other + 1])
            if spans[start].relation not in ("none", "bare") and not _leads_to(
                spans.get(best), spans[start]
            ):
                spans[start].subject = spans.get(best)
        clause.spans = list(spans.values()) if kind != "chat" else []
        return clause

    def _span(self, start: int, stop: int, offset: int) -> Span:
        relation, confidence = self._best("relation", start, stop)
        inside = 1 - float(self.scores["span"][start:stop, 0].mean())
        mode, sure_of_mode = self._best("mode", start, stop)
        begin = self.words[start].start()
        return Span(
            text=self.text[begin : self.words[stop - 1].end()].rstrip(" ,;:!?."),
            start=begin - offset,
            relation=relation,
            mode=mode,
            asked=self._best("asked", start, stop)[0] == "yes",
            confidence=min(confidence, inside, sure_of_mode),
            before=fold(self.words[start - 1][0]) if start else "",
            after=fold(self.words[stop][0]) if stop < len(self.words) else "",
        )

    def _best(self, head: str, start: int, stop: int) -> tuple[str, float]:
        chances = self.scores[head][start:stop].mean(axis=0)
        return self.labels[head][chances.argmax()], float(chances.max())

    def _is_joint(self, at: int) -> bool:
        word = fold(self.words[at][0])
        return word in listed("joining") or not word[-1].isalnum()


def _leads_to(span: Span | None, target: Span) -> bool:
    while span and span is not target:
        span = span.subject
    return span is target
