"""Settling a claim against the store: what it repeats, what it replaces, and what it adds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlite_utils import Database

from desktop_chat.core.facts import PERSONA, USER, Change, Fact, Origin, node_noun
from desktop_chat.knowledge.claims import Claim
from desktop_chat.knowledge.lexicon import lexicon
from desktop_chat.knowledge.ontology import is_being, means_the_same, relation_named, value_gist
from desktop_chat.knowledge.values import value_type
from desktop_chat.knowledge.words import content_words, gist, has_word, head_noun, is_a
from desktop_chat.store import facts as store
from desktop_chat.store.database import transaction


@dataclass(frozen=True, slots=True)
class Telling:
    """The occasion on which claims were made."""

    origin: Origin
    text: str
    time: datetime
    message_id: int | None = None
    just_told: Sequence[Fact] = ()
    """The facts of the message before, which "no wait" may be taking back."""


def settle(db: Database, claims: Sequence[Claim], telling: Telling) -> list[Change]:
    changes: list[Change] = []
    with transaction(db):
        for claim in claims:
            changes += _settle(db, claim, telling, [change.fact for change in changes])
    return changes


def repeats(db: Database, fact: Fact) -> list[Fact]:
    """The stored facts that say the same, retired ones too."""
    if fact.value_node:
        had = store.facts_about(db, fact.persona_id, [fact.node], ["has"])
        return [old for old in had if old.value_node == fact.value_node]
    key = value_gist(fact.relation, fact.value or fact.text)
    found = store.facts_with_value(db, fact.persona_id, fact.relation, key, fact.node)
    if fact.relation is None:
        return [
            old
            for old in found
            if has_word(old.text, "negation") == has_word(fact.text, "negation")
        ]
    return [
        old
        for old in found
        if old.positive == fact.positive
        and (fact.relation != "name" or len(old.value or "") >= len(fact.value or ""))
    ]


def conflicts(db: Database, claim: Claim, text: str = "") -> list[Fact]:
    """The current facts that cannot be true if the claim is."""
    fact = claim.fact
    if fact.relation is None or fact.value is None:
        return []
    names = [fact.relation]
    if fact.relation == "likes":
        names += ["hobby"]
    elif fact.relation in ("is", "is_a") and (claim.past or not fact.positive):
        names = ["is", "is_a", "status", "job"]
    elif fact.relation == "has" and (claim.past or not fact.positive):
        names += ["drives"]
    stored = store.facts_about(db, fact.persona_id, [fact.node], names)
    stored += store.facts_with_value(
        db, fact.persona_id, fact.relation, gist(fact.value), fact.node
    )
    return list(
        {old.id: old for old in stored if old.current and _excludes(claim, old, text)}.values()
    )


def _excludes(claim: Claim, old: Fact, text: str) -> bool:
    new, value, known = claim.fact, claim.fact.value or "", old.value or ""
    if claim.past and new.value_node and old.value_node:
        return old.value_node == new.value_node
    if claim.past or not new.positive:
        return old.positive and (not value or _covers(value, known, new.relation == "has"))
    if not old.positive:
        return _covers(known, value, new.relation == "has") and (
            new.relation == "has" or gist(known) == gist(value)
        )
    if new.relation == "is":
        kind = value_type(value)
        is_thing = new.node not in (USER, PERSONA) and not is_being(node_noun(new.node))
        exclusive = kind in ("number", "colour") or (kind == "name" and is_thing)
        return (exclusive and kind == value_type(known)) or (
            is_thing and {kind, value_type(known)} == {"name", "number"}
        )
    if new.relation == "is_a":
        return "/" in new.node and has_word(text, "correcting", "changing")
    if not relation_named(new.relation or "").single or new.text.startswith("One of"):
        return False
    if new.relation in ("job", "employer") and has_word(text, "adding"):
        return False
    # Porto is in Portugal, so both can be home.
    ends = gist(value), gist(known)
    return not (lexicon().is_inside(*ends) or lexicon().is_inside(*reversed(ends)))


def _covers(wide: str, narrow: str, by_kind: bool) -> bool:
    """Whether denying `wide` denies `narrow`: no coffee means no black coffee, no pets no cat."""
    if by_kind and len(content_words(wide)) == 1 and is_a(narrow, head_noun(wide)):
        return True
    return means_the_same(wide, narrow) and len(content_words(wide)) <= len(content_words(narrow))


def _settle(db: Database, claim: Claim, telling: Telling, siblings: list[Fact]) -> list[Change]:
    fact = replace(
        claim.fact,
        origin=telling.origin,
        message_id=telling.message_id,
        time=telling.time,
        pinned=telling.origin == "typed",
        needs_review=telling.origin == "import",
    )
    same = repeats(db, fact) if fact.value != "" else []
    rivals = [old for old in conflicts(db, claim, telling.text) if claim.past or old not in same]
    if not claim.past and fact.positive and not has_word(telling.text, "retracting"):
        rivals = [old for old in rivals if old not in siblings]
    if (
        not claim.past
        and (held := [old for old in same if old.current])
        and not _says_more(claim, held[0])
    ):
        if fact.pinned:
            store.change_fact(db, held[0], pinned=True, needs_review=False)
        if not rivals:
            return []
    if claim.implied and same and not claim.past:
        return []
    rivals += [old for old in same if old.current and old not in rivals]
    rivals += [
        old for old in telling.just_told if _is_taken_back(old, fact, telling) and old not in rivals
    ]
    if fact.relation == "home" and rivals:
        rivals += [
            a
            for a in store.facts_about(db, fact.persona_id, [fact.node], ["address"])
            if a.current and a not in siblings and has_word(telling.text, "moving")
        ]

    # A persona cannot be talked out of its facts, by the user or by its own replies.
    if rivals and fact.persona_id is not None and telling.origin in ("chat", "reply"):
        return []
    if (pinned := [old for old in rivals if old.pinned]) and not fact.pinned:
        return [Change("kept", pinned[0])]
    outdated = (
        any(old.time and old.time > telling.time for old in rivals) and telling.origin == "import"
    )
    retired = [] if outdated else [store.change_fact(db, old, ended=telling.time) for old in rivals]
    only_denies = not fact.positive and relation_named(fact.relation or "is").single
    if (claim.past and retired) or only_denies or fact.value == "":
        return [Change("retired", old) for old in retired]
    if claim.past or outdated:
        if same:
            return []
        fact = replace(fact, ended=telling.time)
    added = store.add_fact(db, fact, value_gist(fact.relation, fact.value or fact.text))
    if fact.relation == "name" and "/" in fact.node and not fact.text.startswith("One of"):
        # What was told of "Bea" is now known to be of the aunt.
        for told in store.facts_about(db, fact.persona_id, [gist(fact.value or "")]):
            store.change_fact(db, told, node=fact.node)
    return [Change("replaced" if retired else "learned", added, tuple(retired))]


def _says_more(claim: Claim, old: Fact) -> bool:
    """ "I have three cats" after "I have two cats"."""
    value = claim.fact.value or ""
    narrower = head_noun(value) != head_noun(old.value or "") and not is_a(
        old.value or "", head_noun(value)
    )
    counted = value_type(value) == "number" or has_word(value, "number")
    return (
        bool(claim.fact.value_node)
        and not claim.implied
        and (narrower or counted)
        and gist(value) != gist(old.value or "")
    )


def _is_taken_back(old: Fact, new: Fact, telling: Telling) -> bool:
    """ "I like tea", then "sorry, I meant I like coffee"."""
    if not old.current or not has_word(telling.text, "retracting") or old.relation != new.relation:
        return False
    if old.relation is None:
        return bool(set(content_words(old.text)) & set(content_words(new.text)))
    return (
        old.node == new.node
        and old.positive == new.positive
        and old.relation != "name"
        and not has_word(telling.text, "adding")
        and gist(old.value or "") != gist(new.value or "")
        and (old.relation != "has" or all(is_a(f.value or "", "pet") for f in (old, new)))
    )
