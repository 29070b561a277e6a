"""Answering a query from the triples."""

from dataclasses import replace

from sqlite_utils import Database

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.answers.finding import MOST_LISTED, Finding, Verdict, stated
from desktop_chat.knowledge.answers.yes_no import check
from desktop_chat.knowledge.english import (
    content_words,
    fill,
    has_word,
    head_noun,
    in_words,
    inside_sentence,
    is_a,
    is_plural,
    listing,
    noun_phrase,
    number_in,
    words,
)
from desktop_chat.knowledge.graph import (
    FAVOURITE,
    TASTES,
    Entity,
    entity_at,
    facts_of,
    holding,
    introductions,
    is_being,
    is_person,
    names_of,
    node_is_a,
    relation_named,
    taste_category,
    value_gist,
)
from desktop_chat.knowledge.reader import Query, value_type
from desktop_chat.store import facts as store

_LASTING_PAST = ("studies", "school")
"""Asked in either tense, these are answered in the one that is known."""


def look_up(db: Database, query: Query) -> Finding | None:
    entity, relation = query.entity, query.relation
    if relation == "about":
        return _about(db, entity)
    if relation == "has":
        return _owned(db, query)
    if query.value:
        return check(db, query)
    asks_who = relation == "name" and "name" not in words(query.asking)
    if entity.name and (asks_who or (relation in ("is_a", "is") and not query.category)):
        return _identity(db, entity, by_role=asks_who)
    for answering in _answering_relations(query):
        if facts := _values(db, query, answering):
            return stated(entity, facts)
    if relation == "drives":
        return _owned(db, replace(query, asking="car"))
    if relation == "is_a" and is_being(entity.noun):
        return _identity(db, entity, by_role=False)
    return None


def _answering_relations(query: Query) -> list[str]:
    relation, entity = query.relation, query.entity
    if relation.startswith(FAVOURITE):
        # A persona settles on a favourite instead.
        return [relation, "likes"] if entity.persona_id is None else [relation]
    names = [relation, *relation_named(relation).see]
    if relation == "employer" and entity.persona_id is not None:
        return [*names, "job"]
    if relation == "likes" and query.category:
        return [*names, f"{FAVOURITE} {taste_category(query.category)}"]
    if relation == "is" and not query.category:
        return [] if entity.is_root else [*names, "is_a", "time"]
    return names


def _values(db: Database, query: Query, relation: str) -> list[Fact]:
    known = facts_of(db, query.entity, relation)
    current = [fact for fact in known if fact.current and fact.positive == (query.mode != "no")]
    ended = [fact for fact in known if fact.ended and fact.positive]
    ended.sort(key=lambda fact: (fact.ended, fact.id), reverse=True)
    facts, others = (ended, current) if query.mode == "past" else (current, ended)
    if not facts and (relation in _LASTING_PAST or query.mode == "no"):
        facts = others
    category = query.relation.partition(" ")[2] or query.category
    if relation in (*TASTES, "allergy") and category:
        facts = [f for f in facts if _is_of_kind(db, f.value or "", taste_category(category))]
    elif relation == "is":
        facts = [fact for fact in facts if value_type(fact.value or "") in _types_asked(query)]
    only_latest = relation_named(relation).single and (query.mode == "past" or relation == "place")
    return facts[:1] if only_latest else facts[:MOST_LISTED][::-1]


def _types_asked(query: Query) -> tuple[str, ...]:
    if query.category == "colour":
        return ("colour",)
    if has_word(query.asking, "measuring"):
        return ("number",)
    return ("name",) if query.category else ("name", "number", "colour", "quality")


def _is_of_kind(db: Database, value: str, kind: str) -> bool:
    if kind == "food" and is_a(value, "drink"):
        return False
    return kind in content_words(value) or node_is_a(db, None, noun_phrase(value), kind)


def _identity(db: Database, entity: Entity, *, by_role: bool) -> Finding | None:
    """Who Bea is, or what Rex is."""
    traits = holding(facts_of(db, entity, "is_a", "job"))
    key = value_gist("name", entity.name)
    naming = holding(store.facts_with_value(db, entity.persona_id, "name", key))
    if traits and not (by_role and naming):
        return stated(entity, traits[:1])
    if naming:
        role = entity_at(db, entity.persona_id, naming[0].node)
        had = introductions(db, entity.persona_id, role.node)
        verb = "was" if had and not holding(had) else "is"
        text = f"{entity.name} {verb} {'one of ' if role.plural else ''}{role.label}"
        return Finding(text, tuple(naming[:1]))
    had = introductions(db, entity.persona_id, entity.node)
    if had and head_noun(had[0].value or "") != head_noun(entity.label):
        return Finding(f"{entity.label} is {had[0].value}", tuple(had[:1]))
    return _about(db, entity) if by_role else None


def _owned(db: Database, query: Query) -> Finding | None:
    entity = query.entity
    kind = head_noun(query.value or query.category)
    kind = {"family": "relative", "animal": "pet"}.get(kind, kind)
    known = facts_of(db, entity, "has", "drives")[::-1]
    fitting = [fact for fact in known if fact.positive and _is_owned_kind(db, fact, kind)]
    held = holding(fitting)
    denied = [
        f for f in known if f.current and not f.positive and is_a(kind, head_noun(f.value or ""))
    ]
    if not held and (other := denied or (fitting if kind else [])):
        verdict: Verdict = "" if not query.value else "no" if denied else "no_longer"
        return stated(entity, other[-1:], verdict)
    if not held:
        return None
    names = {fact: _names(db, fact) for fact in held[:MOST_LISTED]}
    value = listing([f"{fact.value}{_called(found)}" for fact, found in names.items()])
    counts = [number_in(f.value or "") or (0 if is_plural(f.value or "") else 1) for f in held]
    if "many" in words(query.asking) and all(counts) and counts != [number_in(value)]:
        value = f"{in_words(sum(counts))}: {value}"
    agrees = query.mode != "no" and number_in(query.value) in (None, sum(counts))
    text = fill("{S} have~ {V}", entity.name or entity.label, entity.plural, V=value)
    facts = (*names, *(name for found in names.values() for name in found))
    return Finding(text, facts, "" if not query.value else "yes" if agrees else "no")


def _is_owned_kind(db: Database, fact: Fact, kind: str) -> bool:
    if fact.relation == "drives":
        return kind == "car"
    if not kind or is_a(fact.value or "", kind):
        return True
    # A sister who is a doctor does not make "do I have a doctor?" true.
    return not is_person(kind) and node_is_a(db, fact.persona_id, fact.value_node or "", kind)


def _names(db: Database, fact: Fact) -> list[Fact]:
    return names_of(db, fact.persona_id, fact.value_node) if fact.value_node else []


def _called(names: list[Fact]) -> str:
    return f" called {listing([name.value or '' for name in names])}" if names else ""


def _about(db: Database, entity: Entity) -> Finding | None:
    current = [fact for fact in facts_of(db, entity) if fact.current]
    facts = [fact for fact in reversed(current) if fact.relation]
    facts += [fact for fact in current if not fact.relation]
    if entity.persona_id is not None and entity.is_root:
        # Nobody introduces themselves with a list. What it was given first matters most.
        facts = sorted(facts, key=lambda fact: (fact.relation == "name", fact.id))[:1]
    facts = facts[: MOST_LISTED if entity.persona_id is None else MOST_LISTED // 2 + 1]
    texts = []
    for fact in facts:
        unsaid = [name for name in _names(db, fact) if (name.value or "") not in fact.text]
        texts.append(inside_sentence(fact.text) + _called(unsaid))
    return Finding(listing(texts), tuple(facts)) if facts else None
