"""Replying to a question from memory, or admitting that memory has no answer."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

from desktop_chat.core.facts import Fact
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.knowledge import tastes
from desktop_chat.knowledge.lexicon import lexicon
from desktop_chat.knowledge.lookup import Finding, Lookup
from desktop_chat.knowledge.ontology import DESCRIBING, FAVOURITE, is_being, relation_named
from desktop_chat.knowledge.queries import Query, find_queries
from desktop_chat.knowledge.reading import Clause, read
from desktop_chat.knowledge.referents import Entity, Referents, is_pronoun
from desktop_chat.knowledge.searching import FactIndex
from desktop_chat.knowledge.settling import Telling, settle
from desktop_chat.knowledge.wording import fill, inside_sentence, listing, phrase, swap_persons
from desktop_chat.knowledge.words import content_words, has_word, listed, words

_MOST_ANSWERS = 3
_OPEN = (*DESCRIBING, "about")
_SAME_QUESTION = 0.62


@dataclass(frozen=True, slots=True)
class Question:
    clause: Clause
    subject: Entity | None
    queries: list[Query]


def questions(referents: Referents, text: str) -> Iterator[Question]:
    """A statement about the persona counts: "you live in Paris" wants an answer as well."""
    told: list[Query] = []
    for clause in read(text):
        referents.enter(clause)
        if clause.kind in ("chat", "forget") and not _turns_back(clause):
            continue
        subject, queries = referents.subject_of(clause), find_queries(referents, clause)
        if _turns_back(clause):
            told = told or _last_topic(referents)
            yield Question(
                clause, None, [Query(referents.you, q.relation, asking=q.asking) for q in told[-1:]]
            )
        elif clause.kind == "question":
            yield Question(clause, subject, queries or _follow_up(referents, clause, subject))
        elif subject and subject.persona_id == referents.you.persona_id and queries:
            yield Question(
                clause, subject, [q for q in queries if q.relation not in ("is", "is_a")]
            )
        else:
            told = [q for q in queries if q.entity == referents.me and q.relation not in _OPEN]


def _turns_back(clause: Clause) -> bool:
    """ "And you?" """
    found = set(words(clause.text))
    return (
        bool(found & listed("returning"))
        and found <= listed("returning") | {"and", "what", "how", "about", "whats", "'s"}
        and found != {"how", "you"}
    )


def _last_topic(referents: Referents, any_subject: bool = False) -> list[Query]:
    earlier = [message for message in referents.history[-2:] if message.role == "user"]
    before = Referents(referents.db, referents.persona, referents.history[:-2])
    found: list[Query] = []
    for clause in read(earlier[-1].text) if earlier else []:
        before.enter(clause)
        found += [
            q for q in find_queries(before, clause) if any_subject or q.entity == referents.me
        ]
    return found


def _follow_up(referents: Referents, clause: Clause, subject: Entity | None) -> list[Query]:
    """ "And my brother?" asks again what was just asked."""
    mentions = " ".join(span.text for span in clause.spans)
    rest = set(words(clause.text)) - set(words(mentions)) - {"and", "what", "how", "about"}
    if not subject or not mentions or rest:
        return []
    return [
        replace(query, entity=subject)
        for query in _last_topic(referents, True)[-1:]
        if not query.value
    ]


class Answering:
    """For one message."""

    def __init__(self, referents: Referents, index: FactIndex, message: SavedMessage) -> None:
        self._referents, self._index, self._message = referents, index, message
        self._lookup = Lookup(referents)
        self._questions = list(questions(referents, message.text))[-_MOST_ANSWERS:]

    def answer(self, rng: random.Random) -> Proposal | None:
        replies, facts, unanswered = [], list[Fact](), []
        for question in self._questions:
            if has_word(question.clause.text, "advice") and not _is_recall(question):
                continue
            findings = self._findings(question, rng)
            if not findings:
                unanswered.append(question)
                continue
            scope = (
                findings[0].facts[0].persona_id
                if findings[0].facts
                else (question.queries[0].entity.persona_id)
            )
            replies.append(self._worded(question, findings, scope, rng, is_first=not replies))
            facts += [fact for finding in findings for fact in finding.facts]
        if not replies:
            return None
        replies += [text for question in unanswered[:1] if (text := self._admission(question, rng))]
        evidence = tuple(dict.fromkeys(fact.text for fact in facts))
        return Proposal(" ".join(dict.fromkeys(replies)), Why("memory", evidence))

    def admit_unknown(self, rng: random.Random) -> Proposal | None:
        text = next(
            filter(None, (self._admission(q, rng) for q in reversed(self._questions))), None
        )
        return Proposal(text, Why("memory")) if text else None

    def _findings(self, question: Question, rng: random.Random) -> list[Finding]:
        found = [finding for query in question.queries if (finding := self._lookup.find(query))]
        if len(found) > 1 and any(finding.verdict == "yes" for finding in found):
            found = [finding for finding in found if finding.verdict == "yes"]
        query = question.queries[0] if question.queries else None
        subject = query.entity if query else question.subject
        if subject is None or question.clause.kind == "statement":
            return [
                finding
                for finding in found
                if finding.verdict != "yes" or self._referents.persona.kind == "starter"
            ]
        is_thing = query is not None and query.relation in DESCRIBING and not query.value
        if found and not is_thing:
            return found
        searched = self._searched(question, query, subject)
        # "I moved the key to the shed" is newer than "the key is under the mat".
        if searched and (
            not found
            or (
                all(f.id < searched.id for f in found[0].facts)
                and not searched.relation
                and query
                and query.relation != "is"
            )
        ):
            plain = searched.relation is None or set(content_words(question.clause.text)) & (
                set(content_words(searched.said)) - set(content_words(searched.text))
            )
            text = inside_sentence(searched.said if plain else self._with_name(searched))
            return [Finding(text, (searched,), "quoted")]
        if (
            found
            or not query
            or subject.persona_id is None
            or self._referents.persona.kind == "learned"
        ):
            return found
        if claim := tastes.decide(self._referents, query, rng):
            telling = Telling("reply", "", datetime.now())
            settle(self._referents.db, [claim], telling)
            return list(
                filter(
                    None,
                    [
                        self._lookup.find(query)
                        or self._lookup.find(Query(subject, claim.fact.relation or ""))
                    ],
                )
            )
        return []

    def _with_name(self, fact: Fact) -> str:
        label = self._referents.entity_at(fact.persona_id, fact.node).label
        if "/" in fact.node and fact.subject.lower() not in fact.text.lower():
            return re.sub(
                rf"^{re.escape(label)}(?= )",
                lambda m: f"{m[0]} {fact.subject}",
                fact.text,
                flags=re.IGNORECASE,
            )
        return fact.text

    def _searched(self, question: Question, query: Query | None, subject: Entity) -> Fact | None:
        clause = question.clause
        if query and (
            query.relation in ("name", "age")
            or (query.mode == "past" and query.relation not in _OPEN)
        ):
            return None
        addressed = any(
            word in listed("second_person") for span in clause.spans for word in words(span.text)
        )
        if subject == self._referents.you and not addressed:
            subject = self._referents.me  # "who lives in Leeds?"
        strict = query is not None and query.relation not in _OPEN and not query.value
        found = self._index.answering(clause, subject, statements_only=strict)
        if (
            found
            or subject.persona_id is None
            or (query and (query.value or query.relation.startswith(FAVOURITE)))
        ):
            return found
        nearest = self._index.nearest(subject.persona_id, swap_persons(clause.text), 1)
        is_wh = has_word(clause.text, "asking") and bool(content_words(clause.text))
        fits = (
            is_wh
            and nearest
            and nearest[0][1] >= _SAME_QUESTION
            and not (strict and nearest[0][0].relation)
        )
        return nearest[0][0] if fits else None

    def _worded(
        self,
        question: Question,
        findings: list[Finding],
        scope: int | None,
        rng: random.Random,
        *,
        is_first: bool,
    ) -> str:
        text = listing(
            list(dict.fromkeys(finding.text for finding in findings[: _MOST_ANSWERS + 1]))
        )
        text = swap_persons(text) if scope is None else text
        text = re.sub(
            r"\b(I) am\b|\b([Yy]ou) are\b", lambda m: "I'm" if m[1] else f"{m[2]}'re", text
        )
        style = findings[0].verdict
        if style not in ("yes", "no", "no_longer"):
            query = question.queries[0] if question.queries else None
            asks_back = (
                query
                and query.entity.is_root
                and query.relation != "about"
                and len(self._questions) == 1
                and not _turns_back(question.clause)
            )
            asks_back = (
                asks_back
                and query
                and not self._lookup.find(replace(query, entity=self._referents.me))
            )
            style = (
                "self_and_you"
                if scope and asks_back
                else "self"
                if scope or not is_first
                else style or "user"
            )
        return phrase(style, rng, fact=text)

    def _admission(self, question: Question, rng: random.Random) -> str | None:
        clause, query = question.clause, question.queries[0] if question.queries else None
        if clause.kind != "question" or (
            has_word(clause.text, "advice") and not _is_recall(question)
        ):
            return None
        entity = query.entity if query else question.subject
        if entity is None:
            stray = any(
                is_pronoun(s.text) and not has_word(s.text, "neuter", "plural")
                for s in clause.spans
            )
            return (
                phrase("unknown_plain", rng)
                if stray and any(s.asked for s in clause.spans)
                else None
            )
        if entity.persona_id is not None:
            is_life = (query and query.relation not in (*_OPEN, "likes", "name")) or (
                query and not entity.is_root and is_being(entity.noun)
            )
            return (
                phrase("unknown_self", rng)
                if is_life and self._referents.persona.kind == "learned"
                else None
            )
        if not _is_about_the_users_life(question, entity):
            return None
        if (
            query is None
            or query.value
            or query.relation in ("about", "has")
            or query.category
            or query.mode != "yes"
        ):
            return phrase("unknown_plain", rng)
        asks = relation_named(query.relation).asks
        if entity.name and query.relation in ("name", "is_a", "is"):
            asks = "who {S} be~"
        topic = fill(
            asks, entity.name or entity.label, plural=entity.plural, relation=query.relation
        )
        return phrase("unknown", rng, topic=swap_persons(topic))


def _is_recall(question: Question) -> bool:
    """Of the questions with "could" or "if", those that only ask politely."""
    found = words(question.clause.text)
    polite = (
        found[0] in ("could", "would")
        and found[1:2] == ["you"]
        and has_word(question.clause.text, "telling")
    )
    return (
        polite
        or ("if" in found and has_word(question.clause.text, "telling"))
        or (
            any(q.relation in ("name", "place") and not q.value for q in question.queries)
            and "if" not in found
        )
    )


def _is_about_the_users_life(question: Question, entity: Entity) -> bool:
    """As against "am I boring?", "what is love?" and "where is Peru?"."""
    clause, query = question.clause, question.queries[0] if question.queries else None
    recalls = {"tell", "say", "mention", "remember"} & set(content_words(clause.text))
    if "/" not in entity.node and not entity.is_root:
        is_known = lexicon().is_noun(entity.node) or " " in entity.node
        return (
            query is not None
            and (not is_known or bool(entity.name and query.relation not in _OPEN))
            and not lexicon().is_a(entity.node, "region")
        )
    if query and query.value:
        return (
            query.relation not in ("is", "is_a")
            or (not entity.is_root and is_being(entity.noun) and query.relation == "is_a")
            or bool(recalls)
            or has_word(query.value, "lasting")
        )
    if query:
        return not (entity.is_root and query.relation == "is" and not query.category)
    topic = (
        set(content_words(clause.text)) - listed("telling") - listed("vague") - listed("feeling")
    )
    found = words(clause.text)
    asks = has_word(clause.text, "asking") and not any(
        a == "how" and b in ("do", "can", "does") for a, b in pairwise(found)
    )
    about_me = (
        has_word(clause.text, "first_person")
        or bool(entity.name)
        or ("the" in found and not entity.is_root)
    )
    return (
        bool(topic)
        and about_me
        and (asks or bool(recalls))
        and not {"can", "think"} & set(found[1:])
    )
