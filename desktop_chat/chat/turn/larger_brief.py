"""Gathering what the larger model is told for a turn."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from desktop_chat.chat.discretion import may_quote
from desktop_chat.chat.larger import Briefing, closeness, shortened
from desktop_chat.chat.turn.follow_ups import ASKED, follows_up
from desktop_chat.chat.turn.free_talk import leaks, life_of
from desktop_chat.chat.turn.moment import Moment
from desktop_chat.chat.writing import backstory
from desktop_chat.core.facts import PERSONA, USER
from desktop_chat.core.private_details import has_private_details, mask_chat
from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.answers import whom_it_asks
from desktop_chat.knowledge.english import has_word
from desktop_chat.knowledge.graph import FactIndex
from desktop_chat.models.larger import Said
from desktop_chat.store.facts import facts_about, facts_from_messages

_HISTORY_CHARACTERS = 2400
_BLOCK_IDS = 12
_IDENTITY_CHARACTERS = 900
_ALWAYS_TOLD = ("age", "home", "job")
_USER_FACTS, _OLD_MESSAGES, _EXCHANGES = 3, 2, 3
_MOST_FACTS, _OWN_FACTS, _SEARCHED = 4, 3, 8
_BEARS_ON, _BEARS_ON_IF_ASKED, _SURELY_BEARS_ON = 0.45, 0.2, 0.5
"""Cosines. A small model drags into its reply whatever it is shown."""


def brief(now: Moment) -> Briefing:
    """What the persona knows of itself, and the conversation."""
    persona, identity, messages = now.persona, _identity(now), _recent(now)
    texts = mask_chat([message.text for message in messages])
    return Briefing(
        persona=persona,
        today=now.parts.clock().date(),
        turns=[
            Said("assistant" if message.role == "persona" else "user", text)
            for message, text in zip(messages, texts, strict=True)
        ],
        identity=identity,
        own_facts=[fact for fact in _own_facts(now) if fact not in identity][:_OWN_FACTS],
        exchanges=now.parts.real_replies.examples(persona, now.text, _EXCHANGES),
    )


def with_the_user(briefing: Briefing, now: Moment) -> Briefing:
    """Add the user's name, and those of their facts and old messages that bear on this one."""
    db, shown = now.parts.db, {message.id for message in _recent(now)}
    names = (f.value for f in facts_about(db, None, [USER], ["name"]) if f.current and f.positive)
    old = _bearing_on(now.text, _old_messages(now, shown), _BEARS_ON)[:_OLD_MESSAGES]
    remembered = _harmless(now, [*_user_facts(now, shown), *old])
    return replace(briefing, user_name=next(names, None) or "", remembered=remembered)


def _own_facts(now: Moment) -> list[str]:
    """Those that bear on the message. It takes less where the message is about the persona."""
    known = now.parts.knowledge.persona_facts(now.persona, now.text, _MOST_FACTS)
    if life := life_of(now):
        known += filter(life.still_true, backstory(now.persona.voice))
    if follows_up(now):
        near = _bearing_on(" ".join(now.turns[-2:]), known, _SURELY_BEARS_ON)
        near += _bearing_on(now.text, known, _BEARS_ON)
    elif has_word(now.text, "second_person") or whom_it_asks(now.text).persona >= ASKED:
        near = _bearing_on(now.text, known, _BEARS_ON_IF_ASKED)
    else:
        near = _bearing_on(now.text, known, _SURELY_BEARS_ON)
    return _harmless(now, near)


def asks_memory(now: Moment) -> bool:
    return whom_it_asks(now.text).memory >= ASKED


def _user_facts(now: Moment, shown: set[int]) -> list[str]:
    """The nearest, and what was told in the same breath, such as the name of a dog."""
    db = now.parts.db
    nearest = FactIndex(db).nearest(None, now.text, _USER_FACTS)
    facts = [fact for fact, cosine in nearest if cosine >= _BEARS_ON]
    facts += facts_from_messages(db, [fact.message_id for fact in facts if fact.message_id])
    sure = (f for f in facts if f.current and f.persona_id is None and not f.needs_review)
    return list(dict.fromkeys(f.text for f in sure if f.message_id not in shown))[:_MOST_FACTS]


def _old_messages(now: Moment, shown: set[int]) -> list[str]:
    """The user's own. One that a fact was read from is left to the fact, which may have ended."""
    db, answers = now.parts.db, now.parts.knowledge.answers
    return [
        each.text
        for each in answers.evidence(now.persona, now.message, now.history, _SEARCHED, may_quote)
        if each.role == "user" and each.id not in shown
        if not each.text.endswith("?") and not facts_from_messages(db, [each.id])
    ]


def _bearing_on(subject: str, texts: Sequence[str], least: float) -> list[str]:
    """The nearest first."""
    pairs = sorted(zip(closeness(subject, texts), texts, strict=True), reverse=True)
    return [text for cosine, text in pairs if cosine >= least]


def _identity(now: Moment) -> list[str]:
    """What was typed in, oldest first. Most of a starter's facts wait until they matter."""
    if now.persona.kind == "learned":
        return []
    facts = facts_about(now.parts.db, now.persona.id, [PERSONA])[::-1]
    if now.persona.kind == "starter":
        facts = [fact for fact in facts if fact.relation in _ALWAYS_TOLD]
    typed = [fact.said or fact.text for fact in facts if fact.current and fact.origin == "typed"]
    told = _harmless(now, typed)
    while len(" ".join(told)) > _IDENTITY_CHARACTERS:
        told.pop()
    return told


def _recent(now: Moment) -> list[SavedMessage]:
    """As much of the conversation as fits, less any talk of danger and the reply to it.

    Each cut costs the model's cache, so old messages go a block at a time.
    """
    recent = [
        message
        for before, message in pairwise([now.message, *now.history])
        if (before if message.role == "persona" else message).mark != "danger"
    ]
    while _size(recent) > _HISTORY_CHARACTERS:
        block = recent[0].id // _BLOCK_IDS
        later = [message for message in recent if message.id // _BLOCK_IDS > block]
        recent = later if len(later) > 1 else recent[1:]
    return [*recent, now.message]


def _size(messages: Sequence[SavedMessage]) -> int:
    """Each counts for a little more than its text, for the template's frame."""
    return sum(len(shortened(message.text)) + 20 for message in messages)


def _harmless(now: Moment, texts: Iterable[str]) -> list[str]:
    return [t for t in dict.fromkeys(texts) if not (has_private_details(t) or leaks(now, t))]
