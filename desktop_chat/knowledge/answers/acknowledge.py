"""Saying back what a message just taught."""

import random
from collections.abc import Sequence
from dataclasses import replace

from sqlite_utils import Database

from desktop_chat.core.facts import USER, Change, Fact
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.knowledge.answers.finding import stated
from desktop_chat.knowledge.english.sentences import (
    contracted,
    inside_sentence,
    listing,
    phrasings,
    swap_persons,
)
from desktop_chat.knowledge.english.words import first_word, words
from desktop_chat.knowledge.graph.entities import entity_at, names_of
from desktop_chat.knowledge.reader.endings import is_sad_news
from desktop_chat.store.facts import source_message

_MOST_FACTS = 2
_MOST_WORDS = 14
"""A longer statement, said back, sounds like an echo."""
_RECENT_REPLIES = 6
_STYLES = {"kept": "pinned", "replaced": "corrected", "retired": "corrected", "learned": "noted"}
_CHANGEABLE = ("home", "dwelling", "address", "job", "employer", "drives")


def acknowledge(
    db: Database, changes: Sequence[Change], history: Sequence[SavedMessage], rng: random.Random
) -> Proposal | None:
    told = [change for change in changes if change.fact.persona_id is None]
    parts = {}
    if shown := [c for c in told if c.kind != "retired" and is_sad_news(c.fact.said)]:
        style = "noted_sadly"
    elif shown := [change for change in told if _is_own_name(change)][-1:]:
        style = "met" if shown[0].kind == "learned" else "renamed"
        parts["name"] = shown[0].fact.value or ""
    elif shown := _worth_saying([change for change in told if not _is_in_passing(db, change)]):
        style = _STYLES[shown[0].kind] if shown[0].fact.relation else "heard"
        said = listing(list(dict.fromkeys(_said_back(db, change) for change in shown)))
        parts["fact"] = contracted(swap_persons(said))
    else:
        return None
    replies = [earlier.text.lower() for earlier in history if earlier.role == "persona"]
    unused = [text for text in phrasings(style, **parts) if text.lower() not in replies]
    openings = [words(text)[:2] for text in replies[-_RECENT_REPLIES:]]
    fresh = [text for text in unused if words(text)[:2] not in openings] or unused
    evidence = tuple(change.fact.text for change in shown)
    return (
        Proposal(rng.choice(fresh), Why("memory", evidence, kind="confirming")) if fresh else None
    )


def _is_own_name(change: Change) -> bool:
    fact = change.fact
    is_new = change.kind in ("learned", "replaced") and fact.current and fact.positive
    return is_new and (fact.node, fact.relation) == (USER, "name")


def _is_in_passing(db: Database, change: Change) -> bool:
    """Nobody answers "my mum rang" with "so you have a mum"."""
    fact = change.fact
    if change.kind != "learned" or not fact.value_node or fact.said != fact.text:
        return False
    source = source_message(db, fact)
    return source is not None and first_word(source.text) == "my"


def _worth_saying(changes: Sequence[Change]) -> list[Change]:
    """Changes before news, and "Bea is a vet" before "you have an aunt"."""
    if statements := [change for change in changes if not change.fact.relation]:
        # A statement has its people's names in it already.
        changes = [c for c in changes if c.kind != "learned"] or statements
    described = {change.fact.node for change in changes}
    beyond_name = {change.fact.node for change in changes if change.fact.relation != "name"}
    telling = [
        change
        for change in changes
        if change.fact.value_node not in described
        and not (change.fact.relation == "name" and change.fact.node in beyond_name)
        and len(words(change.fact.text)) <= _MOST_WORDS
        and (change.fact.relation or change.kind != "retired")
    ]
    for kind in _STYLES:
        if found := [change for change in telling if change.kind == kind]:
            return found[:_MOST_FACTS]
    return []


def _said_back(db: Database, change: Change) -> str:
    fact = change.fact
    if change.kind == "retired":
        denial = _told(db, replace(fact, ended=None, positive=not fact.positive))
        return f"{denial} any more" if fact.positive else denial
    is_news = change.kind == "replaced" and fact.relation in _CHANGEABLE
    return _told(db, fact) + " now" * is_news


def _told(db: Database, fact: Fact) -> str:
    """A person or pet goes by name, and a thing as it was told: "the key", not "my key"."""
    if not fact.relation or fact.text.startswith(("A ", "An ")):
        return inside_sentence(fact.text)
    entity = entity_at(db, None, fact.node)
    if fact.text.startswith("The "):
        entity = replace(entity, label=f"the {entity.label.removeprefix('my ')}")
    elif entity.owner and not entity.plural and (names := names_of(db, None, fact.node)):
        entity = replace(entity, name=names[0].value or "")
    return stated(entity, [fact]).text
