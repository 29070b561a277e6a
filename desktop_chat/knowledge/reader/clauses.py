"""Reading a text into clauses, and each clause into labelled spans, with the fact tagger."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from desktop_chat.knowledge.english.lexicon import lexicon
from desktop_chat.knowledge.english.words import (
    WORD,
    first_word,
    fold,
    has_word,
    is_latin,
    listed,
    sentences,
    words,
)
from desktop_chat.knowledge.graph.ontology import relations

MAX_WORDS = 60
"""Of a sentence; a longer one is read in pieces."""
MAX_SENTENCES = 60
"""Of a message. The rest is saved and searchable, but not mined."""
_NEGATION_REACH = 4
_INTRODUCTION = re.compile(r"(i['’]?m|i am) \w+", re.IGNORECASE)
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


@functools.lru_cache(256)
def read(text: str) -> list[Clause]:
    """Remembered, since every step of a turn asks. Callers must not change the result."""
    return read_many([text])[0]


def read_many(texts: Sequence[str]) -> list[list[Clause]]:
    from desktop_chat.models.fact_tagger import shared_tagger

    pieces = []
    for index, text in enumerate(texts):
        whole = text.encode(errors="replace").decode()
        found = [
            (s, list(WORD.finditer(s))) for s in sentences(whole)[:MAX_SENTENCES] if is_latin(s)
        ]
        cut = [
            (index, s, w[at : at + MAX_WORDS])
            for s, w in found
            for at in range(0, len(w), MAX_WORDS)
        ]
        pieces += cut[:MAX_SENTENCES]
    tagger = shared_tagger()
    tagged = tagger.tag([_for_tagger(sentence, found) for _, sentence, found in pieces])
    clauses: list[list[Clause]] = [[] for _ in texts]
    for (index, sentence, tokens), scores in zip(pieces, tagged, strict=True):
        parts = _Sentence(sentence, tokens, scores, tagger.labels).clauses()
        clauses[index] += map(_reread, parts) if len(parts) > 1 else parts
    return clauses


def _reread(clause: Clause) -> Clause:
    """The tagger finds the name in "im tomas" alone, but may miss it before "and i live in..."."""
    is_missed = clause.kind == "statement" and len(clause.spans) == 1
    if is_missed and _INTRODUCTION.fullmatch(clause.text):
        alone = read(clause.text)
        if len(alone) == 1:
            return replace(alone[0], opens_sentence=clause.opens_sentence)
    return clause


def _for_tagger(sentence: str, tokens: list[re.Match[str]]) -> list[str]:
    """Capitals mark names, unless the whole sentence is in them."""
    found = [token[0].replace("’", "'") for token in tokens]
    return [word.lower() for word in found] if sentence.isupper() and len(found) > 1 else found


@dataclass(slots=True)
class _Sentence:
    text: str
    tokens: list[re.Match[str]]
    scores: dict[str, Any]
    labels: dict[str, list[str]]

    def clauses(self) -> list[Clause]:
        tags = self.scores["span"].argmax(axis=1)
        starts = [
            at
            for at in range(1, len(self.tokens))
            if self.scores["clause"][at, 1] > 0.5 and tags[at] != 2
        ]
        found = [self._clause(*ends) for ends in pairwise([0, *starts, len(self.tokens)])]
        found = [clause for clause in found if any(map(str.isalnum, clause.text))]
        unreal = bool(_QUOTED.search(self.text)) or has_word(self.text, "joking")
        forgetting = False
        for clause in found:
            # "If" and "forget" reach over the clauses that follow them.
            unreal |= has_word(clause.text, "supposing") or first_word(clause.text) == "if"
            if clause.kind == "statement" and unreal:
                clause.kind, clause.spans = "chat", []
            elif clause.kind == "statement" and forgetting:
                clause.kind = "forget"
            forgetting = clause.kind == "forget" and clause.text.endswith(("that", "about"))
        told = [clause for clause in found if clause.kind != "chat"]
        asks = self.text.rstrip("!").endswith("?")
        if asks and told and told[-1].kind == "statement" and not found[-1].turns_back:
            told[-1].kind = "question"
        return found

    def _clause(self, first: int, end: int) -> Clause:
        tags = self.scores["span"].argmax(axis=1)
        while first < end - 1 and not tags[first] and self._is_joint(first):
            first += 1
        offset = self.tokens[first].start()
        text = self.text[offset : self.tokens[end - 1].end()].rstrip(" ,;:-")
        kind, confidence = self._best("kind", first, end)
        clause = Clause(text, kind, confidence, opens_sentence=first == 0)
        extents: list[list[int]] = []
        for at in range(first, end):
            if tags[at] and extents and extents[-1][1] == at and self._goes_on(at, tags[at]):
                extents[-1][1] += 1
            elif tags[at] and self.tokens[at][0][-1].isalnum():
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
        for span in spans.values():
            if span.relation == "of" and span.before == "and" and span.subject:
                span.subject = (
                    span.subject.subject or span.subject
                )  # Both are mine, in "my mum and dad".
            elif span.relation == "of" and span.subject and not _may_own(span.subject, span):
                span.subject = None
        for noun, name in pairwise(spans.values()):
            is_next = name.before == words(noun.text)[-1]
            if (noun.relation, name.relation) == ("of", "named") and is_next:
                name.subject = noun  # Anouk is the wife, in "me and my wife Anouk".
        if kind == "question" and [span.relation for span in spans.values()] == ["bare"]:
            clause.kind = "statement"  # With a question mark, it turns back into one.
        for span in spans.values():
            _mend(span, clause)
        clause.spans = list(spans.values()) if kind != "chat" else []
        return clause

    def _span(self, start: int, stop: int, offset: int) -> Span:
        relation, confidence = self._best("relation", start, stop)
        inside = 1 - float(self.scores["span"][start:stop, 0].mean())
        mode, sure_of_mode = self._best("mode", start, stop)
        begin = self.tokens[start].start()
        return Span(
            text=self.text[begin : self.tokens[stop - 1].end()].rstrip(" ,;:!?."),
            start=begin - offset,
            relation=relation,
            mode=mode,
            asked=self._best("asked", start, stop)[0] == "yes",
            confidence=min(confidence, inside, sure_of_mode),
            before=fold(self.tokens[start - 1][0]) if start else "",
            after=fold(self.tokens[stop][0]) if stop < len(self.tokens) else "",
        )

    def _best(self, head: str, start: int, stop: int) -> tuple[str, float]:
        chances = self.scores[head][start:stop].mean(axis=0)
        return self.labels[head][chances.argmax()], float(chances.max())

    def _goes_on(self, at: int, tag: int) -> bool:
        """Values that touch are one, such as "in the tin" and "in the loft"."""
        before, here = (self._best("relation", word, word + 1)[0] for word in (at - 1, at))
        return tag == 2 or (before == here and here not in ("none", "of"))

    def _is_joint(self, at: int) -> bool:
        word = fold(self.tokens[at][0])
        return word in listed("joining") or not word[-1].isalnum()


def _mend(span: Span, clause: Clause) -> None:
    """What the words settle, whatever the tagger guessed: "can't speak" is never a yes."""
    if span.asked or span.relation in ("none", "of", "named", "bare"):
        return
    for name, relation in relations().items():
        if relation.verb and relation.verb == lexicon().base(span.before):
            span.relation, span.confidence = name, max(span.confidence, clause.confidence)
    before = words(clause.text[: span.start])[-_NEGATION_REACH:]
    negated = clause.kind == "statement" and not listed("negation").isdisjoint(before)
    is_undone = "," in clause.text[: span.start] or listed("unnegating").intersection(before)
    if span.relation == "likes" and (
        (negated and span.before in listed("disliking")) or span.before in listed("denying")
    ):
        span.confidence = 0  # "I don't hate jazz" is neither a like nor a dislike.
    if negated and not is_undone and not has_word(clause.text, "ending"):
        span.mode = "no"


def _may_own(owner: Span, owned: Span) -> bool:
    """A noun owns only what follows it closely; "my" may be further off."""
    is_close = owned.before in ("'s", "'", "s", *words(owner.text)[-1:])
    return is_close or owner.relation != "of" or owner.after in ("'s", "'")


def _leads_to(span: Span | None, target: Span) -> bool:
    while span and span is not target:
        span = span.subject
    return span is target
