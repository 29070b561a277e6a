"""The people, pets and things that facts are about, as the store has them."""

from dataclasses import dataclass

from sqlite_utils import Database

from desktop_chat.core.facts import PERSONA, USER, Fact, Node
from desktop_chat.knowledge.english import (
    head_noun,
    is_a,
    is_plural,
    noun_phrase,
    possessive,
    without_article,
)
from desktop_chat.knowledge.graph.ontology import is_being, is_person, node_is_a
from desktop_chat.store import facts as store


@dataclass(frozen=True, slots=True)
class Entity:
    persona_id: int | None
    node: Node
    label: str
    """As its teller would say it: "I", "my aunt", "the boiler code"."""
    plural: bool = False
    name: str = ""
    """The name that it was just called by, or that tells it from others of its kind."""

    @property
    def is_root(self) -> bool:
        return self.node in (USER, PERSONA)

    @property
    def noun(self) -> str:
        return self.node.noun

    @property
    def owner(self) -> Node:
        return self.node.owner

    def owning(self, node: Node, noun: str, *, plural: bool = False) -> "Entity":
        return Entity(self.persona_id, node, f"{possessive(self.label)} {noun}", plural)


def facts_of(db: Database, entity: Entity, *relations: str) -> list[Fact]:
    """Newest first, retired ones too. With no relation named, all of them."""
    return store.facts_about(db, entity.persona_id, [entity.node], relations or None)


def holding(facts: list[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.current and fact.positive]


def names_of(db: Database, persona_id: int | None, node: Node) -> list[Fact]:
    return holding(store.facts_about(db, persona_id, [node], ["name"]))[::-1]


def introductions(db: Database, persona_id: int | None, node: Node) -> list[Fact]:
    """The facts, such as "I have a cat", that brought the node in."""
    had = store.facts_about(db, persona_id, [node.owner], ["has"])
    return [fact for fact in had if fact.value_node == node]


def entity_at(db: Database, persona_id: int | None, node: Node) -> Entity:
    owner = node.owner
    if not owner:
        return Entity(persona_id, node, "I" if node in (USER, PERSONA) else node.title())
    had = introductions(db, persona_id, node)
    noun = without_article(had[0].value or "") if had else node.noun
    return entity_at(db, persona_id, owner).owning(node, noun, plural=is_plural(noun))


def belongings(db: Database, owner: Entity, phrase: str, *, lost: bool = True) -> list[Node]:
    """The owner's nodes that the phrase fits, the latest first; failing those, its `lost` ones."""
    had = facts_of(db, owner, "has")
    held = [fact.value_node for fact in had if fact.current and fact.value_node]
    gone = [fact.value_node for fact in had if fact.value_node and fact.value_node not in held]
    noun = noun_phrase(phrase)
    told = store.nodes_under(db, owner.persona_id, owner.node, noun.rpartition(" ")[2])
    held += [node for node in told if node.owner == owner.node and node not in gone]
    for nodes in (held, gone) if lost else (held,):
        exact = [node for node in dict.fromkeys(nodes) if node.noun == noun]
        if exact and not is_being(noun):
            return exact
        others = [node for node in dict.fromkeys(nodes) if node not in exact]
        if found := exact + [node for node in others if fits(db, owner.persona_id, node, noun)]:
            return found
    return []


def fits(db: Database, persona_id: int | None, node: Node, noun: str) -> bool:
    """Whether "my dog" can mean the beagle, or "the key" the spare key."""
    known, head = node.noun, head_noun(noun)
    if not is_being(noun):
        return known.split()[-1:] == noun.split()[-1:] and set(noun.split()) <= set(known.split())
    if not is_person(noun):
        return node_is_a(db, persona_id, node, head)
    asked, told = (set(each.split()) - set(head_noun(each).split()) for each in (noun, known))
    if asked and told and asked != told:
        return False  # The older sister is not the younger.
    return is_a(known, head) or (known == "partner" and is_a(head, known))
