"""Replying to a question from memory."""

import random
import re
from dataclasses import replace
from datetime import datetime

from desktop_chat.core.facts import Fact
from desktop_chat.core.records import Proposal, Why
from desktop_chat.knowledge.answers import tastes
from desktop_chat.knowledge.answers.finding import Finding
from desktop_chat.knowledge.answers.from_statements import search
from desktop_chat.knowledge.answers.from_triples import look_up
from desktop_chat.knowledge.answers.unknown import admission, seeks_advice
from desktop_chat.knowledge.english.sentences import (
    contracted,
    inside_sentence,
    listing,
    phrase,
    swap_persons,
)
from desktop_chat.knowledge.english.words import content_words, has_word, words
from desktop_chat.knowledge.graph.entities import Entity, entity_at
from desktop_chat.knowledge.graph.index import FactIndex
from desktop_chat.knowledge.graph.ontology import DESCRIBING, FAVOURITE
from desktop_chat.knowledge.reader.questions import Query, Question, find_questions
from desktop_chat.knowledge.reader.referents import Referents
from desktop_chat.knowledge.updates.settle import Telling, settle

_MOST_QUESTIONS = 3
_MOST_FINDINGS = 4
_SAME_QUESTION = 0.62
_MISHAP = re.compile(r"\bforgot(?:ten)? (?:about )?(?:my|our|the)\b[^?]*$", re.IGNORECASE)
"""Memory offers what was forgotten if it can, but nobody has asked it."""


class Answering:
    """For one message."""

    def __init__(self, referents: Referents, index: FactIndex, text: str) -> None:
        self._referents, self._index, self._db = referents, index, referents.db
        asked = [one for one in find_questions(referents, text) if not seeks_advice(one)]
        self._questions = asked[-_MOST_QUESTIONS:]

    def answer(self, rng: random.Random) -> Proposal | None:
        replies: list[str] = []
        evidence: list[str] = []
        unanswered: list[Question] = []
        for question in self._questions:
            if findings := self._findings(question, rng)[:_MOST_FINDINGS]:
                replies.append(self._worded(question, findings, rng, is_first=not replies))
                evidence += [fact.text for finding in findings for fact in finding.facts]
            else:
                unanswered.append(question)
        if not replies:
            return None
        replies += filter(None, (admission(self._referents, one, rng) for one in unanswered[:1]))
        text = " ".join(dict.fromkeys(replies))
        return Proposal(text, Why("memory", tuple(dict.fromkeys(evidence))))

    def admit_unknown(self, rng: random.Random) -> Proposal | None:
        for question in reversed(self._questions):
            if _MISHAP.search(question.clause.text):
                continue
            if text := admission(self._referents, question, rng):
                return Proposal(text, Why("memory"))
        return None

    def _findings(self, question: Question, rng: random.Random) -> list[Finding]:
        found = [finding for query in question.queries if (finding := look_up(self._db, query))]
        # Of two sisters, one in Bath is enough for "does my sister live in Bath?".
        if len({query.entity for query in question.queries}) > 1:
            found = [finding for finding in found if finding.verdict == "yes"] or found
        query, about, persona = question.query, question.about, self._referents.persona
        if found or about is None:
            return found
        if query and query.relation == "name" and about == self._referents.you:
            return [Finding(f"my name is {persona.name}")]
        if question.clause.kind == "question" and (fact := self._searched(question, about)):
            return [Finding(inside_sentence(self._quoted(question, fact)), (fact,), "quoted")]
        if query and about.persona_id is not None and persona.kind != "learned":
            return self._decided(query, rng)
        return []

    def _decided(self, query: Query, rng: random.Random) -> list[Finding]:
        claim = tastes.decide(self._referents, query, rng)
        if claim is None:
            return []
        settle(self._db, [claim], Telling("reply", "", datetime.now()))
        finding = look_up(self._db, query)
        return [finding] if finding else []

    def _searched(self, question: Question, about: Entity) -> Fact | None:
        clause, query = question.clause, question.query
        is_open = query is None or query.relation in (*DESCRIBING, "about")
        if query and not is_open and (query.relation in ("name", "age") or query.mode == "past"):
            return None
        mentions = " ".join(span.text for span in clause.mentions)
        if about == self._referents.you and not has_word(mentions, "second_person"):
            about = self._referents.me  # "who lives in Leeds?"
        of_user = {"me", "us", "my"} & set(words(clause.text))
        if about.persona_id is not None and of_user and not has_word(clause.text, "recalling"):
            return None  # "do you love me?"
        found = search(self._index, clause, about, triples=is_open or bool(query and query.value))
        if found or about.persona_id is None or not has_word(clause.text, "asking"):
            return found
        if not content_words(clause.text) or (query and query.relation.startswith(FAVOURITE)):
            return None
        # A persona's few facts are far apart, so for them nearness is enough.
        for fact, cosine in self._index.nearest(about.persona_id, swap_persons(clause.text), 1):
            if cosine >= _SAME_QUESTION and (is_open or not fact.relation):
                return fact
        return None

    def _quoted(self, question: Question, fact: Fact) -> str:
        """The whole clause if the question needs more than the triple; else with the name in."""
        beyond = set(content_words(fact.said)) - set(content_words(fact.text))
        if not fact.relation or beyond.intersection(content_words(question.clause.text)):
            return fact.said
        if "/" not in fact.node or fact.subject.lower() in fact.text.lower():
            return fact.text
        label = re.escape(entity_at(self._db, fact.persona_id, fact.node).label)
        return re.sub(f"^{label} ", lambda m: f"{m[0]}{fact.subject} ", fact.text, flags=re.I)

    def _worded(
        self, question: Question, findings: list[Finding], rng: random.Random, *, is_first: bool
    ) -> str:
        first = findings[0]
        is_own = not first.facts or first.facts[0].persona_id is not None
        if not first.facts and question.about:
            is_own = question.about.persona_id is not None
        text = listing(list(dict.fromkeys(finding.text for finding in findings)))
        text = contracted(text if is_own else swap_persons(text))
        style: str = first.verdict
        if style in ("", "quoted") and (is_own or not is_first):
            style = "self_and_you" if is_own and self._may_ask_back(question) else "self"
        return phrase(style or "user", rng, fact=text)

    def _may_ask_back(self, question: Question) -> bool:
        query = question.query
        if len(self._questions) > 1 or question.clause.turns_back or query is None:
            return False
        theirs = replace(query, entity=self._referents.me)
        return query.entity.is_root and query.relation != "about" and not look_up(self._db, theirs)
