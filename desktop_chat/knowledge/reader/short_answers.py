"""Messages that make sense only after the one before: "Porto", "yes", "no wait, 31"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.english.lexicon import lexicon
from desktop_chat.knowledge.english.sentences import without_article
from desktop_chat.knowledge.english.words import (
    content_words,
    first_word,
    has_word,
    is_a,
    is_plural,
    is_time,
    listed,
    looks_like_name,
    noun_phrase,
    words,
)
from desktop_chat.knowledge.graph.entities import Entity, belongings, entity_at
from desktop_chat.knowledge.graph.ontology import PLACES, is_being, is_person, means_the_same
from desktop_chat.knowledge.reader.claims import Claim, having, implied_by, triple
from desktop_chat.knowledge.reader.clauses import Clause, Span, read
from desktop_chat.knowledge.reader.questions import Query, find_questions
from desktop_chat.knowledge.reader.referents import Referents
from desktop_chat.knowledge.reader.values import checked_triple, is_place_name, value_type
from desktop_chat.store import facts as store

_CHANGED_TO = re.compile(r"\b(?:changed|switched|reset) (?:it|that) to (\S*\w)\W*$", re.IGNORECASE)
_LONGEST_ANSWER = 3
_OF_NAMES = "name"
"""Stands for the message, so that a value is checked as leniently as after "my name is"."""


def just_told(referents: Referents) -> list[Fact]:
    """What the user's last message told or the reply to it recited, the latest first."""
    db, recent = referents.db, referents.history[-2:]
    facts = store.facts_from_messages(db, [m.id for m in recent if m.role == "user"])
    why = recent[-1].why if recent else None
    for text in why.evidence[:3] if why and why.source == "memory" else ():
        facts += [f for f in store.facts_with_words(db, None, words(text), 3) if f.text == text]
    return [fact for fact in facts if fact.current and fact.persona_id is None]


def fragment_claims(referents: Referents, text: str) -> list[Claim]:
    clauses = [clause for clause in read(text) if clause.kind in ("statement", "chat")]
    if not referents.history or not clauses:
        return []
    spans = [span for clause in clauses for span in clause.spans]
    values = _values(clauses)
    if (changed := _CHANGED_TO.search(text)) and not has_word(text, "unsure", "negation"):
        return _correction(referents, changed[1], [])
    starred = text.startswith("*") or text.endswith("*")
    corrects = values and (starred or has_word(text, "retracting", "correcting"))
    if corrects and (found := _correction(referents, values[0], spans)):
        return found
    agreement = (
        "yes"
        if first_word(text) in listed("yes")
        else "no"
        if first_word(text) in listed("no")
        else ""
    )
    query = _open_question(referents) if values or agreement else None
    if query is None:
        return []
    if not spans and not values:
        return _yes_or_no(query, agreement)
    values = [value for value in values if _could_answer(query, value)]
    chosen = values[:1] if query.relation in PLACES else values
    return [claim for value in chosen for claim in _filled(referents, query, value, spans)]


def _values(clauses: Sequence[Clause]) -> list[str]:
    """Values with no sentence around them. The tagger may have guessed a relation, or seen none."""
    found = []
    for clause in clauses:
        spanned = content_words(" ".join(span.text for span in clause.spans))
        is_fragment = not clause.mentions and not clause.opens_with_verb
        is_fragment &= len(content_words(clause.text)) <= len(spanned) + 1
        found += [
            span.text
            for span in clause.spans
            if span.mode == "yes"
            and (span.relation == "bare" or (is_fragment and not span.subject))
        ]
    text = clauses[0].text.strip(" .!*")
    if found or len(clauses) > 1 or len(words(text)) > _LONGEST_ANSWER:
        return found
    if has_word(text, "first_person", "no", "yes") or any(s.text != text for s in clauses[0].spans):
        return []
    is_noun = any(is_a(text, kind) for kind in ("person", "colour", "food", "animal"))
    return [text] if clauses[0].spans or is_noun or looks_like_name(text.lower()) else []


def _open_question(referents: Referents) -> Query | None:
    """What the last reply asked about the user, or said that it did not know."""
    history = referents.history
    reply, at = history[-1], len(history) - 1
    if reply.role != "persona":
        return None
    asked = [
        one
        for one in find_questions(referents.as_of(at), reply.text)
        if one.clause.kind == "question" or one.clause.turns_back
    ]
    admitted = reply.why and reply.why.source == "memory" and not reply.why.evidence
    if admitted and at:
        asked = list(find_questions(referents.as_of(at - 1), history[at - 1].text))
    queries = [q for one in asked for q in one.queries if q.entity.persona_id is None]
    return next((q for q in queries[-1:] if q.relation != "about" and q.mode == "yes"), None)


def _yes_or_no(query: Query, agreement: str) -> list[Claim]:
    checked = checked_triple(query.entity, query.relation, query.value, "")
    if not checked or not checked[1] or query.relation not in ("likes", "has"):
        return []
    if query.relation == "has" and agreement == "yes":
        if is_plural(query.value):
            return []  # Which pets, it has yet to hear.
        return [
            having(query.entity, query.value, f"{query.entity.node}/{noun_phrase(query.value)}")
        ]
    return [triple(query.entity, *checked, mode=agreement)]


def _could_answer(query: Query, value: str) -> bool:
    relation = query.relation
    if has_word(value, "feeling", "shrugging") or (query.value and relation != "has"):
        return False
    if relation in PLACES:
        is_capital = value[0].isupper() and value.lower() not in lexicon().common
        is_address = relation == "home" and value[0].isdigit() and len(words(value)) > 2
        return is_place_name(value.lower()) or is_capital or is_a(value, "region") or is_address
    if relation == "job":
        return is_person(value) or first_word(value) in ("a", "an") or has_word(value, "jobless")
    if relation == "has":
        return is_being(value)
    if relation == "name":
        return looks_like_name(value) or not query.entity.is_root or value not in lexicon().common
    return is_a(value, "colour") if relation.endswith(" colour") else bool(content_words(value))


def _filled(referents: Referents, query: Query, typed: str, spans: Sequence[Span]) -> list[Claim]:
    entity, db = query.entity, referents.db
    checked = checked_triple(entity, query.relation, typed, _OF_NAMES)
    if checked is None:
        return []
    if query.relation != "has":
        implied = implied_by(entity_at(db, None, entity.owner), entity) if entity.owner else []
        return [*implied, triple(entity, *checked)]
    node = next(
        iter(belongings(db, entity, typed, lost=False)), f"{entity.node}/{noun_phrase(typed)}"
    )
    owned = entity.owning(node, without_article(typed), plural=is_plural(typed))
    names = [
        s.text for s in spans if s.relation == "named" and s.subject and s.subject.text == typed
    ]
    return [having(entity, typed, node), *(triple(owned, "name", name) for name in names)]


def _correction(referents: Referents, value: str, spans: Sequence[Span]) -> list[Claim]:
    told = [fact for fact in just_told(referents) if fact.value]
    denied = [span.text for span in spans if span.mode == "no"]
    named = [f for f in told if any(means_the_same(f.value or "", wrong) for wrong in denied)]
    likely = sorted(told, key=lambda fact: -_likeness(fact, value))
    for fact in named or [fact for fact in likely if _likeness(fact, value)]:
        entity = entity_at(referents.db, None, fact.node)
        if fact.relation == "has":
            return [Claim(fact, past=True), *_filled(referents, Query(entity, "has"), value, spans)]
        if claim := _with_value(entity, fact, value):
            return [claim]
    return []


def _with_value(entity: Entity, fact: Fact, value: str) -> Claim | None:
    old = fact.value or ""
    if first_word(old) in listed("preposition") and first_word(value) not in listed("preposition"):
        value = f"{first_word(old)} {value}"
    checked = checked_triple(entity, fact.relation or "", value, _OF_NAMES)
    if checked is None or checked[0] != fact.relation:
        return None
    text = checked[1].join(fact.text.rsplit(old, 1))
    return Claim(replace(fact, text=text, said=text, value=checked[1]))


def _likeness(fact: Fact, value: str) -> int:
    """How well the value could stand in the fact's: 2 surely, 1 perhaps, 0 not."""
    old, is_region = fact.value or "", is_a(value, "region")
    if is_time(old) and is_time(value):
        return 2
    if "number" in (value_type(old), value_type(value)) or is_time(old) or is_time(value):
        return 2 * (value_type(old) == value_type(value) == "number")
    if fact.relation in PLACES:
        return is_region + is_place_name(value)
    if fact.relation == "name":
        return 2 * (first_word(value) not in listed("article")) - is_region
    if fact.relation in ("job", "has"):
        return 2 * (is_being(value) and is_person(old) == is_person(value))
    return int(value_type(old) == value_type(value) or fact.relation == "likes")
