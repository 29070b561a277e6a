"""The relations, and reasoning over is-a links: the built-in ones and those taught in chat."""

import functools
from dataclasses import dataclass, field

from sqlite_utils import Database

from desktop_chat.core.facts import PERSONA, USER, Node
from desktop_chat.knowledge.english import (
    content_words,
    gist,
    head_noun,
    is_a,
    lexicon,
    listed,
    noun_phrase,
    ontology_file,
    words,
)
from desktop_chat.store import facts as store

FAVOURITE = "favourite"
DESCRIBING = ("is", "is_a", "place", "time")
PLACES = ("home", "origin", "upbringing", "birthplace")
TASTES = ("likes", "hobby", "plays")
_MOST_KINDS = 50


@dataclass(frozen=True, slots=True)
class Relation:
    says: str
    asks: str
    inverse: str
    single: bool = False
    nouns: list[str] = field(default_factory=list)
    """What "my ..." calls it."""
    takes: str = ""
    """The type of its value, as `reader.values` knows them. Without one, any words will do."""
    see: list[str] = field(default_factory=list)
    """The relations that answer for it when it has no value."""
    denies: list[str] = field(default_factory=list)
    """Denying a value for it denies that value for these as well."""
    ends: list[str] = field(default_factory=list)
    """When it is over, whatever its value was, so are these."""


@functools.cache
def relations() -> dict[str, Relation]:
    return {name: Relation(**parts) for name, parts in ontology_file("relations").items()}


def relation_named(name: str) -> Relation:
    """Each "favourite colour" and "favourite band" is a relation of its own, of one family."""
    return relations()[name.partition(" ")[0]]


def relation_for_noun(phrase: str) -> str | None:
    """The relation in "my *address*" or "your *all time favourite film*"."""
    found = [word for word in noun_phrase(phrase).split() if word not in ("new", "old", "current")]
    if FAVOURITE in found:
        category = " ".join(found[found.index(FAVOURITE) + 1 :])
        return f"{FAVOURITE} {taste_category(category)}".strip()
    noun = " ".join(found)
    return next((name for name, one in relations().items() if noun in one.nouns), None)


def taste_category(noun: str) -> str:
    return str(ontology_file("tastes")["same"].get(noun, noun))


def value_gist(relation: str | None, value: str) -> str:
    """A name is known by its first word, so that "Bea" finds "Bea Smith"."""
    if relation == "name":
        return next((w for w in words(value) if w not in listed("title")), "")
    return gist(value)


def is_being(phrase: str) -> bool:
    return is_person(phrase) or is_pet(phrase) or (is_a(phrase, "animal") and not _is_made(phrase))


def is_person(phrase: str) -> bool:
    if any(is_a(phrase, kind) for kind in ("relative", "acquaintance", "occupation")):
        return is_a(phrase, "person")
    return is_a(phrase, "person") and not is_a(phrase, "pet") and not _is_made(phrase)


def is_pet(phrase: str) -> bool:
    is_common = is_a(phrase, "dog") or is_a(phrase, "cat")
    return is_common or (is_a(phrase, "pet") and not _is_made(phrase))


def is_occupation(phrase: str) -> bool:
    works = any(is_a(phrase, kind) for kind in ("occupation", "worker", "professional"))
    return works and is_a(phrase, "person")


def is_household(phrase: str) -> bool:
    return is_pet(phrase) or any(is_a(phrase, kind) for kind in ("partner", "child", "sibling"))


def _is_made(phrase: str) -> bool:
    """To WordNet a router is first a worker, and a charger a horse."""
    return is_a(phrase, "device") or is_a(phrase, "appliance")


def means_the_same(one: str, other: str) -> bool:
    """One value says what the other does, and perhaps more: "tea" and "green tea"."""
    first, second = (set(content_words(value) or words(value)) for value in (one, other))
    if first <= second or second <= first:
        return True
    return len(first) == len(second) == 1 and lexicon().is_synonym(*first, *second)


def kinds_of(db: Database, persona_id: int | None, node: str) -> list[str]:
    """What the node is, nearest first: Zed is a wug, and so a bird."""
    found = [] if node in (USER, PERSONA) else [Node(node).noun]
    queue = [(persona_id, node), *((None, noun) for noun in found if noun != node)]
    for scope, current in queue:
        for fact in store.facts_about(db, scope, [current], ["is_a", "job"]):
            noun = noun_phrase(fact.value or "")
            if fact.current and fact.positive and noun not in found and len(found) < _MOST_KINDS:
                found.append(noun)
                queue += [(None, noun), (None, head_noun(noun))]
    return found


def node_is_a(db: Database, persona_id: int | None, node: str, kind: str) -> bool:
    return any(noun == kind or is_a(noun, kind) for noun in kinds_of(db, persona_id, node))
