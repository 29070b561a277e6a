"""The part of a conversation that is in memory. Its size is capped, so length costs nothing."""

from dataclasses import dataclass

from sqlite_utils import Database

from desktop_chat.core.records import SavedMessage
from desktop_chat.store.conversations import latest_messages, messages_after

PAGE = 30
MOST_KEPT = 4 * PAGE


@dataclass(frozen=True, slots=True)
class Stretch:
    messages: tuple[SavedMessage, ...] = ()
    at_start: bool = True
    at_end: bool = True


def latest(db: Database, conversation_id: int) -> Stretch:
    page = latest_messages(db, conversation_id, PAGE)
    return Stretch(tuple(page), len(page) < PAGE)


def around(db: Database, conversation_id: int, message_id: int) -> Stretch:
    before = latest_messages(db, conversation_id, PAGE // 2, before_id=message_id)
    after = messages_after(db, conversation_id, PAGE // 2, after_id=message_id - 1)
    return Stretch((*before, *after), len(before) < PAGE // 2, len(after) < PAGE // 2)


def with_earlier(db: Database, stretch: Stretch) -> Stretch:
    first = stretch.messages[0]
    page = latest_messages(db, first.conversation_id, PAGE, before_id=first.id)
    both = (*page, *stretch.messages)
    return Stretch(both[:MOST_KEPT], len(page) < PAGE, stretch.at_end and len(both) <= MOST_KEPT)


def with_later(db: Database, stretch: Stretch) -> Stretch:
    last = stretch.messages[-1]
    page = messages_after(db, last.conversation_id, PAGE, after_id=last.id)
    both = (*stretch.messages, *page)
    return Stretch(both[-MOST_KEPT:], stretch.at_start and len(both) <= MOST_KEPT, len(page) < PAGE)


def read_again(db: Database, conversation_id: int, stretch: Stretch) -> Stretch:
    """The same stretch as it is now, after something else has written to the store."""
    if stretch.at_end:
        size = max(len(stretch.messages), PAGE)
        page = latest_messages(db, conversation_id, size)
        return Stretch(tuple(page), len(page) < size)
    first_id = stretch.messages[0].id
    page = messages_after(db, conversation_id, len(stretch.messages), after_id=first_id - 1)
    return Stretch(tuple(page), stretch.at_start, False) if page else latest(db, conversation_id)
