"""Putting a tagged value into the form that its relation takes: a name, an age, a verb phrase."""

import re
from collections.abc import Callable
from typing import NamedTuple

from desktop_chat.knowledge.english import (
    as_name,
    content_words,
    first_word,
    has_word,
    head_noun,
    is_a,
    is_plural,
    is_time,
    lexicon,
    listed,
    looks_like_name,
    number_in,
    with_article,
    words,
)
from desktop_chat.knowledge.graph import (
    FAVOURITE,
    Entity,
    is_being,
    is_occupation,
    is_person,
    relation_for_noun,
    relation_named,
)

MAX_AGE = 125
_LONGEST_NAME = 4

Triple = tuple[str, str]
"""A relation and its value."""
WHICHEVER = ""
"""In place of a value that is denied or ended without being named: "I quit my job"."""


class _Told(NamedTuple):
    entity: Entity
    relation: str
    value: str
    clause: str
    mode: str


def checked_triple(
    entity: Entity, relation: str, value: str, clause: str = "", mode: str = "yes"
) -> Triple | None:
    """What to store, or None if the value cannot be of the type that the relation takes."""
    found = words(value)
    if found == ["there"] or relation_for_noun(value) == relation:
        return relation, WHICHEVER
    takes = relation_named(relation).takes
    if takes != "name" and listed("vague").issuperset(content_words(value)):
        return None
    if relation == FAVOURITE:
        return "likes", value
    if not takes:
        return relation, value
    return _FORMS[takes](_Told(entity, relation, value, clause, mode)) if found else None


def is_place_name(value: str) -> bool:
    is_known = is_a(value, "region") and head_noun(value) in lexicon().proper
    return is_known or looks_like_name(value)


def value_type(value: str) -> str:
    """Two descriptions of one type exclude each other: a code has one number, a car one colour."""
    if any(map(str.isdigit, value)):
        return "number"
    if is_a(value, "colour"):
        return "colour"
    return "quality" if lexicon().modifiers.intersection(words(value)[-1:]) else "name"


def _name(told: _Told) -> Triple | None:
    found = set(words(told.value))
    if len(found) > _LONGEST_NAME or found <= listed("function") - {"will", "may"}:
        return None
    return told.relation, as_name(told.value.lower() if told.clause.isupper() else told.value)


def _age(told: _Told) -> Triple | None:
    if told.entity.plural or not 0 < (number_in(told.value) or 0) <= MAX_AGE:
        return None
    young = re.search(rf"{re.escape(told.value)} (months?|weeks?)", told.clause)
    return "age", f"{young[0]} old" if young else told.value


def _date(told: _Told) -> Triple | None:
    return (told.relation, told.value) if is_time(told.value) else None


def _place(told: _Told) -> Triple | None:
    relation, value, opening = told.relation, told.value, first_word(told.value)
    if is_time(value):
        return ("born", value) if relation == "birthplace" else None
    if relation == "home" and opening[0].isdigit():
        return "address", as_name(value)
    if is_place_name(value) or " " not in value:  # "bath" and "reading" are towns.
        return relation, as_name(value)
    is_kind_of_place = opening in listed("article") | listed("preposition")
    return "dwelling" if relation == "home" and is_kind_of_place else relation, value


def _company(told: _Told) -> Triple | None:
    value = told.value
    if first_word(value) in ("alone", "on", "by", "with"):
        return told.relation, value
    if first_word(value) in listed("article") | listed("number") | {"my", "our", "his", "her"}:
        return told.relation, f"with {value}"
    return told.relation, f"with {f'my {value}' if is_being(value) else as_name(value)}"


def _kind(told: _Told) -> Triple | None:
    entity, value, opening = told.entity, told.value, first_word(told.value)
    if opening in listed("preposition") or has_word(value, "jobless"):
        return "job", value
    can_work = entity.is_root or is_person(entity.noun) or bool(entity.name and not entity.owner)
    if told.relation == "is_a" or not can_work:
        is_plain_trade = can_work and len(content_words(value)) == 1 and is_occupation(value)
        return "job" if is_plain_trade and not is_a(value, "relative") else "is_a", value
    if opening in listed("article") or is_person(value) or not lexicon().is_noun(head_noun(value)):
        return "job", value if is_plural(value) else with_article(value)
    return "job", f"in {value}"


def _description(told: _Told) -> Triple | None:
    relation, value = told.relation, told.value
    if relation == "place" and (is_person(told.entity.noun) or told.entity.name):
        town = value.removeprefix("in ")
        if town != value and is_place_name(town):
            return "home", as_name(town)
    return None if told.entity.is_root else (relation, value)


def _verb_phrase(told: _Told) -> str:
    """It runs on to the next stop, since half of one can say something else."""
    rest = told.clause.partition(told.value)[2] if told.mode == "yes" else ""
    return told.value + re.split(r"[,;:.!?(](?!\d)| - ", rest)[0].rstrip()


def _habit(told: _Told) -> Triple | None:
    """The verb goes into its base form, to agree with whoever the fact is said of."""
    verb, space, rest = _verb_phrase(told).partition(" ")
    verb = verb.lower()
    base = "be" if verb in ("am", "is", "are", "'m") else lexicon().base(verb)
    if base not in lexicon().verbs:
        return None
    if verb.endswith("ing") and verb != base and told.mode == "yes":
        return told.relation, f"be {verb}{space}{rest}"
    if verb not in (base, "am", "are", "'m") and not verb.endswith("s") and told.mode == "yes":
        return _event(told)
    return told.relation, f"{base}{space}{rest}"


def _event(told: _Told) -> Triple | None:
    verb = first_word(told.value)
    if told.mode == "no" or lexicon().base(verb) not in lexicon().verbs or verb.endswith("ing"):
        return None
    value = verb + _verb_phrase(told)[len(verb) :]
    if verb in ("been", "seen", "gone", "done", "taken", "written", "given", "grown", "flown"):
        return "does", f"have {value}"
    return "did", value


_FORMS: dict[str, Callable[[_Told], Triple | None]] = {
    "name": _name,
    "address": lambda told: (told.relation, as_name(told.value)),
    "age": _age,
    "date": _date,
    "place": _place,
    "company": _company,
    "kind": _kind,
    "description": _description,
    "habit": _habit,
    "event": _event,
}
