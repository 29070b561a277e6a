"""How far an erase reaches: which facts go, which words surely mean them, and which only may."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlite_utils import Database

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.english import gist, is_a, lexicon
from desktop_chat.knowledge.erasure.phrases import Phrase, Piece, meaningful, pieces, spans_of
from desktop_chat.knowledge.erasure.rarity import has_digit, is_rare
from desktop_chat.knowledge.graph import is_person
from desktop_chat.store import facts as store
from desktop_chat.store.messages import ids_with_word
from desktop_chat.store.personas import list_personas

HOUSEHOLD_MESSAGES = 10
"""In more messages than this, a word is part of how these people talk: a shop, an app, slang."""
_LONG_NUMBER_DIGITS = 6
_NAMING = ("name", "address", "home")
_STREET = re.compile(r"\b\d+[a-z]?,? [A-Z]\w+ [A-Z]\w+")
_WEB_HOST = re.compile(r"@\S+|://[^\s/]+")


@dataclass
class Reach:
    facts: list[Fact] = field(default_factory=list)
    kept: list[Fact] = field(default_factory=list)
    certain: set[Phrase] = field(default_factory=set)
    """These can only mean what is being erased, so they go wherever they are."""
    loose: set[Phrase] = field(default_factory=set)
    """These may mean something else, so they go only with the user's agreement."""
    own: set[Phrase] = field(default_factory=set)
    """Single words, which go from the request and from the replies that drew on the facts."""


def reach_of(db: Database, facts: Sequence[Fact]) -> Reach:
    everything = store.every_fact(db)
    doomed = _with_dependents(facts, everything)
    reach = Reach(list(doomed.values()), [fact for fact in everything if fact.id not in doomed])
    names = [one.name for one in list_personas(db)]
    names += [fact.value or "" for fact in reach.kept if fact.relation == "name"]
    needed = [f.text for f in reach.kept if f.relation or f.persona_id is not None]
    taken, in_use = _bases(names), _bases([*names, *needed])
    for fact in reach.facts:
        if fact.value_node and (is_person(fact.value or "") or is_a(fact.value or "", "relative")):
            continue  # Forgetting an aunt says nothing of the word "aunt".
        # A name goes with every fact that uses it. A place stays if someone else lives there.
        spoken_for = taken if fact.relation == "name" else in_use
        reach.certain.update(one for one in _certain(db, fact) if not one.words <= spoken_for)
        reach.loose.update(_loose(fact))
        reach.own.update(single_words(meaningful(fact.value or fact.text)))
    return reach


def take_along(reach: Reach) -> None:
    """Add the facts that hold a certain phrase to those that go."""
    holding = [fact for fact in reach.kept if reach.certain and spans_of(fact.text, reach.certain)]
    gone = {fact.id for fact in holding}
    reach.facts += holding
    reach.kept = [fact for fact in reach.kept if fact.id not in gone]


def single_words(found: Iterable[Piece]) -> set[Phrase]:
    return {Phrase(frozenset([piece.base])) for piece in found}


def _with_dependents(facts: Sequence[Fact], everything: Sequence[Fact]) -> dict[int, Fact]:
    """With every other telling of them, and all that is known of a person or pet they introduce."""

    def claim(fact: Fact) -> tuple[object, ...]:
        return (
            fact.persona_id,
            fact.node,
            fact.relation,
            fact.value_node,
            gist(fact.value or fact.text),
        )

    claims = set(map(claim, facts))
    places = {one[:3] for one in claims}
    roots = [(fact.persona_id, fact.value_node) for fact in facts if fact.value_node]
    return {
        fact.id: fact
        for fact in everything
        if ((fact.persona_id, fact.node, fact.relation) in places and claim(fact) in claims)
        or any(fact.persona_id == id_ and fact.node.is_within(root) for id_, root in roots)
    }


def _certain(db: Database, fact: Fact) -> set[Phrase]:
    value = fact.value or fact.text
    rare = [piece for piece in pieces(_WEB_HOST.sub("", value)) if is_rare(piece.word)]
    numbers = [piece for piece in rare if has_digit(piece.word)]
    # In a sentence of another language, every word would pass for rare.
    if not fact.value and 3 * (len(rare) - len(numbers)) > len(pieces(value)):
        rare = numbers

    def is_particular(piece: Piece) -> bool:
        if piece in numbers or (fact.relation in _NAMING and piece.base not in lexicon().proper):
            return True
        return len(ids_with_word(db, piece.word)) <= HOUSEHOLD_MESSAGES

    wholes = [value] if fact.value and _is_particular_as_a_whole(fact) else []
    wholes += _STREET.findall(value)
    together = [_bases_of(meaningful(whole)) for whole in wholes]
    return single_words(filter(is_particular, rare)) | {
        Phrase(words, together=True) for words in together if len(words) > 1
    }


def _is_particular_as_a_whole(fact: Fact) -> bool:
    """Whether the value is unique even with no rare word: "Bill Turner", "14 Mill Lane"."""
    value = fact.value or ""
    digits = sum(map(str.isdigit, value))
    return (
        fact.relation == "name"
        or (fact.relation == "address" and digits > 0)
        or digits >= _LONG_NUMBER_DIGITS
        or "@" in value
    )


def _loose(fact: Fact) -> set[Phrase]:
    found = meaningful(fact.value or fact.text)
    if fact.relation == "name":
        return {Phrase(frozenset([piece.word]), exact=True) for piece in found}
    return {Phrase(_bases_of(found)), *single_words(one for one in found if is_rare(one.word))}


def _bases(texts: Iterable[str]) -> frozenset[str]:
    return _bases_of(piece for text in texts for piece in pieces(text))


def _bases_of(found: Iterable[Piece]) -> frozenset[str]:
    return frozenset(piece.base for piece in found)
