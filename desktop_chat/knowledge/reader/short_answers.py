"""Messages that make sense only after the one before: "Porto", "yes", "no wait, 31"."""

from collections.abc import Sequence
from dataclasses import replace

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.english import (
    content_words,
    first_word,
    has_word,
    is_a,
    is_plural,
    is_time,
    listed,
    noun_phrase,
    swap_persons,
    without_article,
    words,
)
from desktop_chat.knowledge.graph import (
    PLACES,
    Entity,
    belongings,
    entity_at,
    is_being,
    is_person,
    means_the_same,
    relation_named,
)
from desktop_chat.knowledge.reader.claims import SURE, Claim, having, implied_by, triple
from desktop_chat.knowledge.reader.clauses import Clause, Span, read
from desktop_chat.knowledge.reader.questions import Query, find_questions
from desktop_chat.knowledge.reader.referents import Referents
from desktop_chat.knowledge.reader.values import (
    WHICHEVER,
    checked_triple,
    is_place_name,
    value_type,
)
from desktop_chat.store import facts as store

_LONGEST_YES_OR_NO = 4
_NOT, _PERHAPS, _SURELY = range(3)


def just_told(referents: Referents) -> list[Fact]:
    """What the user's last message told or the reply to it recited, the latest first."""
    db, recent = referents.db, referents.history[-2:]
    facts = store.facts_from_messages(db, [m.id for m in recent if m.role == "user"])
    why = recent[-1].why if recent else None
    for text in why.evidence[:3] if why and why.source == "memory" else ():
        facts += [f for f in store.facts_with_words(db, None, words(text), 3) if f.text == text]
    return [fact for fact in facts if fact.current and fact.persona_id is None]


def fragment_claims(referents: Referents, text: str) -> list[Claim]:
    if not referents.history:
        return []
    if corrected := _corrected(referents, text):
        return corrected
    query, question = _open_question(referents)
    if query is None:
        return []
    clauses = read(text, question)
    spans = [span for clause in clauses for span in clause.spans]
    if not spans:
        agreement = next((one for one in ("yes", "no") if first_word(text) in listed(one)), "")
        is_plain = agreement and len(words(text)) <= _LONGEST_YES_OR_NO
        return _yes_or_no(query, agreement) if is_plain else []
    values = [span.text for span in _values(clauses) if span.lasting >= SURE]
    if query.value and query.relation != "has":
        return []
    chosen = values[:1] if relation_named(query.relation).single else values
    return [claim for value in chosen for claim in _filled(referents, query, value, spans)]


def _corrected(referents: Referents, text: str) -> list[Claim]:
    starred = text.startswith("*") or text.endswith("*")
    if not starred and not has_word(text, "retracting", "correcting", "changing"):
        return []
    clauses = read(text)
    spans = [span for clause in clauses for span in clause.spans]
    return next((_correction(referents, one.text, spans) for one in _values(clauses)), [])


def _values(clauses: Sequence[Clause]) -> list[Span]:
    """Values with no sentence around them, of whatever relation the tagger guessed."""
    found = []
    for clause in [clause for clause in clauses if clause.kind == "statement"]:
        spanned = content_words(" ".join(span.text for span in clause.spans))
        is_fragment = not clause.mentions and not clause.opens_with_verb
        is_fragment &= len(content_words(clause.text)) <= len(spanned) + 1
        found += [
            span
            for span in clause.spans
            if span.mode == "yes"
            and (span.relation == "bare" or (is_fragment and not span.subject))
        ]
    return found


def _open_question(referents: Referents) -> tuple[Query | None, str]:
    """What the last reply asked about the user or could not answer, and how it would be asked."""
    history = referents.history
    reply, at = history[-1], len(history) - 1
    if reply.role != "persona":
        return None, ""
    wording = reply.text
    if at and reply.why and reply.why.kind == "unknown":
        at, wording = at - 1, swap_persons(history[at - 1].text).rstrip("?") + "?"
    asked = [
        query
        for one in find_questions(referents.as_of(at), history[at].text)
        if one.clause.kind == "question" or one.clause.turns_back
        for query in one.queries
        if query.entity.persona_id is None
    ]
    return next((q for q in asked[-1:] if q.relation != "about" and q.mode == "yes"), None), wording


def _yes_or_no(query: Query, agreement: str) -> list[Claim]:
    checked = checked_triple(query.entity, query.relation, query.value)
    if not checked or checked[1] == WHICHEVER or query.relation not in ("likes", "has"):
        return []
    if query.relation == "has" and agreement == "yes":
        if is_plural(query.value):
            return []  # Which pets, it has yet to hear.
        return [
            having(query.entity, query.value, query.entity.node.owning(noun_phrase(query.value)))
        ]
    return [triple(query.entity, *checked, mode=agreement)]


def _filled(referents: Referents, query: Query, typed: str, spans: Sequence[Span]) -> list[Claim]:
    entity, db = query.entity, referents.db
    checked = checked_triple(entity, query.relation, typed)
    if checked is None:
        return []
    if query.relation != "has":
        implied = implied_by(entity_at(db, None, entity.owner), entity) if entity.owner else []
        return [*implied, triple(entity, *checked)]
    node = next(
        iter(belongings(db, entity, typed, lost=False)), entity.node.owning(noun_phrase(typed))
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
    for fact in named or [fact for fact in likely if _likeness(fact, value) != _NOT]:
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
    checked = checked_triple(entity, fact.relation or "", value)
    if checked is None or checked[0] != fact.relation:
        return None
    text = checked[1].join(fact.text.rsplit(old, 1))
    return Claim(replace(fact, text=text, said=text, value=checked[1]))


def _likeness(fact: Fact, value: str) -> int:
    """How well the value could stand in the fact's."""
    old, is_region = fact.value or "", is_a(value, "region")
    types = {"time" if is_time(one) else value_type(one) for one in (old, value)}
    if types & {"time", "number"}:
        is_alike = len(types) == 1 or value_type(old) == value_type(value) == "number"
        return _SURELY if is_alike else _NOT
    if fact.relation in PLACES and is_place_name(value):
        return _SURELY if is_region else _PERHAPS
    if fact.relation == "name" and first_word(value) not in listed("article"):
        return _PERHAPS if is_region else _SURELY
    if fact.relation in ("job", "has"):
        return _SURELY if is_being(value) and is_person(old) == is_person(value) else _NOT
    is_alike = len(types) == 1 and fact.relation not in ("name", *PLACES)
    return _PERHAPS if is_alike or fact.relation == "likes" else _NOT
