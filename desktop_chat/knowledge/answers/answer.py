"""Deciding whether a message is for memory to answer, and from what: triples, or the messages."""

import random
import re
from dataclasses import replace
from datetime import datetime
from itertools import islice

from desktop_chat.core.facts import Fact
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.knowledge.answers import tastes
from desktop_chat.knowledge.answers.finding import Finding, Verdict, stated
from desktop_chat.knowledge.answers.from_messages import ANSWER, UNKNOWN, Hit, MayQuote, Search
from desktop_chat.knowledge.answers.from_triples import look_up
from desktop_chat.knowledge.answers.quoting import SURE, reply_from
from desktop_chat.knowledge.answers.reader import Asks, Passage, read, whom_it_asks
from desktop_chat.knowledge.english import (
    content_words,
    contracted,
    first_word,
    fold,
    is_pronoun,
    listed,
    listing,
    phrase,
    sentences,
    swap_persons,
    words,
)
from desktop_chat.knowledge.graph import DESCRIBING, FactIndex, facts_of, is_being, names_of
from desktop_chat.knowledge.reader import Query, Question, Referents, find_questions
from desktop_chat.knowledge.recall import Told
from desktop_chat.models.encoders import shared_encoder
from desktop_chat.store.facts import facts_from_messages
from desktop_chat.store.messages import known_roles

_MOST_QUESTIONS = 3
_MOST_FINDINGS = 4
_PLAINLY_ASKED, _ASKED, _PARTLY_ASKED, _MAYBE_ASKED = 0.75, 0.5, 0.3, 0.15
"""Chances that a message is a question to memory, or to the persona."""
_WORTH_QUOTING, _LIKELY, _CERTAIN = 0.05, 0.35, 0.8
"""Chances that a message answers it."""
_BESIDE_THE_POINT = 0.02
_PLAINLY_TAGGED = 0.97
_SAME_SUBJECT = 0.4
"""A cosine."""


class Answering:
    """For one message. It changes no fact."""

    def __init__(
        self, referents: Referents, index: FactIndex, message: SavedMessage, may_quote: MayQuote
    ) -> None:
        self._referents, self._db, self._persona = referents, referents.db, referents.persona
        self._today = message.time or datetime.now()
        self._asks = whom_it_asks(message.text)
        self._questions = list(find_questions(referents, message.text))[-_MOST_QUESTIONS:]
        self._has_query = any(question.query for question in self._questions)
        self._is_to_memory = _is_to_memory(self._asks, has_query=self._has_query)
        self._spelt_out = self._with_names(message.text)
        self._search = Search(
            index, self._persona, message, self._spelt_out, self._unless_over(may_quote)
        )

    def answer(self, rng: random.Random) -> Proposal | None:
        return self._from_triples(rng) or self._from_messages(rng) or self._decided(rng)

    def admit_unknown(self, rng: random.Random) -> Proposal | None:
        if self._is_to_memory:
            return Proposal(phrase("unknown", rng), Why("memory", kind=UNKNOWN))
        is_imitation = self._persona.kind == "learned" and self._asks.persona >= _ASKED
        is_of_its_past = not self._has_query and self._asks.persona >= _PLAINLY_ASKED
        if is_imitation and (is_of_its_past or any(map(_is_biography, self._questions))):
            return Proposal(phrase("unknown_self", rng), Why("memory", kind=UNKNOWN))
        return None

    def evidence(self, limit: int) -> list[SavedMessage]:
        is_asked = self._asks.talk < _ASKED
        hits = [*islice(self._search.hits(_BESIDE_THE_POINT), limit)] if is_asked else []
        hits = [*filter(None, map(self._search.change_to_hit, hits[:1])), *hits]
        told = [hit.source for hit in hits if isinstance(hit.source, Told)]
        told = told or [*islice(self._search.related(), limit)]
        return list(dict.fromkeys(each.message for each in told))[:limit]

    def _unless_over(self, may_quote: MayQuote) -> MayQuote:
        """What has ended is no answer to a question about the present."""
        queries = (q for one in self._questions for q in one.queries if q.mode != "past")
        known = (fact for q in queries for fact in facts_of(self._db, q.entity, q.relation))
        facts = sorted(known, key=lambda fact: fact.current)
        holds = {fact.message_id: fact.current for fact in facts}
        return lambda db, told: (
            holds.get(told.message.id, True) and not self._is_another(told) and may_quote(db, told)
        )

    def _is_another(self, told: Told) -> bool:
        """One sentence, read into a fact far from the query. The reader takes any for an answer."""
        message = told.message
        if not self._has_query or len(sentences(message.text)) > 1:
            return False
        if not any(fact.relation for fact in facts_from_messages(self._db, [message.id])):
            return False
        asked, said = shared_encoder().encode([self._spelt_out, message.text])
        return bool(asked @ said < _SAME_SUBJECT)

    def _from_triples(self, rng: random.Random) -> Proposal | None:
        asked = [question for question in self._questions if self._is_meant(question)]
        answered = [(one, found[:_MOST_FINDINGS]) for one in asked if (found := self._found(one))]
        if not answered:
            return None
        facts = [fact for _, findings in answered for one in findings for fact in one.facts]
        if len(asked) == 1 and (instead := self._better_than(answered[0][1], facts)):
            return reply_from(instead, self._today, rng)
        replies = [self._worded(*each, rng, is_first=not at) for at, each in enumerate(answered)]
        if len(answered) < len(asked) and self._asks.memory >= _ASKED:
            replies.append(phrase("unknown_rest", rng))
        evidence = tuple(dict.fromkeys(fact.text for fact in facts))
        return Proposal(" ".join(dict.fromkeys(replies)), Why("memory", evidence, kind=ANSWER))

    def _is_meant(self, question: Question) -> bool:
        """The tagger finds a query in "what do we do?" too, so the reader must agree."""
        asks, query = self._asks, question.query
        if query is None:
            return False
        if query.entity.persona_id is None:
            if query.value and first_word(question.clause.text) in listed("asking"):
                return False  # Yes is no answer to "how often do I see my sister?".
            return asks.memory + asks.world >= _ASKED or asks.memory >= _MAYBE_ASKED
        if query.relation == "about" and query.entity.is_root:
            return self._persona.kind != "starter" and asks.memory < _ASKED
        is_plain = all(span.confidence >= _PLAINLY_TAGGED for span in question.clause.spans)
        # A starter's voice knows its life, so a doubtful reading is left to it.
        if _narrows_likes(question) or (self._persona.kind == "starter" and not is_plain):
            return False
        is_its_own = asks.memory < _ASKED or not query.entity.is_root
        if is_plain and is_its_own and question.clause.kind == "question":
            return True  # The reader often takes "you're from Ohio, yeah?" for talk.
        return asks.persona >= _MAYBE_ASKED or (len(self._questions) > 1 and asks.talk < _ASKED)

    def _found(self, question: Question) -> list[Finding]:
        query = question.query
        if query and (query.entity, query.relation) == (self._referents.you, "name"):
            return [self._own_name(query)]
        found = [finding for query in question.queries if (finding := look_up(self._db, query))]
        # Of two sisters, one in Bath is enough for "does my sister live in Bath?".
        if len({query.entity for query in question.queries}) > 1:
            return [finding for finding in found if finding.verdict == "yes"] or found
        return found

    def _own_name(self, query: Query) -> Finding:
        """A history is full of other people's names, so only a pinned one outranks its own."""
        pinned = [f for f in names_of(self._db, self._persona.id, query.entity.node) if f.pinned]
        name = next((fact.value for fact in pinned if fact.value), None) or self._speaker()
        is_right = fold(query.value) in (fold(name), *words(name))
        return Finding(f"my name is {name}", tuple(pinned[:1]), _verdict(query, is_right))

    def _speaker(self) -> str:
        """Who wrote the history, unless the export knew them by a number or an address."""
        roles = known_roles(self._db, self._persona.id)
        senders = (sender for sender, role in roles.items() if role == "persona")
        return next((name for name in senders if not re.search(r"[\d@]", name)), self._persona.name)

    def _better_than(self, findings: list[Finding], facts: list[Fact]) -> Hit | None:
        """A message that answers where the triples miss the point, or that overturns them."""
        of_user = all(fact.persona_id is None for fact in facts)
        if not facts or not (of_user or all(fact.origin == "import" for fact in facts)):
            return None
        said = " and ".join(finding.text for finding in findings)
        (own,) = read(self._spelt_out, [Passage(said, role="user" if of_user else "persona")])
        # The reader cannot tell which of two homes came first, and the triples can.
        is_settled = of_user and (findings[0].verdict or not facts[0].current)
        is_doubtful = own.answers < SURE and not is_settled
        better = max(_CERTAIN if of_user else SURE, own.answers + SURE / 2)
        hit = self._search.best(better, of_user=of_user) if is_doubtful else None
        found = hit and fold(hit.passage.text[hit.reading.start : hit.reading.end])
        if found and of_user and found in fold(said):
            hit = None  # The triples say the same, and more briefly.
        if hit or facts[0].origin == "import":
            return hit
        told_in = {fact.message_id if fact.current and not fact.pinned else None for fact in facts}
        only = told_in.pop() if len(told_in) == 1 else None
        return self._search.change_to(only, said) if only else None

    def _from_messages(self, rng: random.Random) -> Proposal | None:
        """The less a message seems a question to memory, the surer its answer must be."""
        asks, best = self._asks, self._search.best
        least = _WORTH_QUOTING if self._is_to_memory else SURE
        hit = best(least) if asks.memory >= _ASKED else None
        if not hit and self._persona.kind == "learned" and asks.talk <= 1 - _MAYBE_ASKED:
            hit = best(_LIKELY if asks.talk < _ASKED else SURE, of_user=False)
        elif not hit and asks.persona >= _MAYBE_ASKED and not self._is_for_its_voice():
            is_enough = asks.persona >= _ASKED and self._persona.kind != "starter"
            hit = best(SURE if is_enough else _CERTAIN, of_user=False)
        if not hit and (asks.memory >= _MAYBE_ASKED or asks.world >= _ASKED):
            hit = best(_CERTAIN)
        if not hit and self._is_to_memory:
            hit = self._search.reworded()
        return reply_from(hit, self._today, rng) if hit else None

    def _is_for_its_voice(self) -> bool:
        """A starter's voice knows its life better than a loosely fitting fact does."""
        asked = (question for question in self._questions if question.query)
        return self._persona.kind == "starter" and any(map(_narrows_likes, asked))

    def _decided(self, rng: random.Random) -> Proposal | None:
        """A taste that a hand-made persona takes on, if this reply goes out."""
        if self._persona.kind != "custom" or self._asks.persona < _ASKED:
            return None
        for question in filter(self._is_meant, self._questions):
            query = question.queries[0]
            if claim := tastes.decide(self._referents, query, rng):
                finding = stated(query.entity, [claim.fact], _verdict(query, claim.fact.positive))
                why = Why("memory", (claim.fact.text,), kind=ANSWER)
                text = self._worded(question, [finding], rng, is_first=True)
                return Proposal(text, why, claims=(claim.fact,))
        return None

    def _with_names(self, text: str) -> str:
        """The message with "he" spelt out, and "my dog" named, as other messages may have them."""
        for question in self._questions:
            clause = spelt = question.clause.text
            for span in reversed(question.clause.mentions):
                entity = next(iter(self._referents.entities(span)), None)
                if entity and not entity.is_root and entity.persona_id is None:
                    called = entity.label if is_pronoun(span.text) else span.text
                    for name in names_of(self._db, None, entity.node):
                        is_said = fold(name.value or "") in fold(f"{text} {called}")
                        called += "" if is_said else f" {name.value}"
                    spelt = spelt[: span.start] + called + spelt[span.start + len(span.text) :]
            text = text.replace(clause, spelt)
        return text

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
        if not style and (is_own or not is_first):
            style = "self_and_you" if is_own and self._may_ask_back(question) else "self"
        return phrase(style or "user", rng, fact=text)

    def _may_ask_back(self, question: Question) -> bool:
        query = question.query
        if len(self._questions) > 1 or question.clause.turns_back or query is None:
            return False
        theirs = replace(query, entity=self._referents.me)
        return query.entity.is_root and query.relation != "about" and not look_up(self._db, theirs)


def _is_to_memory(asks: Asks, *, has_query: bool) -> bool:
    """Memory takes a query that may as well be to the world, as "who is Ines?" may."""
    if not has_query:
        return asks.memory >= _PLAINLY_ASKED
    is_torn = asks.memory >= _PARTLY_ASKED and asks.memory + asks.world >= 1 - _PARTLY_ASKED
    return asks.memory >= _ASKED or is_torn


def _verdict(query: Query, is_so: bool) -> Verdict:
    return "" if not query.value else "yes" if is_so else "no"


def _narrows_likes(question: Question) -> bool:
    """A list of likes is no answer to "what do you like about your job?"."""
    query, clause = question.queries[0], question.clause
    if query.relation != "likes" or query.value or query.category or not query.entity.is_root:
        return False
    # One word may be the verb that asks, unless that is "like", which is no content word.
    rest = set(content_words(clause.text)) - listed("vague")
    return len(rest) > ("like" not in words(clause.text))


def _is_biography(question: Question) -> bool:
    """What an imitation of a real person must not make up."""
    query = question.query
    if query is None or query.entity.persona_id is None or question.clause.turns_back:
        return False
    if query.relation in (*DESCRIBING, "about", "likes"):
        return is_being(query.entity.noun) and not query.entity.is_root
    return question.clause.kind == "question"
