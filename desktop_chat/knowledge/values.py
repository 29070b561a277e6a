"""Checking the tagger's triples against the ontology: a home is a place, and an age a number."""

import re

from desktop_chat.knowledge.lexicon import lexicon
from desktop_chat.knowledge.ontology import is_being, is_person, relation_for_noun
from desktop_chat.knowledge.referents import Entity
from desktop_chat.knowledge.wording import as_name, with_article
from desktop_chat.knowledge.words import (
    content_words,
    has_word,
    head_noun,
    is_a,
    is_time,
    listed,
    looks_like_name,
    number_in,
    words,
)

MAX_AGE = 125
_PLACES = ("home", "origin", "upbringing", "birthplace")


def checked_triple(
    entity: Entity, relation: str, value: str, message: str
) -> tuple[str, str] | None:
    """The relation and value to store, put right if need be, or None if they cannot be."""
    found = words(value)
    if not found:
        return None
    if found == ["there"] or relation_for_noun(value) == relation:
        return relation, ""  # Whatever it was: "I quit my job".
    if relation == "name":
        return (
            (relation, as_name(value))
            if is_name(value, surely=has_word(message, "naming"))
            else None
        )
    if found[0] in listed("pointing") or not set(content_words(value)) - listed("vague"):
        return None
    if relation == "age":
        fits = 0 < (number_in(value) or 0) <= MAX_AGE and not is_time(value)
        unit = re.search(rf"{re.escape(value)} (months?|weeks?)", message)
        return (relation, f"{unit[0]} old" if unit else value) if fits else None
    if relation in ("place", "time", "is"):
        return _description(entity, relation, value, message)
    if relation in _PLACES:
        return _place(relation, value)
    if relation in ("job", "is_a"):
        return _kind(entity, relation, value)
    if relation == "has" and not _can_be_had(value):
        return None
    if relation == "household" and found[0] not in ("alone", "on", "by", "with"):
        return relation, f"with {as_name(value) if looks_like_name(value) else f'my {value}'}"
    if relation in ("birthday", "born") and not is_time(value):
        return None
    return relation, value


def is_name(value: str, *, surely: bool = False) -> bool:
    """`surely`: the message speaks of names, so "pickle" may be one."""
    found = words(value)
    if not found or len(found) > 4 or set(found) <= listed("function") - {"will", "may"}:
        return False
    if (
        any(word in listed("feeling") for word in found)
        or found[0] in ("a", "an")
        or found[0].isdigit()
    ):
        return False
    everyday = all(
        lexicon().base(word) in lexicon().common and word in lexicon().modifiers for word in found
    )
    return surely or looks_like_name(value) or not (everyday or found[0].endswith(("ing", "ed")))


def is_place_name(value: str) -> bool:
    is_known = is_a(value, "region") and head_noun(value) in lexicon().proper
    return is_known or looks_like_name(value)


def value_type(value: str) -> str:
    """Two descriptions of one type exclude each other: a code has one number, a car one colour."""
    if any(character.isdigit() for character in value):
        return "number"
    if is_a(value, "colour"):
        return "colour"
    return "quality" if (words(value) or [""])[-1] in lexicon().modifiers else "name"


def _place(relation: str, value: str) -> tuple[str, str] | None:
    if is_time(value) and relation == "birthplace":
        return "born", value
    if relation == "home" and words(value)[0].isdigit():
        return "address", value
    if is_place_name(value):
        return relation, as_name(value)
    if relation == "home" and words(value)[0] in listed("article") | listed("preposition"):
        return "dwelling", value
    return None if is_time(value) or is_person(value) else (relation, value)


def _kind(entity: Entity, relation: str, value: str) -> tuple[str, str] | None:
    head = head_noun(value)
    if words(value)[0] == "in" or set(words(value)) & listed("jobless"):
        return "job", value
    if head in listed("vague") | listed("feeling"):
        return None
    person = (
        entity.is_root or is_person(entity.noun) or ("/" not in entity.node and bool(entity.name))
    )
    known = lexicon().is_noun(head)
    works = any(is_a(value, kind) for kind in ("occupation", "worker", "professional"))
    if not person or is_a(value, "relative") or (known and not is_person(value) and not works):
        if (
            relation == "job"
            and entity.is_root
            and not is_being(value)
            and not is_a(value, "relative")
        ):
            return (relation, with_article(value)) if head.endswith(("er", "or", "ist")) else None
        return "is_a", value
    if works or relation == "job":
        return "job", with_article(value)
    return "is_a", value


def _description(entity: Entity, relation: str, value: str, message: str) -> tuple[str, str] | None:
    first = words(value)[0]
    if relation != "is" or has_word(value, "time"):
        placed = first in listed("preposition") | listed("abroad") or relation == "place"
        relation = "time" if is_time(value) else "place" if placed else "is"
    if relation == "place" and (entity.is_root or is_person(entity.noun) or entity.name):
        # "No wait, Bea's in York" puts her home right; "Bea's in York today" does not.
        town = value.partition(" ")[2]
        settled = has_word(message, "correcting", "changing") and not has_word(message, "passing")
        if first == "in" and settled and is_place_name(town):
            return "home", as_name(town)
        return None if entity.is_root else (relation, value)
    if entity.is_root and (relation == "time" or set(words(value)) & listed("feeling")):
        return None
    return relation, value


def _can_be_had(value: str) -> bool:
    kinds = ("artifact", "illness", "disorder", "body part", "plant", "car", "instrument")
    head = head_noun(value)
    if has_word(value, "time") and not is_being(value):
        return False
    return (
        is_being(value)
        or not lexicon().is_ordinary(head.split()[-1])
        or head == "family"
        or any(is_a(value, k) for k in kinds)
    )
