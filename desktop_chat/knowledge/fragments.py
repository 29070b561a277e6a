"""Messages that make sense only after the one before: "Porto", "yes", "no wait, 31"."""

from collections.abc import Sequence
from dataclasses import replace

from desktop_chat.core.facts import PERSONA, Fact
from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.claims import Claim, triple
from desktop_chat.knowledge.lexicon import lexicon
from desktop_chat.knowledge.ontology import FAVOURITE, is_being, is_person, means_the_same
from desktop_chat.knowledge.queries import Query, find_queries
from desktop_chat.knowledge.reading import Clause, Span, read
from desktop_chat.knowledge.referents import Referents
from desktop_chat.knowledge.values import checked_triple, is_place_name, value_type
from desktop_chat.knowledge.wording import with_article, without_article
from desktop_chat.knowledge.words import (
    content_words,
    has_word,
    is_a,
    is_plural,
    is_time,
    listed,
    looks_like_name,
    noun_phrase,
    words,
)
from desktop_chat.store import facts as store

_PLACES = ("home", "origin", "upbringing", "birthplace")
_LONGEST_ANSWER = 3


def just_told(referents: Referents) -> list[Fact]:
    """What the user's last message told or the reply to it recited, the latest first."""
    recent = referents.history[-2:]
    facts = store.facts_from_messages(referents.db, [m.id for m in recent if m.role == "user"])
    for reply in recent[-1:]:
        for text in reply.why.evidence[:3] if reply.why and reply.why.source == "memory" else ():
            facts += [
                f
                for f in store.facts_with_words(referents.db, None, words(text), 3)
                if f.text == text
            ]
    return [fact for fact in facts if fact.current and fact.persona_id is None]


def fragment_claims(referents: Referents, text: str) -> list[Claim]:
    clauses = [clause for clause in read(text) if clause.kind != "question"]
    if not referents.history or not clauses:
        return []
    spans = [span for clause in clauses for span in clause.spans]
    bare = [span for span in spans if span.relation == "bare" and span.mode != "no"]
    values = [span.text for span in bare] or _whole_answer(clauses, spans)
    cues = ("retracting", "correcting") if bare else ("retracting",)
    corrects = bool(values) and (
        text.startswith("*") or text.endswith("*") or has_word(text, *cues)
    )
    if corrects and (found := _correction(referents, values[0], spans, text)):
        return found
    if not values and not has_word(clauses[0].text, "yes", "no"):
        return []
    query = _open_question(referents)
    if query is None:
        return []
    if query.value and not values and len(clauses) <= 2 and not spans and query.relation == "likes":
        mode = "no" if has_word(clauses[0].text, "no") else "yes"
        return [
            triple(query.entity, *checked, "", mode=mode)
            for checked in [checked_triple(query.entity, "likes", query.value, "")]
            if checked and words(text)[0] in listed("yes") | listed("no")
        ]
    claims = []
    for value in values[: 1 if query.relation in _PLACES else None]:
        if _fits(query, value) and (
            checked := checked_triple(query.entity, query.relation, value, "name")
        ):
            claims += _answer(referents, query, *checked, spans, value)
    return claims


def _whole_answer(clauses: Sequence[Clause], spans: Sequence[Span]) -> list[str]:
    """A word or two on their own, when the tagger saw nothing or took them for a subject."""
    text = clauses[0].text.strip(" .!*") if len(clauses) == 1 else ""
    short = 0 < len(words(text)) <= _LONGEST_ANSWER and not has_word(text, "speaker", "no", "yes")
    alone = len(spans) <= 1 and all(span.text == text for span in spans)
    return (
        [text]
        if short
        and alone
        and (
            spans
            or looks_like_name(text.lower())
            or any(is_a(text, kind) for kind in ("person", "colour", "food", "animal"))
        )
        else []
    )


def _answer(
    referents: Referents, query: Query, relation: str, value: str, spans: Sequence[Span], typed: str
) -> list[Claim]:
    entity = query.entity
    if relation != "has":
        owner, _, _ = entity.node.rpartition("/")
        implied = []
        if owner and is_being(entity.noun):
            noun = entity.label.split()[-1]
            had = triple(
                referents.entity_at(None, owner),
                "has",
                noun if entity.plural else with_article(noun),
                "",
                value_node=entity.node,
            )
            implied = [replace(had, implied=True)]
        return [*implied, triple(entity, relation, value, "")]
    node = next(iter(referents.belongings(entity, value)), f"{entity.node}/{noun_phrase(value)}")
    owned = replace(
        entity, node=node, label=f"my {without_article(value)}", plural=is_plural(value)
    )
    names = [
        s.text
        for s in spans
        if s.relation in ("named", "name") and s.subject and s.subject.text == typed
    ]
    return [
        triple(entity, "has", value, "", value_node=node),
        *(triple(owned, "name", name, "") for name in names),
    ]


def _open_question(referents: Referents) -> Query | None:
    """What the last reply asked about the user, or said that it did not know."""
    history = referents.history
    reply = history[-1]
    if reply.role != "persona":
        return None
    asker = Referents(referents.db, referents.persona, history[:-1], speaker=PERSONA)
    asked = _queries(asker, reply)
    own = [query for query, _ in asked if query.entity == asker.me]
    found = [q for q, kind in asked if kind == "question" and q.entity.persona_id is None]
    if (
        not found
        and own
        and words(reply.text)[-1] in listed("returning")
        and reply.text.endswith("?")
    ):
        found = [Query(referents.me, own[-1].relation)]
    if (
        not found
        and reply.why
        and reply.why.source == "memory"
        and not reply.why.evidence
        and len(history) > 1
    ):
        earlier = Referents(referents.db, referents.persona, history[:-2])
        found = [
            q
            for q, kind in _queries(earlier, history[-2])
            if kind == "question" and q.entity.persona_id is None
        ]
    return (
        found[-1] if found and found[-1].relation != "about" and found[-1].mode == "yes" else None
    )


def _queries(referents: Referents, message: SavedMessage) -> list[tuple[Query, str]]:
    found = []
    for clause in read(message.text):
        referents.enter(clause)
        found += [(query, clause.kind) for query in find_queries(referents, clause)]
    return found


def _fits(query: Query, value: str) -> bool:
    """Whether the words could be an answer to that question at all."""
    relation, category = query.relation, query.relation.partition(" ")[2]
    if has_word(value, "feeling") or (query.value and relation != "has"):
        return False
    if relation in _PLACES:
        return (
            (
                is_place_name(value.lower())
                or (
                    value[0].isupper()
                    and not is_being(value)
                    and value.lower() not in lexicon().common
                )
            )
            or is_a(value, "region")
            or (relation == "home" and value[0].isdigit() and len(words(value)) > 2)
        )
    if relation == "job":
        return is_person(value) or words(value)[0] in ("a", "an") or has_word(value, "jobless")
    if relation == "has":
        return is_being(value)
    if relation == "name":
        return looks_like_name(value) or not query.entity.is_root or value not in lexicon().common
    if relation.startswith(FAVOURITE) and category == "colour":
        return is_a(value, "colour")
    return bool(content_words(value))


def _correction(referents: Referents, value: str, spans: Sequence[Span], text: str) -> list[Claim]:
    denied = [span.text for span in spans if span.mode == "no"]
    told = [fact for fact in just_told(referents) if fact.relation and fact.value]
    named = [f for f in told if any(means_the_same(f.value or "", wrong) for wrong in denied)]
    for fact in named or sorted(told, key=lambda fact: not _is_like(fact, value, closely=True)):
        entity = referents.entity_at(None, fact.node)
        relation, new = fact.relation or "", value
        first = words(fact.value or "")[0]
        if first in listed("preposition") and words(value)[0] not in listed("preposition"):
            new = f"{first} {value}"
        if (named or _is_like(fact, value)) and (
            checked := checked_triple(entity, relation, new, text + " name")
        ):
            if relation == "has":
                return [
                    Claim(fact, past=True),
                    *_answer(referents, Query(entity, "has"), *checked, spans, value),
                ]
            claim = triple(entity, *checked, "", mode="yes" if fact.positive else "no")
            if fact.value and fact.value in fact.text and checked[0] == relation:
                worded = fact.text.replace(fact.value, checked[1])
                claim = replace(claim, fact=replace(claim.fact, text=worded, said=worded))
            return [claim]
    return []


def _is_like(fact: Fact, value: str, *, closely: bool = False) -> bool:
    old, relation = fact.value or "", fact.relation or ""
    if is_time(old) or is_time(value):
        return (is_time(old) and (is_time(value) or value.isdigit())) or value_type(
            old
        ) == value_type(value) == "number"
    if relation in _PLACES:
        return is_a(value, "region") if closely else is_place_name(value)
    if relation == "name":
        return (
            value_type(value) != "number"
            and not is_a(value, "region")
            and words(value)[0] not in listed("article")
        )
    if relation in ("job", "has"):
        return is_being(value) and is_person(old) == is_person(value)
    return (
        (not closely and value_type(old) == value_type(value))
        or value_type(old) == value_type(value) == "number"
        or (relation == "likes" and not closely)
    )
