"""Checking the tagger's triples against the ontology: a home is a place, and an age a number."""

import re

from desktop_chat.knowledge.english.lexicon import lexicon
from desktop_chat.knowledge.english.sentences import as_name, with_article, without_article
from desktop_chat.knowledge.english.words import (
    content_words,
    first_word,
    has_word,
    head_noun,
    is_a,
    is_time,
    listed,
    looks_like_name,
    number_in,
    words,
)
from desktop_chat.knowledge.graph.entities import Entity
from desktop_chat.knowledge.graph.ontology import (
    FAVOURITE,
    PLACES,
    is_being,
    is_occupation,
    is_person,
    is_pet,
    relation_for_noun,
)

MAX_AGE = 125
_POSSESSIONS = ("artifact", "illness", "disorder", "body part", "plant", "car", "instrument")
_NO_PLACES = ("feeling", "condition", "belief", "speech act")

Triple = tuple[str, str]
"""A relation and its value. An empty value stands for whatever it was: "I quit my job"."""


def checked_triple(entity: Entity, relation: str, value: str, message: str) -> Triple | None:
    """What to store, put right if need be, or None if it cannot be."""
    value = re.sub(r"( (as|at|in|to|with|for|of|and))+$", "", value)  # The span ran on.
    found = words(value)
    if not found:
        return None
    if found == ["there"] or relation_for_noun(value) == relation:
        return relation, ""
    if relation in ("name", "named"):
        name = as_name(value.lower() if message.isupper() else value)
        return ("name", name) if _is_name(value, has_word(message, "naming")) else None
    if {found[0], found[-1]} & listed("pointing") or not set(content_words(value)) - listed(
        "vague"
    ):
        return None
    if relation == "age":
        return None if entity.plural else _age(value, message)
    if relation in ("place", "time", "is"):
        return _description(entity, relation, value, message)
    if relation in PLACES:
        return _place(relation, value, message)
    if relation in ("job", "is_a"):
        return _kind(entity, relation, value)
    if relation == "household" and found[0] not in ("alone", "on", "by", "with"):
        is_name = looks_like_name(value) and f"my {value}" not in message
        if not is_name and not is_being(value) and not is_a(value, "social group"):
            return None
        return relation, f"with {as_name(value) if is_name else f'my {value}'}"
    if relation == FAVOURITE:
        return "likes", value
    unfit = {
        "has": lambda: not _can_be_had(value),
        "likes": lambda: found[0] in listed("preposition") - {"to"},
        "birthday": lambda: not is_time(value),
        "born": lambda: not is_time(value),
    }
    if relation in unfit and unfit[relation]():
        return None
    return relation, as_name(value) if relation in ("speaks", "address") else value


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


def _is_name(value: str, speaks_of_names: bool) -> bool:
    found = words(value)
    if len(found) > 4 or set(found) <= listed("function") - {"will", "may"} | listed("title"):
        return False
    if has_word(value, "feeling", "shrugging") or found[0] in ("a", "an") or found[0].isdigit():
        return False
    if not speaks_of_names and (
        any(map(str.isdigit, value)) or _is_mistyped_mood(value) or _is_participle(value)
    ):
        return False
    describes = (
        found[0].endswith(("ing", "ed")) or set(found) <= lexicon().modifiers & lexicon().common
    )
    nationality = found[0] in lexicon().modifiers and is_a(value, "language")
    return speaks_of_names or (not nationality and (looks_like_name(value) or not describes))


def _is_participle(value: str) -> bool:
    """As in "im shook" and "im vibin". Robin is a noun as well, and Drew has his capital."""
    if lexicon().is_noun(value) and value.endswith("in"):
        return False
    form = f"{value}g" if value.endswith("in") else value
    base = lexicon().base(form)
    return value.islower() and base != form and base in lexicon().verbs and form[-1] != "s"


def _is_mistyped_mood(value: str) -> bool:
    """As "tierd" and "tiiired" are: the same letters, from the same first one."""
    return len(value) > 4 and any(
        value[0] == mood[0] and set(value) == set(mood) and len(value) >= len(mood)
        for mood in listed("feeling")
    )


def _age(value: str, message: str) -> Triple | None:
    if not 0 < (number_in(value) or 0) <= MAX_AGE or is_time(value):
        return None
    young = re.search(rf"{re.escape(value)} (months?|weeks?)", message)
    return "age", f"{young[0]} old" if young else value


def _place(relation: str, value: str, message: str) -> Triple | None:
    opening = first_word(value)
    if relation == "birthplace" and is_time(value):
        return "born", value
    if relation == "home" and opening[0].isdigit():
        return "address", as_name(value)
    if is_place_name(value):
        return relation, as_name(value)
    if relation == "home" and opening in listed("article") | listed("preposition") | listed(
        "abroad"
    ):
        return "dwelling", value
    # "I live in hope" and "I live on coffee" name no home.
    is_figure = any(is_a(value, kind) for kind in _NO_PLACES) or f" on {value}" in message
    if is_time(value) or is_person(value) or is_figure:
        return None
    return relation, value if " " in value else as_name(value)  # "bath" and "reading" are towns.


def _kind(entity: Entity, relation: str, value: str) -> Triple | None:
    if first_word(value) == "in" or has_word(value, "jobless"):
        return "job", value
    if head_noun(value) in listed("vague") | listed("feeling"):
        return None
    if value.endswith("ed") and " " not in value and lexicon().base(value) != value:
        return None  # "My daughter graduated."
    if relation == "job" and is_a(value, "artifact") and not is_a(value, "person"):
        return None
    can_work = entity.is_root or is_person(entity.noun) or bool(entity.name and not entity.owner)
    is_judged = has_word(value, "judging") or first_word(without_article(value)) in listed(
        "feeling"
    )
    if not can_work or is_judged or is_a(value, "relative") or is_pet(value):
        return "is_a", value
    if (
        relation == "job"
        and is_a(value, "activity")
        and not is_person(value)
        and first_word(value) not in listed("article")
    ):
        return "job", f"in {value}"
    return (
        ("job", with_article(value))
        if relation == "job" or is_occupation(value)
        else ("is_a", value)
    )


def _description(entity: Entity, relation: str, value: str, message: str) -> Triple | None:
    opening = first_word(value)
    if relation != "is" or has_word(value, "time"):
        placed = opening in listed("preposition") | listed("abroad") | listed("placing")
        relation = "time" if is_time(value) else "place" if placed else "is"
    if relation == "place" and (entity.is_root or is_person(entity.noun) or entity.name):
        # "No wait, Bea's in York" puts her home right; "Bea's in York today" does not.
        town = value.partition(" ")[2]
        settled = has_word(message, "correcting", "changing") and not has_word(message, "passing")
        if opening == "in" and settled and is_place_name(town):
            return "home", as_name(town)
    if entity.is_root and (relation != "is" or has_word(value, "feeling")):
        return None
    is_opinion = relation == "is" and has_word(value, "judging", "feeling")
    return None if is_opinion else (relation, value)


def _can_be_had(value: str) -> bool:
    """A cat, a boat or asthma; not a meeting or a good time."""
    if is_being(value):
        return "lot" not in words(value)
    unknown = not lexicon().is_ordinary(head_noun(value).rpartition(" ")[2])
    return not has_word(value, "time") and (unknown or any(is_a(value, k) for k in _POSSESSIONS))
