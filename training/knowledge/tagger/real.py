"""Real turns with their labels from labels/, and the word labels that follow from those.

A label names only a turn's lasting facts. What it leaves open, such as where a clause starts or
what a question asks, is left unlabelled for the grammar to teach.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from desktop_chat.knowledge.english.splitting import WORD, fold, is_pronoun, listed, sentence_ranges
from desktop_chat.knowledge.english.vocabulary import lexicon
from training.knowledge.tagger.examples import MODES, Example, Span, Word
from training.knowledge.tagger.sheets import sheets

LABELS = Path(__file__).parents[1] / "labels"
_MARKS = {"!play": "joke", "!paste": "pasted", "!foreign": "foreign"}
_KIDDING = re.compile(r"\b(kidding|joking|jk)\b", re.IGNORECASE)
"""The labels do not mark what is taken back, so such a turn's meaning is left open."""
_OWNING = {"my", "our", "his", "her", "their", "its", "your"}
_JOINING = {"and", "but", "so", "because", "cause", "though", "although", "then", "plus"}
_SUBJECTS = {"i", "im", "ive", "we", "he", "she"}
_ASKING = listed("asking") | listed("auxiliary") | {"can", "would", "could", "why", "any", "wbu"}


class Triple(NamedTuple):
    subject: str
    relation: str
    value: str


@dataclass(frozen=True)
class Turn:
    before: str
    text: str
    triples: tuple[Triple, ...] = ()
    meaning: str = "earnest"


def labelled_sheets() -> dict[int, list[Turn]]:
    return {
        number: list(_labelled([p for stretch in sheet for p in pairwise(stretch)], file))
        for number, sheet in enumerate(sheets(), 1)
        if (file := LABELS / f"facts-{number:02}.txt").exists()
    }


def _labelled(pairs: list[tuple[str, str]], file: Path) -> Iterator[Turn]:
    lines = (line.partition(" ") for line in file.read_text("utf-8").splitlines())
    labels = {number: rest.strip() for number, _, rest in lines}
    for number, (before, text) in enumerate(pairs, 1):
        label = labels.get(str(number), "")
        yield Turn(before, text, triples_in(label), _MARKS.get(label, "earnest"))


def triples_in(label: str) -> tuple[Triple, ...]:
    parts = [part.split("|") for part in label.split(" ; ")]
    return tuple(Triple(*map(str.strip, part)) for part in parts if len(part) == 3)


def as_example(turn: Turn) -> Example | None:
    """None if a label cannot be laid on the words."""
    labelling = _Labelling(turn.text)
    if not all(map(labelling.add, turn.triples)):
        return None
    # People's jokes at each other are too unlike a false claim to teach what one is.
    is_open = turn.meaning == "joke" or _KIDDING.search(turn.text)
    whole = {} if is_open else {"meaning": turn.meaning}
    return Example(turn.text, labelling.words, whole, turn.before)


class _Labelling:
    def __init__(self, text: str) -> None:
        matches = list(WORD.finditer(text))
        self.typed = [match[0] for match in matches]
        self.folded = list(map(fold, self.typed))
        self.words: list[Word] = [{} for _ in matches]
        self.sentences = [
            range(inside[0], inside[-1] + 1)
            for start, end in sentence_ranges(text)
            if (inside := [at for at, m in enumerate(matches) if start <= m.start() < end])
        ]
        self.spans: dict[int, Span] = {}
        self.reached = 0
        for sentence in self.sentences:
            self._as_holding_no_fact(sentence)

    def _as_holding_no_fact(self, sentence: range) -> None:
        found = self.folded[sentence.start : sentence.stop]
        asks, of_listener = "?" in found[-2:], not listed("second_person").isdisjoint(found)
        may_ask = asks or found[0] in _ASKING or (of_listener and found[-1].isalnum())
        last_clause = max((at + 1 for at in sentence if self.folded[at] == ","), default=0)
        for at in sentence:
            word, recent = self.words[at], self.folded[max(sentence.start, at - 3) : at]
            word["lasting"] = "no"
            if asks and at >= last_clause and (found[0] in _ASKING or len(found) < 9):
                word["kind"] = "question"
            elif not may_ask:
                word["kind"] = "no question"
            may_be_mention = (
                self.folded[at] in listed("first_person") | listed("second_person")
                or is_pronoun(self.folded[at])
                or not {*_OWNING, "the"}.isdisjoint(recent[-2:])
                or (self.typed[at][0].isupper() and at > sentence.start)
                or (self.typed[at].istitle() and not lexicon().is_ordinary(self.folded[at]))
            )
            if not may_ask and not may_be_mention:
                word["span"] = "outside"
            if clause := self._clause_label(at, sentence):
                word["clause"] = clause

    def _clause_label(self, at: int, sentence: range) -> str | None:
        word, after = self.folded[at], "".join(self.folded[at + 1 : at + 2])
        before = self.folded[at - 1]
        if at == sentence.start or (word in _JOINING and after in _SUBJECTS):
            return "start"
        if word in _SUBJECTS and before in _JOINING:
            return "inside"
        if word in _SUBJECTS and before == ",":
            return "start"
        may_start = word in _JOINING | _SUBJECTS | _OWNING | _ASKING or not before[-1].isalnum()
        return None if may_start or at - sentence.start < 3 else "inside"

    def add(self, triple: Triple) -> bool:
        relation = triple.relation.rstrip("".join(MODES))
        mode = MODES.get(triple.relation[-1], "yes")
        places = [p for p in self._places(triple.value) if self.spans.keys().isdisjoint(p)]
        if not places:
            return False
        value = next((place for place in places if place.start >= self.reached), places[0])
        sentence = next(one for one in self.sentences if value.start in one)
        subject = -1
        if triple.subject == "?":
            relation = "bare"
        elif triple.subject != "-":
            near = [p for p in self._places(triple.subject) if p.start in sentence]
            near = [p for p in near if p.stop <= value.start][::-1] + [
                p for p in near if p.start >= value.stop
            ]
            if near:
                subject = self._mention(near[0])
            elif fold(triple.subject) not in listed("first_person"):
                return False
        if relation == "does" and triple.value.lower().startswith("teach"):
            relation = "work"
        if not self.spans.keys().isdisjoint(value):
            return False
        self._put(Span(value.start, value.stop, relation, mode, subject=subject))
        for at in sentence:
            if self.words[at].get("kind") == "question":
                del self.words[at]["kind"]  # It may tell, as "did I say I'm a vet?" does.
        self._as_statement(value, value.start if subject < 0 else subject)
        self.reached = value.start
        return True

    def _as_statement(self, value: range, subject: int) -> None:
        between = range(min(subject, value.start), max(subject + 1, value.stop))
        is_one_clause = {*_JOINING, ","}.isdisjoint(self.folded[between.start : value.start])
        for at in between:
            self.words[at].update(kind="statement", lasting="yes")
            if at not in self.spans and self.folded[at] not in _SUBJECTS | _OWNING:
                self.words[at]["span"] = "outside"
            if at > between.start and (is_one_clause or at > value.start):
                self.words[at]["clause"] = "inside"

    def _mention(self, place: range) -> int:
        """Labels "my sister's dog" as three spans, and gives the first word of the last."""
        if place[-1] in self.spans:
            return self.spans[place[-1]].start
        owner, start = -1, place.start
        if len(place) > 1 and self.folded[start] in ("the", "a", "an"):
            start += 1
        for at in range(start, place.stop):
            closes = at + 1 == place.stop or self.folded[at + 1] in ("'s", "'")
            if self.folded[at] in ("'s", "'", "'m", "'ve"):
                start = at + 1
            elif closes or (at == start and self.folded[at] in _OWNING):
                if at not in self.spans:
                    self._put(Span(start, at + 1, "of" if owner >= 0 else "none", subject=owner))
                owner, start = self.spans[at].start, at + 1
        return owner

    def _put(self, span: Span) -> None:
        span.write_on(self.words)
        self.spans.update(dict.fromkeys(range(span.start, span.end), span))
        for at in range(span.start, span.end):
            self.words[at]["kind"] = "statement"

    def _places(self, phrase: str) -> list[range]:
        wanted = WORD.findall(re.sub(r"\s+//\s+", " ", fold(phrase)))
        return [
            range(at, at + len(wanted))
            for at in range(len(self.folded))
            if wanted and self.folded[at : at + len(wanted)] == wanted
        ]
