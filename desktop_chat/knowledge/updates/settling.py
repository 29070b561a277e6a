"""Settling claims against the store: what is added, what is retired, and what stands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlite_utils import Database

from desktop_chat.core.facts import Change, Fact, Origin
from desktop_chat.knowledge.agenda import resolve
from desktop_chat.knowledge.english import (
    content_words,
    gist,
    has_word,
    head_noun,
    is_a,
    number_in,
    words,
)
from desktop_chat.knowledge.graph import (
    entity_at,
    holding,
    is_pet,
    means_the_same,
    relation_named,
    value_gist,
)
from desktop_chat.knowledge.reader import WHICHEVER, Claim
from desktop_chat.knowledge.updates.comparing import conflicts, repeats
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
        for told in claims:
            claim = replace(told, fact=_dated(told.fact, telling.time))
            changes += _settle(db, claim, telling, {change.fact.id for change in changes})
    return changes


def _settle(db: Database, claim: Claim, telling: Telling, siblings: set[int]) -> list[Change]:
    fact = replace(
        claim.fact,
        origin=telling.origin,
        message_id=telling.message_id,
        time=telling.time,
        pinned=telling.origin == "typed",
        needs_review=telling.origin == "import",
    )
    same = repeats(db, fact)
    held = [] if claim.past else [old for old in same if old.current]
    if held and not fact.needs_review and (fact.pinned or held[0].needs_review):
        approve(db, store.change_fact(db, held[0], pinned=fact.pinned or held[0].pinned))
    rivals = _rivals(db, claim, telling, siblings, held)
    is_known = bool(held) and not _says_more(claim, held[0])
    if (is_known and not rivals) or (claim.implied and same and not claim.past):
        return []
    rivals += held

    # A persona cannot be talked out of its facts, by the user or by its own replies.
    if rivals and fact.persona_id is not None and telling.origin in ("chat", "reply"):
        return []
    if (pinned := [old for old in rivals if old.pinned]) and not fact.pinned:
        return [Change("kept", pinned[0])]
    # An old message in an import is history to what was told since.
    outdated = fact.needs_review and any(old.time and old.time > telling.time for old in rivals)
    # What every persona knows gives way to an import only once that is approved.
    yielding = [
        old for old in rivals if not outdated and (old.needs_review or not fact.needs_review)
    ]
    retired = [store.end_fact(db, old, telling.time, telling.message_id) for old in yielding]
    only_denies = not fact.positive and relation_named(fact.relation or "is").single
    if (claim.past and retired) or only_denies or fact.value == WHICHEVER:
        return [Change("retired", old) for old in retired]
    if claim.past or outdated:
        if same:
            return []
        fact = replace(fact, ended=telling.time)
    added = store.add_fact(db, fact, value_gist(fact.relation, fact.value or fact.text))
    if not added.needs_review:
        _gather_under_name(db, added)
        _overtake_imports(db, added, telling)
    return [Change("replaced" if retired else "learned", added, tuple(retired))]


def _dated(fact: Fact, now: datetime) -> Fact:
    """A birthday that is "tomorrow" gets its date."""
    if fact.relation != "birthday" or not fact.value or not has_word(fact.value, "from_now"):
        return fact
    when = resolve(fact.value, now, past="was" in words(fact.said))
    if when is None:
        return fact
    day = f"{when.first.day} " * (when.first == when.last) + f"{when.first:%B}"
    return replace(fact, value=day, text=fact.text.replace(fact.value, day))


def approve(db: Database, fact: Fact) -> Fact:
    """Let every persona use a fact that awaited review, in place of what it contradicts."""
    with transaction(db):
        rivals = conflicts(db, Claim(fact)) if fact.needs_review and fact.current else []
        for old in rivals:
            if old.id != fact.id and not old.pinned:
                store.end_fact(db, old, fact.time or datetime.now(), None)
        return store.change_fact(db, fact, needs_review=False, imported_for=None, reading=None)


def _gather_under_name(db: Database, fact: Fact) -> None:
    """What was told of "Bea" is now known to be of the aunt."""
    if fact.relation != "name" or not fact.node.owner:
        return
    if not entity_at(db, fact.persona_id, fact.node).plural:
        for told in store.facts_about(db, fact.persona_id, [gist(fact.value or "")]):
            store.change_fact(db, told, node=fact.node)


def _overtake_imports(db: Database, fact: Fact, telling: Telling) -> None:
    """What the user tells one persona replaces what another has from its history."""
    if not fact.relation or not fact.current or fact.persona_id is not None:
        return
    for old in store.unapproved_facts(db, fact.node, fact.relation):
        if relation_named(fact.relation).single or means_the_same(
            old.value or "", fact.value or ""
        ):
            store.end_fact(db, old, telling.time, telling.message_id)


def _rivals(
    db: Database, claim: Claim, telling: Telling, siblings: set[int], held: list[Fact]
) -> list[Fact]:
    fact, text = claim.fact, telling.text
    found = conflicts(db, claim, text)
    if fact.relation == "home" and found and has_word(text, "moving"):
        found += holding(store.facts_about(db, fact.persona_id, [fact.node], ["address"]))
    if has_word(text, "retracting"):
        found += [old for old in telling.just_told if _is_taken_back(old, fact, text)]
    elif fact.positive and not claim.past:
        # Two values in one breath both hold: "I'm Alexandra, but call me Al".
        found = [old for old in found if old.id not in siblings]
    kept = {old.id for old in held}
    return list({old.id: old for old in found if old.id not in kept}.values())


def _says_more(claim: Claim, old: Fact) -> bool:
    """As "three cats" does after "two cats", or "a beagle" after "a dog"."""
    value, known = claim.fact.value or "", old.value or ""
    if claim.implied or not claim.fact.value_node:
        return False
    return not is_a(known, head_noun(value)) or number_in(value) not in (None, number_in(known))


def _is_taken_back(old: Fact, new: Fact, text: str) -> bool:
    """As "I like tea" is by "sorry, I meant I like coffee"."""
    if (old.node, old.relation, old.positive) != (new.node, new.relation, new.positive):
        return False
    if old.relation is None:
        return bool(set(content_words(old.text)) & set(content_words(new.text)))
    if old.relation == "has" and not (is_pet(old.value or "") and is_pet(new.value or "")):
        return False
    return old.relation != "name" and not has_word(text, "adding")
