"""Label real sentences from their dependency parses, so that the tagger sees real syntax.

Needs spaCy and en_core_web_sm. A sentence that these rules cannot be sure of is left out.
Only MSC's test split is read: its validation split continues ConvAI2's and is kept for measuring.

python -m training.knowledge.silver
"""

import json
import random
from dataclasses import asdict
from typing import Any

from desktop_chat.knowledge.english.words import WORD, fold, is_a, is_time, listed, sentences
from training.data import RUNS
from training.knowledge.examples import Clause, Span, msc_turns
from training.knowledge.grammar import rule_words

Token = Any
OUTPUT = RUNS / "knowledge" / "silver.jsonl"
SENTENCES = 22_000
OPINION, UNSURE, PASSING, ABSTRACT = (
    rule_words(name) for name in ("opinion_verb", "unsure_verb", "passing", "abstract")
)
OBJECT_RELATIONS = {"like": "likes", "love": "likes", "enjoy": "likes", "prefer": "likes"}
OBJECT_RELATIONS |= {"hate": "likes", "dislike": "likes", "have": "has", "own": "has"}


class UnsureError(Exception):
    pass


def children(token: Token, *deps: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in deps]


def clause_heads(head: Token) -> list[Token]:
    joined = [
        child
        for child in children(head, "conj", "ccomp", "parataxis")
        if children(child, "nsubj", "nsubjpass", "expl")
        and (child.dep_ != "ccomp" or child.i < head.i)
    ]
    return [head, *(found for child in joined for found in clause_heads(child))]


class Labeller:
    """Labels one clause: the words in [start, end) of a parsed sentence."""

    def __init__(self, head: Token, start: int, end: int) -> None:
        self.head, self.tokens = head, head.doc[start:end]
        self.words = list(WORD.finditer(self.tokens.text))
        self.spans: list[Span] = []

    def clause(self, is_question: bool) -> Clause:
        words = [word[0] for word in self.words]
        if is_question:
            return Clause(words, "question", None)
        return Clause(words, "statement", self.spans) if self._states() else Clause(words, "chat")

    def _add(
        self,
        first: Token,
        last: Token,
        relation: str = "none",
        subject: int = -1,
        mode: str = "yes",
    ) -> int:
        low = first.idx - self.tokens.start_char
        high = last.idx + len(last) - self.tokens.start_char
        inside = [i for i, word in enumerate(self.words) if low <= word.start() < high]
        if not 0 < len(inside) <= 8 or any(
            s.start <= i < s.end for s in self.spans for i in inside
        ):
            raise UnsureError
        self.spans.append(Span(inside[0], inside[-1] + 1, relation, mode, subject=subject))
        return inside[0]

    def _mention(self, noun: Token) -> int:
        first = min([noun, *children(noun, "compound", "amod", "nummod")], key=lambda t: t.i)
        first = first if first == noun else first.left_edge
        owners = children(noun, "poss")
        if children(noun, "appos") or (noun.pos_ == "PROPN" and owners):
            raise UnsureError
        if not owners:
            return self._add(first, noun)
        return self._add(first, noun, "of", self._mention(owners[0]))

    def _values(self, noun: Token, relation: str, subject: int, mode: str) -> None:
        for item in [noun, *(other for other in noun.conjuncts if other.i > noun.i)]:
            if (
                item.pos_ == "PRON"
                or item.lower_ in listed("vague")
                or children(item, "appos", "acl")
            ):
                raise UnsureError
            ends = children(item, "conj", "cc", "punct", "advcl", "relcl")
            stop = min((t.left_edge.i for t in ends if t.i > item.i), default=item.right_edge.i + 1)
            self._add(item.left_edge, item.doc[stop - 1], relation, subject, mode)

    def _states(self) -> bool:
        head = self.head
        subjects = children(head, "nsubj", "nsubjpass")
        lowered = {token.lower_ for token in self.tokens}
        if not subjects:
            if head.tag_ != "VB" and head.pos_ != "INTJ" and not children(head, "expl"):
                if head.pos_ != "ADJ" and len(self.words) > 1 and not lowered & ABSTRACT:
                    raise UnsureError
            elif head.lemma_ in UNSURE | {*OBJECT_RELATIONS, "forget", "call"}:
                raise UnsureError
            return False
        subject = subjects[0]
        modals = {token.lower_ for token in children(head, "aux")}
        if modals & {"would", "could", "should", "might", "may", "must", "'d", "’d"}:
            return False
        if lowered & {"if", "maybe", "someday", "hopefully", "perhaps"} or head.lemma_ in OPINION:
            return False
        owned = [owner.lower_ for owner in children(subject, "poss")]
        if subject.lower_ == "you" or owned == ["your"] or "favorite" in lowered:
            if head.lemma_ in UNSURE | {*OBJECT_RELATIONS} or owned or "favorite" in lowered:
                raise UnsureError
            return False
        personal = subject.lower_ in ("i", "we", "he", "she") or owned or subject.pos_ == "PROPN"
        is_definite = [det.lower_ for det in children(subject, "det")] == ["the"]
        if not personal and not (is_definite and head.lemma_ not in ("be", "have", "look")):
            if children(head, "prep") and head.lemma_ == "be" and subject.lower_ != "that":
                raise UnsureError
            if subject.pos_ == "NOUN" and any(t.like_num for t in self.tokens):
                raise UnsureError
            if (
                lowered & {"my", "mine", "name", "named", "called", "live"}
                or subject.lower_ == "they"
            ):
                raise UnsureError
            return False
        if {"name", "named", "called", "anymore", "longer", "used"} & lowered:
            raise UnsureError
        for other in head.conjuncts:
            if other in self.tokens and other.lemma_ in UNSURE | {*OBJECT_RELATIONS, "be"}:
                raise UnsureError
        return self._predicate(subject, self._mention(subject), modals)

    def _predicate(self, subject: Token, at: int, modals: set[str]) -> bool:
        head, lemma = self.head, self.head.lemma_
        mode = "no" if bool(children(head, "neg")) != (lemma in ("hate", "dislike")) else "yes"
        present = head.tag_ in ("VBP", "VBZ") or (
            head.tag_ == "VB" and bool(modals & {"do", "does"})
        )
        objects = children(head, "dobj", "attr", "acomp", "xcomp")
        first = objects[0] if objects else None
        if first is not None and (first.lower_ in PASSING or first.lemma_ in ABSTRACT):
            return lemma not in ("be", "have", "do", "get", *OBJECT_RELATIONS)
        if lemma in OBJECT_RELATIONS and present:
            if first is None or first.pos_ == "PRON" or first.lower_ in listed("vague"):
                return False
            if OBJECT_RELATIONS[lemma] == "has" and first.dep_ == "xcomp":
                return True
            self._values(first, OBJECT_RELATIONS[lemma], at, mode)
        elif lemma == "be" and present:
            if first is None or is_time(self.tokens.text):
                raise UnsureError
            if first.dep_ == "attr":
                if not is_a(first.text, "worker") and not is_a(first.text, "professional"):
                    raise UnsureError
                self._values(first, "job", at, mode)
            elif subject.lower_ in ("i", "we") or first.lower_ in (
                "old",
                "allergic",
                "afraid",
                "scared",
                "married",
                "retired",
                "single",
            ):
                raise UnsureError
            else:
                self._values(first, "is", at, mode)
        elif lemma == "live" and present:
            places = [
                t for p in children(head, "prep") if p.lower_ == "in" for t in children(p, "pobj")
            ]
            if not places or len(children(head, "prep")) > 1:
                raise UnsureError
            self._values(places[0], "home", at, mode)
        elif lemma in UNSURE:
            raise UnsureError
        elif not any(
            t.pos_ in ("NOUN", "PROPN", "NUM") and t.i > head.i and t.lemma_ not in ABSTRACT
            for t in self.tokens
        ):
            return False
        return True


def label(doc: Any) -> list[Clause]:
    roots = [token for token in doc if token.dep_ == "ROOT"]
    heads = sorted((head for root in roots for head in clause_heads(root)), key=lambda t: t.i)
    starts = []
    for before, head in zip([None, *heads], heads, strict=False):
        own = [
            t.left_edge.i for t in head.lefts if t not in heads and t.dep_ not in ("punct", "intj")
        ]
        start = min([head.i, *own])
        if before is not None and start <= before.i:
            raise UnsureError
        starts.append(start - 1 if start and doc[start - 1].dep_ == "cc" else start)
    clauses = [Clause(WORD.findall(doc[: starts[0]].text), "chat")] if starts[0] else []
    for head, start, end in zip(heads, starts, [*starts[1:], len(doc)], strict=True):
        inverted = fold(doc[start].text) in rule_words("question_word")
        asks = end == len(doc) and doc[-1].text == "?"
        if inverted and not asks:
            raise UnsureError
        clauses.append(Labeller(head, start, end).clause(asks))
    return clauses


def main() -> None:
    import spacy

    turns = (turn["text"] for session in (1, 2, 3, 4) for turn in msc_turns("test", session))
    found = sorted({" ".join(s.split()) for turn in turns for s in sentences(turn) if len(s) < 130})
    random.Random(0).shuffle(found)
    parser = spacy.load("en_core_web_sm", exclude=["ner"])
    OUTPUT.parent.mkdir(parents=True, exist_ok=True)
    with OUTPUT.open("w", encoding="utf-8") as out:
        for doc in parser.pipe(found[:SENTENCES]):
            try:
                clauses = [asdict(clause) for clause in label(doc) if clause.words]
            except UnsureError:
                continue
            print(json.dumps(clauses), file=out)


if __name__ == "__main__":
    main()
