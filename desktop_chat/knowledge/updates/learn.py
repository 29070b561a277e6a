"""What is known, at work in a turn."""

import random
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlite_utils import Database

from desktop_chat.core.facts import PERSONA, USER, Change, Fact, Node
from desktop_chat.core.records import Persona, Proposal, SavedMessage, Why
from desktop_chat.core.text import is_latin
from desktop_chat.knowledge.english import (
    content_words,
    has_word,
    inside_sentence,
    phrase,
    sentence,
    sentences,
    swap_persons,
)
from desktop_chat.knowledge.graph import DESCRIBING, FactIndex
from desktop_chat.knowledge.reader import (
    Claim,
    Referents,
    find_claims,
    fragment_claims,
    just_told,
    read,
    reading_of,
)
from desktop_chat.knowledge.updates.endings import ended_by
from desktop_chat.knowledge.updates.from_history import is_biographical
from desktop_chat.knowledge.updates.play import is_play, take_back, turn_before
from desktop_chat.knowledge.updates.settling import Telling, settle
from desktop_chat.store.messages import mark_message

_RELEVANT = 0.45
_BRING_UP_CHANCE = 0.4
_QUIET_MESSAGES = 10


def learn_from_message(
    referents: Referents, index: FactIndex, message: SavedMessage
) -> list[Change]:
    db, history, text = referents.db, referents.history, message.text
    if message.mark:
        return []
    if is_play([*history, message]):
        mark_message(db, message.id, "play")
        return []
    takes_back = reading_of(text, turn_before(history)).meaning == "takes_back"
    changes = take_back(db, history, text) if takes_back else []
    unsaid = {change.fact.text for change in changes}  # Naming the joke does not tell it again.
    claims = [claim for claim in claims_in(referents, text) if claim.fact.text not in unsaid]
    before = just_told(referents) if claims and has_word(text, "retracting") else []
    telling = Telling("chat", text, message.time or datetime.now(), message.id, before)
    return changes + settle(db, claims + ended_by(referents, index, text, claims), telling)


def claims_in(referents: Referents, text: str) -> list[Claim]:
    """What a message claims, after the messages in `referents.history`."""
    clauses = read(text, turn_before(referents.history))
    # The user may fill in a persona's life, but a starter has its own.
    may_tell = referents.persona.kind != "starter" and "?" not in text
    answers = fragment_claims(referents, text) if referents.me.node == USER else []
    if answers:
        clauses = [clause for clause in clauses if clause.mentions or clause.opens_with_verb]
        clauses = [clause for clause in clauses if len(content_words(clause.text)) > 1]
    return answers + [
        claim
        for claim in find_claims(referents, clauses)
        if claim.fact.persona_id == referents.me.persona_id
        or (may_tell and is_biographical(claim) and not claim.implied)
    ]


def learn_from_reply(db: Database, persona: Persona, reply: SavedMessage) -> list[Change]:
    if persona.kind == "learned" or not has_word(reply.text, "first_person"):
        return []
    claims = find_claims(Referents(db, persona, speaker=PERSONA), read(reply.text))
    own = [
        claim for claim in claims if claim.fact.persona_id is not None and is_biographical(claim)
    ]
    return settle(db, own, Telling("reply", reply.text, datetime.now(), reply.id)) if own else []


def learn_typed(db: Database, persona: Persona, text: str, about: Node) -> list[Change]:
    referents = Referents(db, persona, speaker=about)
    if about == PERSONA and not has_word(text, "first_person"):
        referents.describe_self()
    changes: list[Change] = []
    for typed in map(sentence, sentences(text)):
        changes += settle(
            db, _typed_claims(referents, typed), Telling("typed", typed, datetime.now())
        )
    return changes


def _typed_claims(referents: Referents, typed: str) -> list[Claim]:
    """What is typed as a fact is one, whatever the tagger makes of it, and keeps its wording."""
    me, clauses = referents.me, read(typed)
    found = find_claims(referents, clauses)
    claims = [claim for claim in found if claim.fact.persona_id == me.persona_id]
    told = [claim for claim in claims if not claim.implied]
    if not told or any(c.kind != "statement" and len(content_words(c.text)) > 1 for c in clauses):
        return [
            *claims,
            Claim(Fact(text=typed, said=typed, node=me.node, persona_id=me.persona_id)),
        ]
    if len(told) == 1 and not told[0].past and has_word(typed, "first_person"):
        return [c if c.implied else replace(c, fact=replace(c.fact, text=typed)) for c in claims]
    return claims


def bring_up(
    index: FactIndex, message: SavedMessage, history: Sequence[SavedMessage], rng: random.Random
) -> Proposal | None:
    lately = history[-_QUIET_MESSAGES:]
    if rng.random() > _BRING_UP_CHANCE or any(m.why and m.why.source == "memory" for m in lately):
        return None
    if not is_latin(message.text) or any(c.kind == "question" for c in read(message.text)):
        return None
    fresh = {message.id, *(earlier.id for earlier in history[-2 * _QUIET_MESSAGES :])}
    used = {text for earlier in history if earlier.why for text in earlier.why.evidence}
    near = index.nearest(None, message.text, 3)
    if any(fact.message_id == message.id and fact.relation for fact, _ in near):
        return None
    for fact, cosine in near:
        is_private = fact.relation in ("name", "age", "address", *DESCRIBING) or fact.needs_review
        is_stale = fact.message_id in fresh or fact.text in used
        adds = set(content_words(fact.text)) - set(content_words(message.text))
        if cosine >= _RELEVANT and adds and not is_private and not is_stale:
            said = swap_persons(inside_sentence(fact.text))
            return Proposal(
                phrase("bring_up", rng, fact=said), Why("memory", (fact.text,), kind="bringing up")
            )
    return None
