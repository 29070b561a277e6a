"""Answering a query from the triples. What is found is worded as its teller would put it."""

from dataclasses import dataclass, replace

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.lexicon import lexicon
from desktop_chat.knowledge.ontology import (
    FAVOURITE,
    is_being,
    kinds_of,
    means_the_same,
    node_is_a,
    relation_named,
    taste_category,
)
from desktop_chat.knowledge.queries import Query
from desktop_chat.knowledge.referents import Entity, Referents
from desktop_chat.knowledge.values import value_type
from desktop_chat.knowledge.wording import fill, in_words, inside_sentence, listing, with_article
from desktop_chat.knowledge.words import (
    content_words,
    gist,
    has_word,
    head_noun,
    is_a,
    is_plural,
    noun_phrase,
    number_in,
    words,
)
from desktop_chat.store import facts as store

MOST_LISTED = 8
_TRAITS = ("is_a", "is", "job", "status", "work")
_TASTES = ("likes", "hobby", "plays")


@dataclass(frozen=True, slots=True)
class Finding:
    text: str
    facts: tuple[Fact, ...] = ()
    verdict: str = ""
    """For a yes-or-no question: `yes`, `no` or `no_longer`."""


class Lookup:
    def __init__(self, referents: Referents) -> None:
        self._referents, self._db = referents, referents.db

    def find(self, query: Query) -> Finding | None:
        entity, relation = query.entity, query.relation
        who = words(query.asking)[:1] in (["who"], ["whos"], ["how"]) and bool(entity.name)
        if relation == "about":
            return self._about(entity)
        if relation == "has":
            return self._owned(query)
        if query.value:
            return self._check(query)
        if who or (relation in ("is_a", "is") and entity.name and not query.category):
            return self._identity(entity, by_role=who)
        if (
            relation == "name"
            and entity.is_root
            and entity.persona_id
            and not self._facts(entity, "name")
        ):
            return Finding(f"my name is {self._referents.persona.name}")
        for name in self._answering(query):
            if facts := self._values(query, name):
                return self._stated(entity, facts)
        if relation == "drives":
            return self._owned(replace(query, asking="car"))
        return (
            self._identity(entity, by_role=False)
            if relation == "is_a" and is_being(entity.noun)
            else None
        )

    def _facts(self, entity: Entity, *relations: str) -> list[Fact]:
        return store.facts_about(self._db, entity.persona_id, [entity.node], relations or None)

    def _answering(self, query: Query) -> list[str]:
        relation = query.relation
        if relation.startswith(FAVOURITE):
            return (
                [relation, "likes"]
                if query.category or query.entity.persona_id is None
                else [relation]
            )
        names = [relation, *relation_named(relation).see]
        if relation == "likes" and query.category:
            names.insert(0, f"{FAVOURITE} {taste_category(query.category)}")
        if relation == "is" and not query.category and not is_being(query.entity.noun):
            names += ["is_a", "time"]
        if relation == "is" and query.entity.is_root and not query.category:
            return []
        return names

    def _values(self, query: Query, relation: str) -> list[Fact]:
        facts = [
            f for f in self._facts(query.entity, relation) if f.positive == (query.mode != "no")
        ]
        if query.mode == "past":
            ended = sorted(
                (f for f in facts if f.ended), key=lambda f: (f.ended, f.id), reverse=True
            )
            facts = ended or (facts if relation in ("studies", "school") else [])
        else:
            current = [fact for fact in facts if fact.current]
            if relation == query.relation == "likes" and query.mode == "no" and not current:
                current = [fact for fact in self._facts(query.entity, relation) if not fact.current]
            facts = current or (facts if relation in ("studies", "school") else [])
        category = query.category
        if query.relation.startswith(FAVOURITE):
            category = query.relation.partition(" ")[2]
        if relation in (*_TASTES, "allergy") and category not in ("", "thing"):
            facts = [f for f in facts if self._fits(f.value or "", taste_category(category))]
        elif relation == "is" and category:
            wanted = (
                "colour"
                if category == "colour"
                else "number"
                if has_word(query.asking, "measuring")
                else "name"
            )
            facts = [fact for fact in facts if value_type(fact.value or "") == wanted]
        elif relation == "is" and any(value_type(f.value or "") != "quality" for f in facts):
            facts = [fact for fact in facts if value_type(fact.value or "") != "quality"]
        one_only = relation_named(relation).single and (query.mode == "past" or relation == "place")
        return facts[:1] if one_only else facts[:MOST_LISTED][::-1]

    def _fits(self, value: str, kind: str) -> bool:
        if kind == "food" and is_a(value, "drink"):
            return False
        return (
            is_a(value, kind)
            or kind in content_words(value)
            or node_is_a(self._db, None, noun_phrase(value), kind)
        )

    def _stated(self, entity: Entity, facts: list[Fact], verdict: str = "") -> Finding:
        first = facts[0]
        relation = first.relation or ""
        values = [fact.value or "" for fact in facts if fact.relation == relation]
        says, label = relation_named(relation).says, entity.label
        if entity.name and relation != "name":
            label = entity.name
        if relation == "name" and not entity.is_root:
            says = "{S} be~ called {V}"
        if not first.current:
            says = (
                says.replace("be~", "was~").replace(" is ", " was ")
                if relation not in ("job", "is_a")
                else says
            )
            says = says if "was~" in says else _used_to(says)
        text = fill(
            says,
            label,
            plural=entity.plural,
            relation=relation,
            value=listing(values, "and" if first.positive else "or"),
            positive=first.positive,
        )
        return Finding(text, tuple(facts), verdict)

    def _check(self, query: Query) -> Finding | None:
        entity, relation, value = query.entity, query.relation, query.value
        names = [relation, *relation_named(relation).see]
        names = [*_TRAITS] if relation in _TRAITS else [*_TASTES] if relation in _TASTES else names
        if relation == "place" and (entity.is_root or entity.name):
            value = value.removeprefix("in ")
        facts = store.facts_with_value(
            self._db, entity.persona_id, relation, gist(value), entity.node
        )
        facts += self._facts(entity, *names)
        if relation == "likes":
            facts += [f for f in self._facts(entity) if (f.relation or "").startswith(FAVOURITE)]
        matching = [fact for fact in facts if _matches(fact, value)]
        current = [fact for fact in facts if fact.current and fact.positive]
        if held := [fact for fact in matching if fact.current]:
            agrees = held[0].positive == (query.mode != "no") and query.mode != "past"
            return self._stated(entity, held[:1], "yes" if agrees else "no")
        if matching and query.mode == "past":
            return self._stated(entity, matching[:1], "yes")
        if relation in _TRAITS and (chain := self._chain(entity, value)):
            return chain
        single = relation_named(relation).single or (
            relation == "is" and value_type(value) != "quality"
        )
        rivals = [
            fact
            for fact in current
            if fact.relation == relation
            or (relation, fact.relation)
            in (("is_a", "job"), ("place", "home"), ("work", "job"), ("employer", "job"))
        ]
        if relation == "is":
            rivals = [fact for fact in rivals if value_type(fact.value or "") == value_type(value)]
        if relation in ("is_a", "employer"):
            rivals = [
                f
                for f in rivals
                if f.relation == relation
                or (
                    entity.persona_id
                    and (
                        relation == "employer"
                        or is_a(value, "worker")
                        or is_a(value, "professional")
                    )
                )
            ]
        if rivals and query.mode != "past" and (single or relation == "is_a"):
            return self._stated(entity, rivals[:1], "" if query.mode == "no" else "no")
        if matching:
            return self._stated(entity, matching[:1], "no_longer")
        if relation == "is_a" and "/" in entity.node and is_a(entity.noun, "pet"):
            found = self._identity(entity, by_role=False)
            return found and replace(found, verdict="no") if is_being(value) else None
        return None

    def _chain(self, entity: Entity, kind: str) -> Finding | None:
        """Zed is a wug, a wug is a bird, and WordNet says that a bird is an animal."""
        kinds, wanted = kinds_of(self._db, entity.persona_id, entity.node), noun_phrase(kind)
        if entity.name and "/" not in entity.node:
            kinds = kinds[1:]  # Daisy is no flower.
        if not any(noun == wanted or is_a(noun, wanted) for noun in kinds):
            return None
        nodes = [entity.node, *kinds]
        facts = [
            f for f in store.facts_about(self._db, entity.persona_id, nodes, ["is_a"]) if f.current
        ]
        text = fill("{S} be~ {V}", entity.name or entity.label, plural=entity.plural, value=kind)
        nearest = next(
            (noun for noun in kinds if noun != wanted and noun not in entity.label.lower().split()),
            "",
        )
        because = (
            f", being {with_article(nearest)}"
            if nearest and wanted not in kinds[:1] and not entity.plural
            else ""
        )
        return Finding(text + because, tuple(facts), "yes")

    def _identity(self, entity: Entity, *, by_role: bool) -> Finding | None:
        """Who Bea is, or what Rex is."""
        traits = [f for f in self._facts(entity, "is_a", "job") if f.current and f.positive]
        naming = store.facts_with_value(
            self._db, entity.persona_id, "name", words(entity.name or "-x")[0]
        )
        if traits and not (by_role and naming):
            return self._stated(entity, traits[:1])
        if entity.name and naming:
            role = self._referents.entity_at(entity.persona_id, naming[0].node)
            text = f"{entity.name} is {'one of ' if role.plural else ''}{role.label}"
            return Finding(text, tuple(naming[:1]))
        owner = entity.node.rpartition("/")[0]
        had = [
            f
            for f in store.facts_about(self._db, entity.persona_id, [owner], ["has"])
            if f.value_node == entity.node
        ]
        if had and head_noun(had[0].value or "") != head_noun(entity.label):
            return Finding(f"{entity.label} is {had[0].value}", tuple(had[:1]))
        return self._about(entity) if by_role else None

    def _owned(self, query: Query) -> Finding | None:
        entity = query.entity
        kind = head_noun(query.value) if query.value else head_noun(query.category)
        kind = {"family": "relative", "animal": "pet"}.get(kind, kind)
        facts = self._facts(entity, "has", "drives")[::-1]

        def fits(fact: Fact) -> bool:
            if fact.relation == "drives":
                return kind == "car"
            node = fact.value_node
            return (
                not kind
                or is_a(fact.value or "", kind)
                or bool(
                    node
                    and not is_a(kind, "person")
                    and node_is_a(self._db, entity.persona_id, node, kind)
                )
            )

        held = [fact for fact in facts if fact.current and fact.positive and fits(fact)]
        if held:
            named = [self._with_names(fact) for fact in held[:MOST_LISTED]]
            value = listing([text for text, _ in named])
            if "many" in words(query.asking) and (
                len(held) > 1 or not is_plural(value.split(" called")[0])
            ):
                counts = [
                    number_in(fact.value or "") or (0 if is_plural(fact.value or "") else 1)
                    for fact in held
                ]
                value = f"{in_words(sum(counts))}: {value}" if all(counts) else value
            text = fill(
                "{S} have~ {V}", entity.name or entity.label, plural=entity.plural, value=value
            )
            verdict = "" if not query.value else "no" if query.mode == "no" else "yes"
            counted = number_in(query.value)
            if counted and counted != sum(number_in(fact.value or "") or 1 for fact in held):
                verdict = "no"
            return Finding(text, (*held, *(name for _, names in named for name in names)), verdict)
        denied = [
            f
            for f in facts
            if f.current and not f.positive and kind and is_a(kind, head_noun(f.value or ""))
        ]
        if denied:
            return self._stated(entity, denied[:1], "no" if query.value else "")
        lost = [
            fact for fact in facts if not fact.current and fact.positive and fits(fact) and kind
        ]
        return self._stated(entity, lost[-1:], "no_longer" if query.value else "") if lost else None

    def _with_names(self, fact: Fact) -> tuple[str, list[Fact]]:
        names = self._referents.names_of(Entity(fact.persona_id, fact.value_node or "", ""))
        called = f" called {listing([name.value or '' for name in names])}" if names else ""
        return f"{fact.value}{called}", names

    def _about(self, entity: Entity) -> Finding | None:
        facts = [fact for fact in self._facts(entity) if fact.current][::-1]
        lasting = [fact for fact in facts if fact.relation] + [
            fact for fact in facts if not fact.relation
        ][::-1]
        facts = lasting[: MOST_LISTED - 3 if entity.persona_id else MOST_LISTED]
        texts = [
            f"{fact.text.rstrip('.')}{self._with_names(fact)[0].removeprefix(fact.value or '')}"
            if fact.value_node and " named " not in fact.text and " called " not in fact.text
            else fact.text.rstrip(".!")
            for fact in facts
        ]
        return Finding(listing(list(map(inside_sentence, texts))), tuple(facts)) if facts else None


def _used_to(says: str) -> str:
    before, mark, after = says.partition("~")
    subject, _, verb = before.rpartition(" ")
    return f"{subject} used to {verb}{after}" if mark else says.replace(" is ", " was ")


def _matches(fact: Fact, value: str) -> bool:
    known = fact.value or ""
    if fact.relation == "age":
        return number_in(known) == number_in(value)
    if means_the_same(known, value) or lexicon().is_inside(gist(known), gist(value)):
        return True
    # Whoever likes fruit likes apples; whoever is a nurse is a health professional.
    return (
        fact.relation in ("likes", "allergy", "fears")
        and len(content_words(known)) == 1
        and is_a(value, head_noun(known))
    )
