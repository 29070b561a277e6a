"""Which stored facts a claim repeats, and which it contradicts."""

from sqlite_utils import Database

from desktop_chat.core.facts import PERSONA, USER, Fact, node_noun
from desktop_chat.knowledge.english.lexicon import lexicon
from desktop_chat.knowledge.english.words import (
    content_words,
    gist,
    has_word,
    head_noun,
    is_a,
    is_time,
    listed,
    words,
)
from desktop_chat.knowledge.graph.entities import introductions
from desktop_chat.knowledge.graph.ontology import (
    is_being,
    means_the_same,
    relation_named,
    value_gist,
)
from desktop_chat.knowledge.reader.claims import Claim
from desktop_chat.knowledge.reader.values import value_type
from desktop_chat.store import facts as store

_DENIED_WITH = {
    "likes": ["hobby", "plays"],
    "has": ["drives"],
    "is": ["is_a", "status", "job"],
    "is_a": ["is", "status", "job"],
    "job": ["is_a", "work"],
}
"""Denying a value for one relation denies it for these as well."""
_LIKE_STATEMENTS = 8


def repeats(db: Database, fact: Fact) -> list[Fact]:
    """The stored facts that say the same, retired ones too."""
    if fact.value_node:
        return introductions(db, fact.persona_id, fact.value_node)
    key = value_gist(fact.relation, fact.value or fact.text)
    found = store.facts_with_value(db, fact.persona_id, fact.relation, key, fact.node)
    if fact.relation is None:
        negated = has_word(fact.text, "negation")
        return [old for old in found if has_word(old.text, "negation") == negated]
    if fact.relation == "name":  # "Bea Smith" says more than "Bea".
        found = [old for old in found if len(old.value or "") >= len(fact.value or "")]
    return [old for old in found if old.positive == fact.positive and fact.value]


def conflicts(db: Database, claim: Claim, message: str = "") -> list[Fact]:
    """The current facts that cannot be true if the claim is."""
    fact = claim.fact
    if fact.relation is None or fact.value is None:
        # Nearly every fact has an "I" or a "the", and ranking them all is slow.
        telling = [word for word in words(fact.text) if word not in listed("function")]
        near = store.facts_with_words(
            db, fact.persona_id, telling or words(fact.text), _LIKE_STATEMENTS
        )
        return [old for old in near if old.current and _supersedes(fact, old, message)]
    denies = claim.past or not fact.positive
    relations = [fact.relation, *(_DENIED_WITH.get(fact.relation, []) if denies else [])]
    stored = store.facts_with_value(db, fact.persona_id, fact.relation, gist(fact.value), fact.node)
    if denies or fact.relation != "likes":
        stored += store.facts_about(db, fact.persona_id, [fact.node], relations)
    excludes = _is_denied if denies else _is_displaced
    return list({o.id: o for o in stored if o.current and excludes(fact, o, message)}.values())


def _is_denied(new: Fact, old: Fact, message: str) -> bool:
    if new.value_node and old.value_node:
        return old.value_node == new.value_node
    return old.positive and (not new.value or _covers(new, old))


def _is_displaced(new: Fact, old: Fact, message: str) -> bool:
    value, known = new.value or "", old.value or ""
    if not old.positive:
        return _covers(old, new) if new.relation == "has" else gist(known) == gist(value)
    if new.relation == "is":
        is_thing = new.node not in (USER, PERSONA) and not is_being(node_noun(new.node))
        types = {value_type(value), value_type(known)}
        return types in ({"number"}, {"colour"}) or (is_thing and types <= {"name", "number"})
    if new.relation == "is_a":
        return "/" in new.node and has_word(message, "correcting", "changing")
    if not relation_named(new.relation or "").single or new.text.startswith("One of"):
        return False
    if new.relation in ("job", "employer") and has_word(message, "adding"):
        return False
    # Porto is in Portugal, so both can be home.
    places = gist(value), gist(known)
    return not (lexicon().is_inside(*places) or lexicon().is_inside(*reversed(places)))


def _covers(denial: Fact, other: Fact) -> bool:
    """No coffee means no black coffee, and no pets no cat."""
    wide, narrow = denial.value or "", other.value or ""
    length = len(content_words(wide))
    if denial.relation == "has" and length == 1 and is_a(narrow, head_noun(wide)):
        return True
    return means_the_same(wide, narrow) and length <= len(content_words(narrow))


def _supersedes(new: Fact, old: Fact, message: str) -> bool:
    """For a statement with no triple, such as "I moved the key to the shed"."""
    told = set(content_words(new.text))
    if old.relation in ("place", "time", "is"):
        same_thing = set(content_words(node_noun(old.node))) <= told and "/" in old.node
        answers = {
            "place": has_word(new.text, "placing") and not is_being(node_noun(old.node)),
            "time": is_time(new.text),
            "is": value_type(new.text) == value_type(old.value or "") == "number",
        }
        return same_thing and answers[old.relation] and has_word(new.text, "putting")
    if old.relation or old.node != new.node:
        return False
    differing = (told ^ set(content_words(old.text))) - listed("changing") - listed("correcting")
    if not differing:
        return has_word(old.text, "negation") != has_word(new.text, "negation")
    only_details = all(
        is_time(word) or word in listed("number") or word[0].isdigit() for word in differing
    )
    return only_details and has_word(message, "correcting", "changing")
