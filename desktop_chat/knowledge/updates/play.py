"""Telling which messages are not meant: jokes, games, pasted text, and what is taken back."""

from collections.abc import Sequence
from datetime import timedelta

from sqlite_utils import Database

from desktop_chat.core.facts import Change
from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.english import content_words
from desktop_chat.knowledge.reader import reading_of
from desktop_chat.store import facts as store
from desktop_chat.store.database import transaction
from desktop_chat.store.messages import mark_message

LONGEST_GAME = 20
GAME_PAUSE = timedelta(minutes=30)
"""People seldom say that a game is over, so it ends after so many messages, or such a pause."""
_UNMEANT = ("joke", "pasted", "opens_game")


def is_play(conversation: Sequence[SavedMessage]) -> bool:
    """Of the conversation's last message."""
    *earlier, at = [at for at, message in enumerate(conversation) if message.role == "user"]
    meaning = meaning_at(conversation, at)
    if meaning in (*_UNMEANT, "closes_game"):
        return meaning in _UNMEANT
    if earlier and meaning_at(conversation, earlier[-1]) == "announces":
        return True
    for before in reversed(earlier[-LONGEST_GAME:]):
        start, end = conversation[before].time, conversation[at].time
        if not conversation[before].mark or (start and end and end - start > GAME_PAUSE):
            return False
        if meaning_at(conversation, before) == "opens_game":
            return True
        at = before
    return False


def meaning_at(conversation: Sequence[SavedMessage], at: int) -> str:
    return reading_of(conversation[at].text, turn_before(conversation[:at])).meaning


def turn_before(history: Sequence[SavedMessage]) -> str:
    return history[-1].text if history else ""


def take_back(db: Database, history: Sequence[SavedMessage], text: str) -> list[Change]:
    """Mark the message that the text takes back as play, and undo what it did to the store."""
    said = [message for message in history if message.role == "user"]
    if not said or said[-1].mark:
        return []
    last = said[-1]
    if len(said) > 1 and not store.facts_from_messages(db, [last.id]):
        # A remark came between, and the text names what it takes back.
        is_named = not set(content_words(text)).isdisjoint(content_words(said[-2].text))
        last = said[-2] if is_named and not said[-2].mark else last
    told = [fact for fact in store.facts_from_messages(db, [last.id]) if not fact.pinned]
    with transaction(db):
        mark_message(db, last.id, "play")
        store.delete_facts(db, told)
        store.restore_facts_ended_by(db, last.id)
    return [Change("dropped", fact) for fact in told]
