"""Showing that an introduction or a correction was taken in."""

import random
from collections.abc import Sequence
from dataclasses import replace

from sqlite_utils import Database

from desktop_chat.core.facts import USER, Change, Fact
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.knowledge.answers.finding import stated
from desktop_chat.knowledge.english import (
    contracted,
    inside_sentence,
    phrasings,
    swap_persons,
)
from desktop_chat.knowledge.graph import entity_at, is_being, names_of


def acknowledge(
    db: Database, changes: Sequence[Change], history: Sequence[SavedMessage], rng: random.Random
) -> Proposal | None:
    told = [change for change in changes if change.fact.persona_id is None]
    parts = {}
    if shown := next(filter(_is_own_name, reversed(told)), None):
        style = "met" if shown.kind == "learned" else "renamed"
        parts["name"] = shown.fact.value or ""
    elif shown := next(filter(_is_loss, told), None):
        style = "noted_sadly"
    elif shown := next((c for c in told if c.kind in ("kept", "replaced")), None):
        style = "pinned" if shown.kind == "kept" else "corrected"
        parts["fact"] = contracted(swap_persons(_worded(db, shown.fact)))
    else:
        return None
    replies = {earlier.text.lower() for earlier in history if earlier.role == "persona"}
    unused = [text for text in phrasings(style, **parts) if text.lower() not in replies]
    why = Why("memory", (shown.fact.text,), kind="confirming")
    return Proposal(rng.choice(unused), why) if unused else None


def _is_own_name(change: Change) -> bool:
    fact = change.fact
    is_new = change.kind in ("learned", "replaced") and fact.current and fact.positive
    return is_new and (fact.node, fact.relation) == (USER, "name")


def _is_loss(change: Change) -> bool:
    fact = change.fact
    return change.kind == "retired" and bool(fact.value_node) and is_being(fact.value or "")


def _worded(db: Database, fact: Fact) -> str:
    """A person or pet goes by name, and anything else as it was told."""
    entity = entity_at(db, None, fact.node)
    names = names_of(db, None, fact.node) if entity.owner and not entity.plural else []
    if not names or not fact.relation:
        return inside_sentence(fact.text)
    return stated(replace(entity, name=names[0].value or ""), [fact]).text
