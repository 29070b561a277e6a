"""The part of a conversation that is in memory. Its size is capped, so length costs nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from desktop_chat.chat.conversations import Conversations, Standing
from desktop_chat.core.records import SavedMessage

PAGE = 30
MOST_KEPT = 4 * PAGE


@dataclass(frozen=True, slots=True)
class Stretch:
    messages: tuple[SavedMessage, ...] = ()
    at_start: bool = True
    at_end: bool = True
    standings: Mapping[int, Standing] = field(default_factory=dict)


def with_standings(chats: Conversations, stretch: Stretch) -> Stretch:
    standings = {reply.id: chats.standing(reply) for reply in stretch.messages if reply.why}
    return replace(stretch, standings=standings)


def latest(chats: Conversations, conversation_id: int) -> Stretch:
    page = chats.latest(conversation_id, PAGE)
    return Stretch(tuple(page), len(page) < PAGE)


def around(chats: Conversations, conversation_id: int, message_id: int) -> Stretch:
    before = chats.latest(conversation_id, PAGE // 2, before_id=message_id)
    after = chats.after(conversation_id, PAGE // 2, after_id=message_id - 1)
    return Stretch((*before, *after), len(before) < PAGE // 2, len(after) < PAGE // 2)


def with_earlier(chats: Conversations, stretch: Stretch) -> Stretch:
    first = stretch.messages[0]
    page = chats.latest(first.conversation_id, PAGE, before_id=first.id)
    both = (*page, *stretch.messages)
    return Stretch(both[:MOST_KEPT], len(page) < PAGE, stretch.at_end and len(both) <= MOST_KEPT)


def with_later(chats: Conversations, stretch: Stretch) -> Stretch:
    last = stretch.messages[-1]
    page = chats.after(last.conversation_id, PAGE, after_id=last.id)
    both = (*stretch.messages, *page)
    return Stretch(both[-MOST_KEPT:], stretch.at_start and len(both) <= MOST_KEPT, len(page) < PAGE)


def read_again(chats: Conversations, conversation_id: int, stretch: Stretch) -> Stretch:
    """The same stretch as it is now, after something else has written to the store."""
    if stretch.at_end:
        size = max(len(stretch.messages), PAGE)
        page = chats.latest(conversation_id, size)
        return Stretch(tuple(page), len(page) < size)
    first_id = stretch.messages[0].id
    page = chats.after(conversation_id, len(stretch.messages), after_id=first_id - 1)
    return Stretch(tuple(page), stretch.at_start, False) if page else latest(chats, conversation_id)
