"""Saying "I don't know" to a question that only memory could have answered."""

import random
from itertools import pairwise

from desktop_chat.knowledge.entities import Entity
from desktop_chat.knowledge.lexicon import lexicon
from desktop_chat.knowledge.ontology import DESCRIBING, TASTES, is_being, relation_named
from desktop_chat.knowledge.queries import Query, Question
from desktop_chat.knowledge.referents import Referents
from desktop_chat.knowledge.wording import fill, phrase, swap_persons
from desktop_chat.knowledge.words import content_words, has_word, listed, words


def seeks_advice(question: Question) -> bool:
    """As "where should I live?" does. "Could you remind me" is only polite."""
    text = question.clause.text
    if not has_word(text, "advice") or has_word(text, "recalling") or "ask" in words(text):
        return False
    asks_fact = any(q.relation in ("name", "place") and not q.value for q in question.queries)
    return not asks_fact or "if" in words(text)


def admission(referents: Referents, question: Question, rng: random.Random) -> str | None:
    clause, query, about = question.clause, question.query, question.about
    if clause.kind != "question" or clause.turns_back:
        return None
    if about is None:
        of_someone = any(has_word(span.text, "female", "male") for span in clause.mentions)
        asks = of_someone and any(span.asked for span in clause.spans)
        return phrase("unknown_plain", rng) if asks else None
    if about.persona_id is not None:
        is_imitation = referents.persona.kind == "learned"
        return phrase("unknown_self", rng) if is_imitation and _is_biography(query) else None
    if not _is_personal(question, about):
        return None
    topic = query and _topic(query)
    return phrase("unknown", rng, topic=topic) if topic else phrase("unknown_plain", rng)


def _topic(query: Query) -> str | None:
    """What was asked, as in "I don't know where your aunt lives"."""
    entity, relation = query.entity, query.relation
    narrowed = query.category and relation in (*TASTES, *DESCRIBING)
    if query.value or narrowed or relation in ("about", "has") or query.mode != "yes":
        return None
    asks = "who {S} be~" if entity.name and relation == "name" else relation_named(relation).asks
    return swap_persons(fill(asks, entity.name or entity.label, entity.plural, R=relation))


def _is_biography(query: Query | None) -> bool:
    if query is None:
        return False
    if query.relation in (*DESCRIBING, "about", "likes"):
        return is_being(query.entity.noun) and not query.entity.is_root
    return True


def _is_personal(question: Question, about: Entity) -> bool:
    """As against "am I boring?", "what is love?" and "where is Peru?"."""
    text, query = question.clause.text, question.query
    if words(text)[:2] in (["can", "i"], ["may", "i"], ["could", "i"]):
        return False
    if not about.owner and not about.is_root:
        is_famous = lexicon().is_noun(about.node) or " " in about.node
        if is_famous and (not about.name or lexicon().is_a(about.node, "region")):
            return False
        return not is_famous or (query is not None and query.relation not in DESCRIBING)
    ignored = map(listed, ("telling", "vague", "feeling", "light"))
    topic = set(content_words(text)).difference(*ignored)
    if has_word(text, "recalling") and has_word(text, "first_person") and topic:
        return True
    if query and query.value and query.relation in ("is", "is_a"):
        return has_word(query.value, "lasting") or (query.relation == "is_a" and not about.is_root)
    if query:
        return not (about.is_root and query.relation in DESCRIBING and not query.category)
    found = words(text)
    how_to = any(pair in pairwise(found) for pair in (("how", "do"), ("how", "can")))
    asks = has_word(text, "asking") and not how_to and "think" not in found
    return bool(topic) and asks and (has_word(text, "first_person") or not about.is_root)
