"""Which facts a request to forget means."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.english import (
    WORD,
    content_words,
    fold,
    has_word,
    lexicon,
    listed,
    words,
)
from desktop_chat.knowledge.erasure.rarity import is_rare
from desktop_chat.knowledge.graph import (
    DESCRIBING,
    Entity,
    facts_of,
    holding,
    introductions,
    is_being,
    means_the_same,
    relation_named,
    relations,
    value_gist,
)
from desktop_chat.knowledge.reader import Clause, Query, Referents, find_queries, just_told, read
from desktop_chat.store import facts as store

Choice = list[Fact]
"""Facts that would be erased together."""

_LIKE_SPELLING = 0.75
_GOES_WITH = {"home": ["address", "dwelling"], "job": ["work"], "birthday": ["born"]}
_STANDS_IN = {"address": ["home", "dwelling"]}


@dataclass(frozen=True, slots=True)
class Targets:
    choices: list[Choice]
    is_sure: bool = True
    """Whether a lone choice may be erased without asking."""
    topic: str = ""
    """The words to look for in messages, if no fact is meant."""
    is_everything: bool = False


def find_targets(referents: Referents, text: str) -> Targets | None:
    """None if the text is no request to forget. A guess at a mistyped word is never sure."""
    targets = _as_typed(referents, text) if has_word(text, "forgetting") else None
    if (
        targets
        and not targets.choices
        and (guess := _as_typed(referents, _respelt(referents, text)))
        and guess.choices
    ):
        return replace(guess, is_sure=False)
    return targets


def _respelt(referents: Referents, text: str) -> str:
    """With each word that no dictionary has put right, where a stored word is close."""
    told = " ".join(fact.text for fact in store.known_to(referents.db, referents.persona.id))
    known = {*words(told), *(noun for one in relations().values() for noun in one.nouns)}

    def nearest(word: str) -> str:
        if not word.isalpha() or word in listed("function") or lexicon().is_ordinary(word):
            return word
        return next(iter(get_close_matches(word, known, 1, _LIKE_SPELLING)), word)

    return re.sub(r"[\w']+", lambda word: nearest(word[0]), fold(text))


def _as_typed(referents: Referents, text: str) -> Targets | None:
    found = []
    for clause in read(text):
        referents.enter(clause)
        if clause.kind == "forget" and _is_request(clause):
            found.append(_meant(referents, clause))
    if found and all(len(one.choices) == 1 and one.is_sure for one in found):
        return Targets([[fact for one in found for fact in one.choices[0]]])
    return max(found, key=lambda one: bool(one.choices), default=None)


def _is_request(clause: Clause) -> bool:
    """Whether it asks for an erase, which "don't forget" and "I forget" must never pass for."""
    found = words(clause.text)
    for at, word in enumerate(found):
        before, after = set(found[max(0, at - 3) : at]), found[at + 1 :]
        if word in listed("erasing"):
            is_idiom = after[:1] == ["to"] or after in (["it"], ["about", "it"], [])
            by_speaker = "i" in before and "you" not in before
            return not (
                before & listed("negation") or by_speaker or (is_idiom and word == "forget")
            )
    return has_word(clause.text, "negation") or bool({"stop", "out"} & set(found))


def _meant(referents: Referents, clause: Clause) -> Targets:
    ignored = map(listed, ("forgetting", "telling", "aside"))
    topic = set(content_words(clause.text)).difference(*ignored)
    queries = [query for query in find_queries(referents, clause) if query.relation != "about"]
    if not topic and not queries:
        if has_word(clause.text, "every"):
            told = [fact for fact in store.every_fact(referents.db) if fact.persona_id is None]
            return Targets([told] if told else [], is_sure=False, is_everything=True)
        told = just_told(referents)
        return Targets([told] if told else [])
    if named := _by_queries(referents, queries) or _by_mentions(referents, clause, topic):
        return named
    typed = [word for word in words(clause.text) if lexicon().base(word) in topic]
    return replace(_by_words(referents, clause, topic), topic=" ".join(typed))


def _by_queries(referents: Referents, queries: list[Query]) -> Targets | None:
    """The facts that a request names by relation: "my address", "that I like tea"."""
    for related in (_GOES_WITH, _STANDS_IN):
        choices: dict[tuple[str, int], Choice] = {}
        for query in queries:
            if query.relation in (*DESCRIBING, "has") and not query.value:
                continue
            names = [query.relation, *related.get(query.relation, [])]
            together = relation_named(query.relation).single or query.value
            for fact in reversed(facts_of(referents.db, query.entity, *names)):
                if not query.value or means_the_same(fact.value or "", query.value):
                    # A single value goes with its history; of many, any one could be meant.
                    key = query.entity.node, 0 if together else fact.id
                    choices.setdefault(key, []).append(fact)
        if choices:
            return Targets(list(choices.values()))
    return None


def _by_mentions(referents: Referents, clause: Clause, topic: set[str]) -> Targets | None:
    """All that is known of whom or what a request names: "my sister", "the boiler code"."""
    if not clause.mentions or topic - set(content_words(" ".join(s.text for s in clause.spans))):
        return None
    entities = [one for one in referents.entities(clause.mentions[-1]) if not one.is_root]
    choices = [facts for entity in entities if (facts := _all_about(referents, entity))]
    return Targets(choices) if choices else None


def _all_about(referents: Referents, entity: Entity) -> Choice:
    db, scope = referents.db, entity.persona_id
    facts = introductions(db, scope, entity.node) + facts_of(db, entity)[::-1]
    facts += holding(store.facts_with_value(db, scope, "name", value_gist("name", entity.name)))
    noun = set(content_words(entity.name or entity.noun))
    # One word, such as "Mark" or "car", may mean something else in another fact.
    if facts and len(noun) > 1 and (entity.name or not is_being(entity.noun)):
        mentions = store.facts_with_words(db, scope, noun, store.MOST_ROWS)
        facts += [f for f in mentions if not f.relation and noun <= set(content_words(f.text))]
    return list({fact.id: fact for fact in facts}.values())


def _by_words(referents: Referents, clause: Clause, topic: set[str]) -> Targets:
    found = words(clause.text)
    scope = referents.persona.id if "your" in found and "memory" not in found else None
    near = store.facts_with_words(referents.db, scope, found, store.MOST_ROWS)
    near.sort(key=lambda fact: fact.id)
    direct = [fact for fact in near if topic <= set(content_words(fact.text))]
    loose = [f for f in near if topic <= set(content_words(f"{f.said} {f.subject}"))]
    facts = (direct or loose) if topic else []
    if facts and (has_word(clause.text, "every") or "anything" in found):
        return Targets([facts], is_sure=all(map(is_rare, topic)))
    typed = [word for word in WORD.findall(clause.text) if lexicon().base(fold(word)) in topic]
    is_sure = all(_has_as_typed(fact.text, word) for fact in facts for word in typed)
    return Targets([[fact] for fact in facts], is_sure)


def _has_as_typed(text: str, word: str) -> bool:
    """Whether the text has that very word: "Mark" is neither "marked" nor "a good mark"."""
    return word in WORD.findall(text) or (fold(word) in words(text) and not word.istitle())
