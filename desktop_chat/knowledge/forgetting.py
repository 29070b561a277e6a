"""A request, in chat, to forget something."""

import random

from desktop_chat.core.facts import Erasure, Fact
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.knowledge.erasure import erase
from desktop_chat.knowledge.fragments import just_told
from desktop_chat.knowledge.lexicon import ontology_file
from desktop_chat.knowledge.ontology import DESCRIBING, is_being, means_the_same, relation_named
from desktop_chat.knowledge.queries import Query, find_queries
from desktop_chat.knowledge.reading import Clause, read
from desktop_chat.knowledge.referents import Entity, Referents
from desktop_chat.knowledge.wording import listing, phrase, swap_persons
from desktop_chat.knowledge.words import content_words, has_word, listed, number_in, words
from desktop_chat.store import facts as store

Choice = list[Fact]
"""Facts that would be erased together."""

_MOST_SHOWN = 8


def forget_request(
    referents: Referents, message: SavedMessage, rng: random.Random
) -> tuple[Proposal, Erasure | None] | None:
    wording, history = ontology_file("phrases"), referents.history
    requests = [message.id]
    if len(history) > 1 and history[-1].text == wording["which_saved"]:
        # The options were shown but not saved, so they are found again from the request.
        offered, _ = _choices(
            Referents(referents.db, referents.persona, history[:-2]), history[-2].text
        ) or ([], False)
        if chosen := _chosen(offered, message.text):
            return _erased(referents, chosen, [*requests, history[-2].id], rng)
        if has_word(message.text, "no") and len(words(message.text)) < 6:
            return Proposal(phrase("kept", rng), Why("memory")), None
    found = _choices(referents, message.text)
    if found is None:
        return None
    choices, is_certain = found
    if not choices:
        return Proposal(phrase("nothing_to_forget", rng), Why("memory")), None
    if is_certain and len(choices) == 1:
        return _erased(referents, choices[0], requests, rng)
    if len(choices) == 1:
        question = wording["confirm"].format(facts=_shown(choices[0]))
    else:
        numbered = [f"({at}) {_shown(one[:2])}" for at, one in enumerate(choices[:_MOST_SHOWN], 1)]
        question = wording["which"].format(facts=" ".join(numbered))
    return Proposal(question, Why("memory"), wording["which_saved"]), None


def _erased(
    referents: Referents, facts: Choice, requests: list[int], rng: random.Random
) -> tuple[Proposal, Erasure]:
    erasure, wording = erase(referents.db, facts, requests), ontology_file("phrases")
    offer = (
        wording["retrain"].format(names=listing(list(erasure.retrain))) if erasure.retrain else ""
    )
    text = phrase("erased", rng, facts=_shown(list(erasure.facts))) + offer
    return Proposal(text, Why("memory"), wording["erased_saved"] + offer), erasure


def _shown(facts: Choice) -> str:
    texts = [swap_persons(f.text) if f.persona_id is None else f.text for f in facts[:_MOST_SHOWN]]
    more = f" And {len(facts) - _MOST_SHOWN} more." if len(facts) > _MOST_SHOWN else ""
    return " ".join(text[:1].upper() + text[1:] for text in texts) + more


def _chosen(choices: list[Choice], text: str) -> Choice:
    found, shown = words(text), choices[:_MOST_SHOWN]
    if has_word(text, "no", "negation") or len(found) > 8:
        return []
    if has_word(text, "every") or (len(choices) == 1 and has_word(text, "yes")):
        return [fact for choice in shown for fact in choice]
    told = [set(content_words(" ".join(fact.text for fact in choice))) for choice in shown]
    wanted = set(content_words(text)) - listed("forgetting") - {"one", "number"}
    named = [choice for choice, own in zip(shown, told, strict=True) if wanted and wanted <= own]
    ordinals = ontology_file("words")["ordinal"].split()
    places = [ordinals.index(word) + 1 for word in found if word in ordinals]
    places += [len(shown)] if "last" in found else []
    if not places and not wanted - listed("number") - {w for w in wanted if w.isdigit()}:
        places = [number for word in found if (number := number_in(word))]
    picked = [shown[place - 1] for place in places if place <= len(shown)] or named * (
        len(named) == 1
    )
    return [fact for choice in picked for fact in choice]


def _choices(referents: Referents, text: str) -> tuple[list[Choice], bool] | None:
    """What could be meant, and whether that is sure enough to erase unasked."""
    if not has_word(text, "forgetting"):
        return None
    requests = []
    for clause in read(text):
        referents.enter(clause)
        if clause.kind == "forget" and _is_request(clause):
            requests.append((clause, _meant(referents, clause)))
    if not requests:
        return None
    if all(len(choices) == 1 and sure for _, (choices, sure) in requests):
        return [[fact for _, (choices, _) in requests for fact in choices[0]]], True
    return next((found for _, found in requests if found[0]), ([], False))


def _is_request(clause: Clause) -> bool:
    """Erasing cannot be undone, so "don't forget" and "I forget" must never pass for it."""
    found = words(clause.text)
    for at, word in enumerate(found):
        before = set(found[max(0, at - 3) : at])
        if word in listed("erasing"):
            return (
                not before & listed("negation")
                and ("i" not in before or "you" in before)
                and "to" not in found[at + 1 : at + 2]
            )
    return has_word(clause.text, "negation") or bool({"stop", "out"} & set(found))


def _meant(referents: Referents, clause: Clause) -> tuple[list[Choice], bool]:
    db = referents.db
    topic = (
        set(content_words(clause.text)) - listed("forgetting") - listed("telling") - listed("aside")
    )
    if not topic and {"everything", "all"} & set(words(clause.text)):
        everything = [
            fact for fact in store.known_to(db, referents.persona.id) if fact.persona_id is None
        ]
        return [everything] if everything else [], False
    queries = [query for query in find_queries(referents, clause) if query.relation != "about"]
    if not topic and not queries:
        told = just_told(referents)
        return [told] if told else [], True
    for query in queries:
        if found := _by_query(referents, query):
            return found
    mention = next((s for s in reversed(clause.spans) if s.relation in ("none", "of")), None)
    if mention and topic <= set(content_words(" ".join(span.text for span in clause.spans))):
        wholes = [
            _all_about(referents, entity)
            for entity in referents.entities(mention)
            if not entity.is_root
        ]
        if any(wholes):
            return list(filter(None, wholes)), True
    scope = (
        referents.you.persona_id
        if "your" in words(clause.text) and "memory" not in words(clause.text)
        else None
    )
    matching = [
        fact
        for fact in store.facts_with_words(db, scope, words(clause.text), store.MOST_ROWS)
        if topic <= set(content_words(f"{fact.text} {fact.said} {fact.subject}"))
    ]
    direct = [fact for fact in matching if topic <= set(content_words(fact.text))] or matching
    if direct and {"everything", "all", "anything"} & set(words(clause.text)):
        return [direct], True
    return [[fact] for fact in sorted(direct, key=lambda fact: fact.id)], True


def _by_query(referents: Referents, query: Query) -> tuple[list[Choice], bool] | None:
    entity, relation = query.entity, query.relation
    if (relation in DESCRIBING and not query.value) or (relation == "has" and not query.value):
        return None
    if (
        relation == "name"
        and not query.value
        and not entity.is_root
        and len(referents.belongings(referents.me, entity.noun)) > 1
    ):
        nodes = referents.belongings(referents.me, entity.noun)
        return [
            referents.names_of(referents.entity_at(None, node)) for node in reversed(nodes)
        ], True
    about = relation_named(relation)
    nearby = ["home", "dwelling"] if relation == "address" else about.see
    for names in (
        [relation, *(n for n in nearby if n in ("address", "dwelling") and relation == "home")],
        nearby,
    ):
        facts = store.facts_about(referents.db, entity.persona_id, [entity.node], names)[::-1]
        facts = [f for f in facts if not query.value or means_the_same(f.value or "", query.value)]
        if facts:
            # A single value goes with its history; of many, any one could be meant.
            together = about.single or query.value or (relation == "allergy" and len(facts) == 1)
            is_sure = (
                names is not nearby or relation == "job" or (relation, len(facts)) == ("address", 1)
            )
            return [facts] if together else [[fact] for fact in facts], is_sure
    return None


def _all_about(referents: Referents, entity: Entity) -> Choice:
    db, scope = referents.db, entity.persona_id
    had = store.facts_about(db, scope, [entity.node.rpartition("/")[0]], ["has"])
    facts = [fact for fact in had if fact.value_node == entity.node]
    facts += store.facts_about(db, scope, [entity.node])
    if entity.name:
        facts += store.facts_with_value(db, scope, "name", words(entity.name)[0])
    if not is_being(entity.noun) and not entity.name:
        noun = set(content_words(entity.noun))
        mentions = store.facts_with_words(db, scope, noun, store.MOST_ROWS)
        facts += [
            f for f in mentions if facts and not f.relation and noun <= set(content_words(f.text))
        ]
    return list({fact.id: fact for fact in facts}.values())
