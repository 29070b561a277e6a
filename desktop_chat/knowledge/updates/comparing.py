"""Which stored facts a claim repeats, and which it contradicts."""

from sqlite_utils import Database

from desktop_chat.core.facts import PERSONA, USER, Fact
from desktop_chat.knowledge.english import (
    content_words,
    gist,
    has_word,
    head_noun,
    is_a,
    lexicon,
)
from desktop_chat.knowledge.graph import (
    TASTES,
    introductions,
    is_being,
    means_the_same,
    relation_named,
    value_gist,
)
from desktop_chat.knowledge.reader import WHICHEVER, Claim, value_type
from desktop_chat.store import facts as store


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
    if fact.relation is None or fact.value is None or claim.beside:
        return []
    denies = claim.past or not fact.positive
    relation = relation_named(fact.relation)
    relations = [fact.relation]
    if denies:
        relations += relation.ends if fact.value == WHICHEVER else relation.denies
    if claim.past and fact.value != WHICHEVER and fact.relation in (*TASTES, "studies"):
        relations.append("does")  # Giving up coffee ends drinking it.
    stored = store.facts_with_value(db, fact.persona_id, fact.relation, gist(fact.value), fact.node)
    if denies or fact.relation != "likes":
        stored += store.facts_about(db, fact.persona_id, [fact.node], relations)
    excludes = _is_denied if denies else _is_displaced
    return list({o.id: o for o in stored if o.current and excludes(fact, o, message)}.values())


def _is_denied(new: Fact, old: Fact, message: str) -> bool:
    if new.value_node and old.value_node:
        return old.value_node == new.value_node
    return new.id == old.id or (old.positive and (new.value == WHICHEVER or _covers(new, old)))


def _is_displaced(new: Fact, old: Fact, message: str) -> bool:
    value, known = new.value or "", old.value or ""
    if not old.positive:
        return _covers(old, new) if new.relation == "has" else gist(known) == gist(value)
    if new.relation == "is":
        if new.node in (USER, PERSONA):
            return False
        is_thing = not is_being(new.node.noun)
        types = {value_type(value), value_type(known)}
        return types in ({"number"}, {"colour"}) or (is_thing and types <= {"name", "number"})
    if new.relation == "is_a":
        return bool(new.node.owner) and has_word(message, "correcting", "changing")
    if not relation_named(new.relation or "").single:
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
