"""Saying "I don't know" to a question that only memory could have answered."""

import random

from desktop_chat.knowledge.english.lexicon import lexicon
from desktop_chat.knowledge.english.sentences import as_name, fill, phrase, swap_persons
from desktop_chat.knowledge.english.words import content_words, first_word, has_word, listed, words
from desktop_chat.knowledge.graph.entities import Entity
from desktop_chat.knowledge.graph.ontology import DESCRIBING, TASTES, is_being, relation_named
from desktop_chat.knowledge.reader.questions import Query, Question, is_worded_as
from desktop_chat.knowledge.reader.referents import Referents
from desktop_chat.knowledge.reader.values import value_type


def seeks_advice(question: Question) -> bool:
    """As "where should I live?" and "fancy a walk?" do. "Could you remind me" is only polite."""
    text = question.clause.text
    if has_word(text, "recalling") and not is_worded_as(text, "how_to"):
        return False
    if is_worded_as(text, "advice"):
        return True
    if not has_word(text, "advice") or "ask" in words(text):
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
    if relation == "name" and query.asking.lower() in ("who", "whos") and _is_stranger(entity):
        return f"who {as_name(entity.noun)} is"
    asks = "who {S} be~" if entity.name and relation == "name" else relation_named(relation).asks
    return swap_persons(fill(asks, entity.name or entity.label, entity.plural, R=relation))


def _is_stranger(entity: Entity) -> bool:
    """A name in lower case, which was taken for something of the user's."""
    noun = entity.noun
    return bool(entity.owner) and (
        noun in lexicon().proper or not lexicon().is_noun(noun.split()[-1])
    )


def _is_biography(query: Query | None) -> bool:
    if query is None:
        return False
    if query.relation in (*DESCRIBING, "about", "likes"):
        return is_being(query.entity.noun) and not query.entity.is_root
    return True


def _is_personal(question: Question, about: Entity) -> bool:
    """As against "am I boring?", "what is love?" and "where is Peru?"."""
    text, query = question.clause.text, question.query
    if is_worded_as(text, "how_to") or is_worded_as(text, "open"):
        return False
    if not has_word(text, "asking", "first_person") and first_word(text) not in listed("auxiliary"):
        return False  # "Picnic tomorrow?"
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
        is_checkable = query.relation == "is_a" or value_type(query.value) in ("colour", "number")
        return has_word(query.value, "lasting") or (is_checkable and not about.is_root)
    if query:
        return not (about.is_root and query.relation in DESCRIBING and not query.category)
    found = words(text)
    asks = (has_word(text, "asking") or found[:2] == ["did", "i"]) and "think" not in found
    return bool(topic) and asks and (has_word(text, "first_person") or not about.is_root)
