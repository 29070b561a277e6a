"""What a hand-made persona decides about itself when first asked, and then keeps."""

import random

from desktop_chat.knowledge.english import (
    content_words,
    head_noun,
    is_a,
    is_plural,
    ontology_file,
    words,
)
from desktop_chat.knowledge.graph import (
    FAVOURITE,
    TASTES,
    facts_of,
    is_household,
    means_the_same,
    taste_category,
)
from desktop_chat.knowledge.reader import Claim, Query, Referents, checked_triple, triple

_LIKING = 0.8
_LONGEST_TASTE = 3


def decide(referents: Referents, query: Query, rng: random.Random) -> Claim | None:
    entity, relation, value = query.entity, query.relation, query.value
    if entity != referents.you or query.mode != "yes":
        return None
    if relation.startswith(FAVOURITE) or (relation == "likes" and query.category):
        category = relation.partition(" ")[2] or taste_category(query.category)
        choice = _favourite(referents, category, rng)
        return triple(entity, f"{FAVOURITE} {category}", choice) if choice else None
    if not checked_triple(entity, relation, value, ""):
        return None
    is_harmless = any(is_a(value, kind) for kind in ontology_file("tastes")["harmless"])
    if relation == "likes" and is_harmless and len(words(value)) <= _LONGEST_TASTE:
        return triple(entity, "likes", value, mode="yes" if rng.random() < _LIKING else "no")
    if relation == "has" and is_household(value) and len(content_words(value)) == 1:
        # Its family and pets are the ones that it was given.
        denied = f"any {words(value)[-1]}" if is_plural(value) else value
        return triple(entity, "has", denied, mode="no")
    return None


def _favourite(referents: Referents, category: str, rng: random.Random) -> str | None:
    """Something that it already likes, else a pick that is not the user's own favourite."""
    own = [fact for fact in facts_of(referents.db, referents.you, *TASTES) if fact.current]
    for value in (fact.value or "" for fact in reversed(own) if fact.positive):
        is_activity = words(value)[0].endswith("ing")
        is_drink = category == "food" and is_a(value, "drink")
        if category == "hobby" if is_activity else is_a(value, category) and not is_drink:
            return value
    avoided = facts_of(referents.db, referents.me, f"{FAVOURITE} {category}")
    avoided += [fact for fact in own if not fact.positive]
    choices = ontology_file("tastes")["choices"]
    options = [
        option
        for option in choices.get(category) or choices.get(head_noun(category), [])
        if not any(means_the_same(option, fact.value or "") for fact in avoided)
    ]
    return rng.choice(options) if options else None
