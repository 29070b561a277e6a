"""Answering a yes-or-no question from the triples and the is-a links."""

from sqlite_utils import Database

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.answers.finding import Finding, stated
from desktop_chat.knowledge.english import (
    content_words,
    fill,
    gist,
    head_noun,
    is_a,
    lexicon,
    noun_phrase,
    number_in,
    with_article,
)
from desktop_chat.knowledge.graph import (
    FAVOURITE,
    TASTES,
    Entity,
    facts_of,
    holding,
    is_being,
    is_occupation,
    is_pet,
    kinds_of,
    means_the_same,
    relation_named,
)
from desktop_chat.knowledge.reader import Query, value_type
from desktop_chat.store import facts as store

_TRAITS = ("is_a", "is", "job", "status", "work")


def check(db: Database, query: Query) -> Finding | None:
    """None when the store has nothing either way."""
    entity, relation = query.entity, query.relation
    value = query.value.removeprefix("in ") if relation == "place" else query.value
    facts = _bearing_on(db, entity, relation, value)
    matching = [fact for fact in facts if _matches(fact, value)]
    if held := [fact for fact in matching if fact.current]:
        agrees = held[0].positive == (query.mode != "no") and query.mode != "past"
        return stated(entity, held[:1], "yes" if agrees else "no")
    if query.mode == "past":
        return stated(entity, matching[:1], "yes") if matching else None
    if relation in _TRAITS and (chain := _by_kind(db, entity, value)):
        return chain
    if rivals := [fact for fact in holding(facts) if _stands_instead(fact, query)]:
        return stated(entity, rivals[:1], "" if query.mode == "no" else "no")
    if matching:
        return stated(entity, matching[:1], "no_longer")
    other_animal = is_being(value) and not is_a(value, head_noun(entity.noun))
    if relation == "is_a" and entity.owner and is_pet(entity.noun) and other_animal:
        text = f"{entity.name or entity.label} is {with_article(entity.noun)}"
        return Finding(text, tuple(facts_of(db, entity, "name")[:1]), "no")
    return None


def _bearing_on(db: Database, entity: Entity, relation: str, value: str) -> list[Fact]:
    family = next((names for names in (_TRAITS, TASTES) if relation in names), None)
    facts = store.facts_with_value(db, entity.persona_id, relation, gist(value), entity.node)
    facts += facts_of(db, entity, *(family or (relation, *relation_named(relation).see)))
    if relation == "employer" and entity.persona_id is not None:
        facts += facts_of(db, entity, "job")
    if relation == "likes":
        facts += [f for f in facts_of(db, entity) if (f.relation or "").startswith(FAVOURITE)]
    return facts


def _matches(fact: Fact, value: str) -> bool:
    known = fact.value or ""
    if fact.relation == "age":
        return number_in(known) == number_in(value)
    if means_the_same(known, value) or lexicon().is_inside(gist(known), gist(value)):
        return True
    # Whoever is allergic to nuts is allergic to almonds.
    is_general = fact.relation in ("likes", "allergy", "fears") and len(content_words(known)) == 1
    return is_general and is_a(value, head_noun(known))


def _stands_instead(fact: Fact, query: Query) -> bool:
    """Whether the fact's value rules the proposed one out."""
    if query.relation == "is":
        kinds = {value_type(fact.value or ""), value_type(query.value)}
        return fact.relation == "is" and len(kinds) == 1 and kinds != {"quality"}
    if fact.relation == query.relation == "is_a":
        return not query.entity.is_root
    if fact.relation == "job" and query.relation in ("is_a", "work", "employer"):
        return query.relation != "is_a" or is_occupation(query.value)
    if query.relation == "origin":
        return fact.relation in ("origin", "upbringing")
    if (query.relation, fact.relation) == ("place", "home"):
        return query.entity.persona_id is not None
    return fact.relation == query.relation and relation_named(query.relation).single


def _by_kind(db: Database, entity: Entity, kind: str) -> Finding | None:
    """Zed is a wug, a wug is a bird, and WordNet says that a bird is an animal."""
    kinds, wanted = kinds_of(db, entity.persona_id, entity.node), noun_phrase(kind)
    if entity.name and not entity.owner:
        kinds = kinds[1:]  # Daisy is no flower.
    if not any(noun == wanted or is_a(noun, wanted) for noun in kinds):
        return None
    facts = holding(store.facts_about(db, entity.persona_id, [entity.node, *kinds], ["is_a"]))
    label = entity.name or entity.label
    text = fill("{S} be~ {V}", label, entity.plural, V=kind)
    step = next((noun for noun in kinds if noun not in label.lower().split()), wanted)
    if step != wanted and not entity.plural:
        text += f", being {with_article(step)}"
    return Finding(text, tuple(facts), "yes")
