"""Finding where a resent conversation stands in the store.

Requests carry no conversation's id, so it goes by their texts. The two sides may differ: an app
drops its oldest turns, keeps another try of a reply, and still has words that were erased here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlite_utils import Database

from desktop_chat.chat.remote.transcript import Exchange, Transcript
from desktop_chat.core.erasure import GAP
from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.erasure import is_left_of
from desktop_chat.store.facts import facts_from_messages
from desktop_chat.store.messages import conversations, resent

RECENT = timedelta(hours=1)
"""After this long, one message alone no longer identifies a conversation."""
TELLING_WORDS = 4
"""Shorter messages, such as greetings, open many conversations."""

_COMPARED_MESSAGES = 24
_MOST_SKIPPED = 8


@dataclass(frozen=True, slots=True)
class Place:
    text: str
    """The message to answer."""
    follows: SavedMessage | None = None
    """The last stored message that the app's conversation has before it."""
    is_at_end: bool = False
    """Whether the stored conversation ends with `follows`."""
    saved_as: SavedMessage | None = None
    """The message itself, if it came before: this is a retry, or asks for another reply."""


def find_place(db: Database, persona_id: int, transcript: Transcript, now: datetime) -> Place:
    place = _after_known_message(db, persona_id, transcript, now) or Place(transcript.new_text())
    if place.saved_as or place.is_at_end:
        return place
    opening = _opening(db, persona_id, place.text, now)
    return Place(place.text, place.follows, saved_as=opening)


def _after_known_message(
    db: Database, persona_id: int, transcript: Transcript, now: datetime
) -> Place | None:
    """The app's latest turns may be missing here: deleted, refused, or put to another model."""
    before = transcript.exchanges[:-1]
    blanked = resent.with_erasures(db, persona_id) if before else []
    for at in reversed(range(len(before))[-_MOST_SKIPPED:]):
        said, text = before[at].message, transcript.new_text(after=at)
        found = resent.ending_with(db, persona_id, said) if said else []
        found += [each for each in blanked if _agrees(each.text, said)]
        ranked = []
        for message in found:
            if score := _agreement(db, message, before[: at + 1], now):
                place = _place_after(db, message, text)
                ranked.append(((score, bool(place.saved_as), place.is_at_end, message.id), place))
        if ranked:
            return max(ranked, key=lambda each: each[0])[1]
    return None


def _agreement(
    db: Database, message: SavedMessage, exchanges: Sequence[Exchange], now: datetime
) -> int:
    """How many texts agree, going back from the message; 0 if it may be chance."""
    stored = conversations.latest_messages(
        db, message.conversation_id, _COMPARED_MESSAGES, before_id=message.id
    )
    stored += [message, *_reply_to(db, message)]
    theirs = [each for each in exchanges if each.message]
    score, reply = 0, ""
    while stored and theirs:
        one = stored.pop()
        if one.role != "user":
            reply = one.text
        elif _agrees(one.text, theirs[-1].message):
            score += 1 + (bool(reply) & (theirs.pop().reply == reply))
            reply = ""
        else:
            return score if score > 1 else 0
    return score if score > 1 or (_is_recent(message, now) and message.text != GAP) else 0


def _place_after(db: Database, message: SavedMessage, text: str) -> Place:
    last = [message, *_reply_to(db, message)][-1]
    later = conversations.messages_after(db, last.conversation_id, 1, after_id=last.id)
    again = (each for each in later if (each.role, each.text) == ("user", text))
    return Place(text, last, not later, next(again, None))


def _opening(db: Database, persona_id: int, text: str, now: datetime) -> SavedMessage | None:
    """The same message, where it has just opened a conversation."""
    for message in resent.ending_with(db, persona_id, text):
        first, *others = conversations.messages_after(db, message.conversation_id, 3)
        is_same = first == message and message.text == text and _is_recent(message, now)
        if is_same and (len(others) < 2 or len(text.split()) >= TELLING_WORDS):
            return None if _is_overtaken(db, message) else message
    return None


def _is_overtaken(db: Database, message: SavedMessage) -> bool:
    """Whether what was said since gives the same words a new meaning, or a new answer."""
    if "?" in message.text:
        return resent.last_message_id(db) != message.id
    return any(not fact.current for fact in facts_from_messages(db, [message.id]))


def _reply_to(db: Database, message: SavedMessage) -> list[SavedMessage]:
    following = conversations.messages_after(db, message.conversation_id, 1, after_id=message.id)
    return [each for each in following if each.role == "persona"]


def _agrees(stored: str, sent: str) -> bool:
    """Messages that came together are stored as one, which ends with the last of them."""
    if GAP in stored:
        return is_left_of(stored, sent)
    return f"\n{stored}".endswith(f"\n{sent}")


def _is_recent(message: SavedMessage, now: datetime) -> bool:
    return message.time is not None and now - message.time < RECENT
