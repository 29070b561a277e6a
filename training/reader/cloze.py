"""Turning a parsed statement into the questions that it answers, and some that it does not.

The questions are often clumsy. They teach the reader which words fill which gap; the written
questions in `questions/` teach it how people ask.
"""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spacy.tokens import Span, Token

from desktop_chat.knowledge.english.splitting import is_a

_CATEGORIES = (
    "pet animal drink fruit vegetable dessert food sport instrument colour language music game "
    "car flower plant book film clothing furniture tool illness exercise hobby job subject"
)
_PLACING = {"in", "at", "to", "near", "from", "into", "under", "behind", "inside", "around", "on"}
_TIMES = ("DATE", "TIME")
_POINTING = {"it", "that", "this", "they", "them", "those", "these", "there", "he", "she", "one"}
_DROPPED = ("cc", "conj", "intj", "punct", "mark", "parataxis", "dep", "advcl", "aux", "auxpass")
_SUBJECTS = ("nsubj", "nsubjpass")
_VAGUE = {"new", "good", "great", "few", "many", "other", "own", "favorite", "little", "same"}
_OBJECTS = ("dobj", "attr", "oprd", "acomp")


@dataclass(frozen=True)
class Cloze:
    direct: str
    """As in "where do I live"."""
    embedded: str
    """As in "where I live"."""
    answer: tuple[int, int] | None
    """Its characters in the text, or None if the statement does not say."""
    gist: str
    """The subject and verb. Two statements that share them may answer the same question."""


def clozes(sentence: Span, rng: random.Random) -> Iterator[Cloze]:
    if "?" in sentence.text:
        return
    for verb in sentence:
        is_clause = verb.dep_ in ("ROOT", "conj", "ccomp", "advcl")
        if is_clause and verb.pos_ in ("VERB", "AUX") and (subject := _subject(verb)):
            clause = _Clause(verb, subject, rng)
            if clause.is_usable():
                yield from clause.answered()
                yield from clause.unanswered()


class _Clause:
    def __init__(self, verb: Token, subject: Token, rng: random.Random) -> None:
        self.verb, self.subject, self.rng = verb, subject, rng
        self.helpers = _children(verb, "aux", "auxpass")
        self.verbs = [verb]
        while inner := [each for each in _children(self.verbs[-1], "xcomp") if each.pos_ == "VERB"]:
            self.verbs += inner[:1]
        self.parts = [part for each in self.verbs for part in each.children]
        self.who = _text(subject.subtree)
        if subject.lower_ in _POINTING and (meant := _antecedent(subject)):
            self.who = meant

    def is_usable(self) -> bool:
        is_supposed = any(part.lower_ in ("if", "unless", "hope") for part in self.parts)
        said = set(self.who.lower().split())
        return not is_supposed and len(said) < 6 and said.isdisjoint({*_POINTING, "you", "your"})

    def answered(self) -> Iterator[Cloze]:
        for part in self.parts:
            if part.dep_ in _OBJECTS and part.pos_ != "PRON":
                yield from self._on_object(part)
            elif part.dep_ in ("prep", "agent", "dative"):
                yield from self._on_phrase(part)
            elif part.dep_ in ("npadvmod", "advmod") and _is_time(part):
                yield self._ask("how often" if _is_habit(part) else "when", part)
            elif part.dep_ == "advcl" and (wh := _asking_for(part)):
                yield self._ask(wh, part)
            elif part.dep_ == "ccomp" and part.i > self.verb.i:
                yield self._ask("what", part)
        if len(self.verbs) > 1:
            yield self._ask(
                "what", self.verbs[1], "to do" if self.verbs[1].tag_ == "VB" else "doing"
            )
        yield from self._on_whole()

    def unanswered(self) -> Iterator[Cloze]:
        tokens = list(self.verb.sent.doc)
        lacking = []
        if not any(token.ent_type_ in _TIMES or token.lower_ == "when" for token in tokens):
            lacking += ["when", "what time", "how long", "what year"]
        if not any(token.lower_ in _PLACING or token.ent_type_ == "GPE" for token in tokens):
            lacking += ["where", "where", "in which city"]
        if (
            lacking
            and self.verb.tag_ in ("VBD", "VBG", "VBN")
            and _children(self.verbs[-1], "dobj", "prep")
        ):
            asked = self._ask(self.rng.choice(lacking), None)
            yield Cloze(asked.direct, asked.embedded, None, asked.gist)

    def _on_object(self, noun: Token) -> Iterator[Cloze]:
        if noun.dep_ == "acomp":
            yield from (found for p in _children(noun, "prep") for found in self._on_phrase(p))
            kept = _text(t for p in _children(noun, "prep", "advcl") for t in p.subtree)
            yield self._ask("how", noun, kept)
            return
        yield self._ask(self._wh(noun), noun)
        yield from self._on_noun(noun, noun, "")
        for phrase in _children(noun, "prep"):
            yield from self._on_phrase(phrase)

    def _on_noun(self, noun: Token, gap: Token, tail: str) -> Iterator[Cloze]:
        if noun.pos_ != "NOUN":
            return
        if _children(noun, "nummod"):
            yield self._ask(f"how many {noun.text}", gap, tail, noun)
        if any(each.lower_ not in _VAGUE for each in _children(noun, "amod", "compound")):
            wh = self.rng.choice(["what kind of", "what type of", "which", "what", "what sort of"])
            yield self._ask(f"{wh} {noun.text}", gap, tail, noun)
        for name in (t for t in noun.subtree if t.pos_ == "PROPN" and t.dep_ in ("appos", "oprd")):
            forms = "what is my {}'s name", "what is my {} called", "what's the name of my {}"
            direct = self.rng.choice(forms).format(noun.text)
            yield Cloze(
                direct, f"what my {noun.text} is called", _span(name), f"{noun.lemma_} name"
            )
            yield self._ask(f"which {noun.text}", gap, tail, name)

    def _on_phrase(self, preposition: Token) -> Iterator[Cloze]:
        for noun in _children(preposition, "pobj", "pcomp"):
            word = preposition.lower_
            if noun.pos_ == "PRON":
                continue
            if _is_time(noun):
                yield self._ask("how long" if word in ("for", "since") else "when", preposition)
            elif word == "because":
                yield self._ask("why", preposition)
            elif word == "by" and noun.pos_ == "VERB":
                yield self._ask("how", preposition)
            else:
                is_place = noun.ent_type_ in ("GPE", "LOC", "FAC", "ORG") or any(
                    is_a(noun.lemma_, kind) for kind in ("location", "structure", "furniture")
                )
                if word in _PLACING and (is_place or word == "at"):
                    yield self._ask("where", preposition, "from" * (word == "from"))
                else:
                    yield self._ask(self._wh(noun), noun)
                yield from self._on_noun(noun, noun, "")

    def _on_whole(self) -> Iterator[Cloze]:
        verb, who = self.verb, self.who
        whole = _span(verb)
        nouns = [t for t in verb.subtree if t.pos_ in ("NOUN", "PROPN") and t.dep_ != "compound"]
        if self.subject.pos_ != "PRON":
            rest = _text([*self.helpers, verb, *self._rest(None)])
            wh = "who" if self._wh(self.subject) == "who" else "what"
            if len(rest.split()) > 2:
                yield Cloze(f"{wh} {rest}", f"{wh} {rest}", _span(self.subject), self._gist)
            if verb.tag_ in ("VBD", "VBN"):
                either = f"what happened {self.rng.choice(['to', 'with'])} {who}"
                yield Cloze(either, either, whole, self._gist)
        if verb.pos_ == "VERB" and verb.tag_ == "VBD":
            setting = [p for p in self.parts if p.dep_ in ("prep", "npadvmod") and p.i > verb.i + 1]
            tail = _text(setting[-1].subtree) if setting else ""
            if tail or self.subject.pos_ != "PRON":
                yield Cloze(
                    f"what did {who} do {tail}", f"what {who} did {tail}", whole, self._gist
                )
        if nouns:
            noun = self.rng.choice(nouns)
            topic = _text(t for t in noun.subtree if t.i <= noun.i)
            told = f"what did I say about {topic}", f"what I told you about {topic}"
            asked = self._ask("", None)
            forms = [told, (asked.direct, f"if {asked.embedded}")]
            if verb.tag_ == "VBD" and not _children(verb, "neg"):
                cue = self.rng.choice(["when", "when", "that time", "the time", "how"])
                forms += [(f"{'do you ' * (verb.i % 2)}remember {cue} {asked.embedded}", "")] * 2
            yield Cloze(*self.rng.choice(forms), whole, self._gist)

    def _wh(self, noun: Token) -> str:
        is_role = noun.dep_ == "attr" or noun.head.lower_ == "as" or noun.head.lemma_ == "have"
        if noun.ent_type_ == "PERSON" or (not is_role and is_a(noun.lemma_, "person")):
            return "who"
        kinds = [kind for kind in _CATEGORIES.split() if is_a(noun.lemma_, kind)]
        kinds = [kind for kind in kinds if kind != noun.lemma_]
        if kinds and self.rng.random() < 0.7:
            return f"{self.rng.choice(['what', 'which', 'what kind of'])} {kinds[0]}"
        return "how much" if noun.ent_type_ == "MONEY" else "what"

    def _ask(
        self, wh: str, gap: Token | None, tail: str = "", answer: Token | None = None
    ) -> Cloze:
        verb, rest = self.verb, _text(self._rest(gap))
        negation = "not" if wh and _children(verb, "neg") else ""
        if self.helpers or verb.lemma_ == "be":
            first, *others = [*self.helpers, verb]
            helper, main = _spelt_out(first), _text(others)
            stated = f"{helper} {negation} {main}"
        else:
            helper = {"VBD": "did", "VBZ": "does"}.get(verb.tag_, "do")
            main, stated = verb.lemma_, f"{negation} {verb.text}"
        return Cloze(
            f"{wh} {helper} {self.who} {negation} {main} {rest} {tail}",
            f"{wh} {self.who} {stated} {rest} {tail}",
            _span(answer or gap or verb),
            self._gist,
        )

    def _rest(self, gap: Token | None) -> list[Token]:
        """What follows the verb, less the gap and, at random, what a question could leave out."""
        left_out = set(gap.subtree) if gap else set()
        needed = set(gap.ancestors) if gap else set()
        for token in self.verb.subtree:
            is_optional = token.dep_ in ("advmod", "amod", "relcl", "acl", "npadvmod", "appos")
            is_dropped = token.dep_ in _DROPPED and token.tag_ != "TO"
            chance = 1 if is_dropped else 0.7 if is_optional else 0.25 * (token.dep_ == "prep")
            if token != self.verb and token not in needed and self.rng.random() < chance:
                left_out.update(token.subtree)
        kept = [t for t in self.verb.subtree if t.i > self.verb.i and t not in left_out]
        return [token for token in kept if token.dep_ != "neg"]

    @property
    def _gist(self) -> str:
        verb = self.verbs[-1].lemma_
        return f"{self.subject.lemma_.lower()} {'like' if verb in ('love', 'enjoy') else verb}"


def _subject(verb: Token) -> Token | None:
    if found := _children(verb, *_SUBJECTS):
        return found[-1]
    return _subject(verb.head) if verb.dep_ == "conj" else None


def _antecedent(pronoun: Token) -> str:
    """The last thing that the text spoke of. That is right often enough to learn from."""
    is_person = pronoun.lower_ in ("he", "she")
    for token in reversed(pronoun.doc[: pronoun.i]):
        is_topic = token.pos_ == "NOUN" and token.dep_ in ("dobj", "nsubj", "attr", "pobj")
        if is_topic and not _is_time(token) and is_a(token.lemma_, "person") == is_person:
            name = _text([*_children(token, "compound"), token])
            return f"{'my' if is_person or _children(token, 'poss') else 'the'} {name}"
    return ""


def _asking_for(clause: Token) -> str:
    first = clause.left_edge.lower_
    if first in ("because", "since", "so", "to", "as", "cause"):
        return "why"
    return "when" if first in ("when", "after", "before", "while") else ""


def _is_time(token: Token) -> bool:
    return token.ent_type_ in _TIMES


def _is_habit(token: Token) -> bool:
    return any(
        each.lower_ in ("every", "once", "twice", "times", "daily") for each in token.subtree
    )


def _spelt_out(helper: Token) -> str:
    return "is" if helper.lower_ in ("'s", "’s") else helper.norm_


def _children(token: Token, *roles: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in roles]


def _span(token: Token) -> tuple[int, int]:
    words = [each for each in token.subtree if not each.is_punct] or [token]
    return words[0].idx, words[-1].idx + len(words[-1])


def _text(tokens: Iterable[Token]) -> str:
    return " ".join(token.text for token in tokens).replace(" 's", "'s").replace(" - ", "-")
