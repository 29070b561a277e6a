"""What a starter or hand-made persona decides about itself when first asked, and then keeps."""

import random

from desktop_chat.knowledge.claims import Claim, triple
from desktop_chat.knowledge.lexicon import ontology_file
from desktop_chat.knowledge.ontology import FAVOURITE, means_the_same, taste_category
from desktop_chat.knowledge.queries import Query
from desktop_chat.knowledge.referents import Referents
from desktop_chat.knowledge.values import checked_triple
from desktop_chat.knowledge.words import content_words, head_noun, is_a, is_plural, words
from desktop_chat.store import facts as store

_HARMLESS = (
    "food",
    "drink",
    "animal",
    "sport",
    "music",
    "colour",
    "plant",
    "instrument",
    "game",
    "season",
    "diversion",
)
_LIKING = 0.8


def decide(referents: Referents, query: Query, rng: random.Random) -> Claim | None:
    entity, relation = query.entity, query.relation
    if not entity.is_root or query.mode != "yes":
        return None
    if relation.startswith(FAVOURITE) or (relation == "likes" and query.category):
        category = relation.partition(" ")[2] or taste_category(query.category)
        value = _favourite(referents, category, rng)
        return triple(entity, f"{FAVOURITE} {category}", value, "") if value else None
    if not query.value or not checked_triple(entity, relation, query.value, ""):
        return None
    if (
        relation == "likes"
        and len(words(query.value)) <= 3
        and any(is_a(query.value, kind) for kind in _HARMLESS)
    ):
        return triple(
            entity, "likes", query.value, "", mode="yes" if rng.random() < _LIKING else "no"
        )
    dependant = any(is_a(query.value, kind) for kind in ("pet", "child", "partner", "sibling"))
    if relation == "has" and dependant and len(content_words(query.value)) == 1:
        # Its family and pets are the ones that it was given.
        value = f"any {words(query.value)[-1]}" if is_plural(query.value) else query.value
        return triple(entity, "has", value, "", mode="no")
    return None


def _favourite(referents: Referents, category: str, rng: random.Random) -> str | None:
    persona_id = referents.persona.id
    own = [
        f
        for f in store.facts_about(
            referents.db, persona_id, ["persona"], ["likes", "plays", "hobby"]
        )
        if f.current
    ]
    for fact in reversed(own):
        value = fact.value or ""
        fits = is_a(value, category) and not (
            category == "food" and (is_a(value, "drink") or " " in value)
        )
        if fact.positive and (fits or (category == "hobby" and value.endswith("ing"))):
            return value
    users = store.facts_about(referents.db, None, ["user"], [f"{FAVOURITE} {category}"])
    avoided = [fact.value or "" for fact in (*users, *(f for f in own if not f.positive))]
    choices = ontology_file("tastes")["choices"]
    options = choices.get(category) or choices.get(head_noun(category), [])
    options = [one for one in options if not any(means_the_same(one, other) for other in avoided)]
    return rng.choice(options) if options else None
