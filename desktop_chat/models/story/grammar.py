"""Matching one clause against the story grammar: "Ottoline sauntered into the conservatory"
becomes the pattern "1 went to 2" and the two mentions that fill its slots."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

import inflection

from desktop_chat.models.story.words import Words, lexicon, read_resource

MAX_MENTION_WORDS = 4
MAX_PHRASE_WORDS = 4


@dataclass(frozen=True)
class Mention:
    """A name, place or thing as it was written: "on" "the" "kitchen table"."""

    text: str
    determiner: str = ""
    after: str = ""
    is_kind: bool = False
    """Whether it is a plural that stands for a kind: "wolves" is what "a wolf" is one of."""

    @cached_property
    def key(self) -> str:
        """The same for every mention of it, whatever the case."""
        folded = self.text.casefold()
        return (inflection.singularize(folded) or folded) if self.is_kind else folded


Slots = dict[int, Mention]


@cache
def _rules(section: str) -> list[tuple[Words, str]]:
    return [(tuple(rule.split()), to) for rule, to in read_resource("grammar.toml")[section]]


def match_statement(words: Words) -> tuple[str, Slots] | None:
    return _first_match("statements", words, allow_tail=True)


def match_question(words: Words) -> tuple[str, Slots] | None:
    return _first_match("questions", words, allow_tail=False)


def match_mention(words: Words) -> Mention | None:
    """The words as one mention, if that is all they are."""
    return next((found for end, found in _Matcher(words).mentions(0) if end == len(words)), None)


def _first_match(section: str, words: Words, *, allow_tail: bool) -> tuple[str, Slots] | None:
    matcher = _Matcher(words)
    tails = lexicon().lists["tails"]
    for rule, pattern in _rules(section):
        for end, slots in matcher.match(rule, 0):
            if end == len(words) or (allow_tail and matcher.lower[end] in tails):
                if "afraid" in pattern:
                    plural = {1: "are" in matcher.lower, 2: 2 in slots and slots[2].text.islower()}
                    slots = {
                        n: replace(found, is_kind=plural[n] and not found.determiner)
                        for n, found in slots.items()
                    }
                return pattern, {n: found for n, found in slots.items() if str(n) in pattern}
    return None


class _Matcher:
    """Backtracks over the words of one clause. Each method yields the places where it can end."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self.lower = tuple(word.lower() for word in words)
        self.lexicon = lexicon()
        self._mentions: dict[int, list[tuple[int, Mention]]] = {}

    def match(self, rule: Words, start: int) -> Iterator[tuple[int, Slots]]:
        if not rule:
            yield start, {}
        elif rule[0].startswith("{"):
            number, _, kind = rule[0].strip("{}").partition(":")
            for middle, mention in self.mentions(start):
                if not kind or self._is_of_kind(mention, kind):
                    for end, slots in self.match(rule[1:], middle):
                        yield end, {int(number): mention, **slots}
        else:
            for middle in self._fixed(rule[0], start):
                yield from self.match(rule[1:], middle)

    def mentions(self, start: int) -> list[tuple[int, Mention]]:
        if start not in self._mentions:
            self._mentions[start] = list(self._find_mentions(start))
        return self._mentions[start]

    def _find_mentions(self, start: int) -> Iterator[tuple[int, Mention]]:
        if start >= len(self.words):
            return
        lists = self.lexicon.lists
        word, after = self.lower[start], self.lower[start - 1] if start else ""
        first = start + (word in lists["determiners"])
        determiner = word if first > start else ""
        for last in range(first, min(first + MAX_MENTION_WORDS, len(self.words))):
            is_modal = self.words[last] in lists["modals"] and not (determiner and last == first)
            if is_modal or self.lower[last] in lists["reserved"]:
                break
            if last > first and not determiner and self._splits_a_name(first, last):
                break
            yield last + 1, Mention(" ".join(self.words[first : last + 1]), determiner, after)
        if determiner == "her":
            yield first, Mention(word, "", after)

    def _splits_a_name(self, first: int, last: int) -> bool:
        """Neither "John thinks Mary" nor "buy milk" is one mention."""
        kinds = self.lexicon.kinds
        pronouns = self.lexicon.lists["subjects"] | self.lexicon.lists["objects"]
        return any(
            word in pronouns or (word,) in kinds["other"] or (word,) in kinds["take"]
            for word in self.words[first : last + 1]
        )

    def _is_of_kind(self, mention: Mention, kind: str) -> bool:
        if kind == "thing":
            return bool(mention.determiner) or mention.key in self.lexicon.lists["places"]
        if kind == "name":
            return not mention.determiner and (
                mention.text.istitle() or mention.text in self.lexicon.lists["objects"]
            )
        return not mention.determiner and (mention.text.lower(),) in self.lexicon.kinds[kind]

    def _fixed(self, element: str, start: int) -> Iterator[int]:
        if start < len(self.words):
            word = self.lower[start]
            if element.startswith("<"):
                yield from self._phrases(element.strip("<>?"), start)
            elif element.startswith("*"):
                if word.endswith(element[1:]) and word not in self.lexicon.lists["reserved"]:
                    yield start + 1
            elif word == element:
                yield start + 1
        if element.endswith("?"):
            yield start

    def _phrases(self, kind: str, start: int) -> Iterator[int]:
        phrases = self.lexicon.kinds[kind]
        if kind in self.lexicon.verb_kinds:
            helped = self.lower[start] in self.lexicon.lists["auxiliaries"]
            if helped and self.lower[start + 1 : start + 2] in phrases:
                yield start + 2
            if (self.lower[start],) in phrases:
                yield start + 1
            return
        for end in range(min(start + MAX_PHRASE_WORDS, len(self.words)), start, -1):
            if self.lower[start:end] in phrases:
                yield end
