"""What a voice may learn from: its history less erased words and private details."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from sqlite_utils import Database

from desktop_chat.chat.discretion.markup import without_codes
from desktop_chat.chat.discretion.secrets import PRIVATE_SHARE, is_telling, words_of
from desktop_chat.core.erasure import GAP
from desktop_chat.core.private_details import MASK
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.knowledge.erasure import Erased
from desktop_chat.learning.sessions import (
    Session,
    hold_out,
    make_sessions,
    pair_session,
    with_masked_texts,
)
from desktop_chat.store.corrections import list_corrections
from desktop_chat.store.messages import disliked_replies, liked_replies, read_history

CORRECTION_REPEATS = 3
BURST = timedelta(seconds=20)


def training_data(
    db: Database, persona: Persona, history: Sequence[SavedMessage], *, with_chats: bool
) -> tuple[list[Session], list[Session]]:
    """The sessions to learn from, and those held out to measure on."""
    erased, imported = Erased(db), list(with_masked_texts(history))
    private = _private_words(imported)

    def usable(text: str) -> bool:
        is_private = private and not private.isdisjoint(words_of(text))
        return GAP not in text and not is_private and not erased.holds(text)

    def sessions_of(messages: Sequence[tuple[SavedMessage, str]]) -> list[Session]:
        kept = [
            message if words == message.text else replace(message, text=words)
            for message, text in messages
            if usable(text) and (words := without_codes(text))
        ]
        return make_sessions(_parted_where_one_sided(kept))

    sessions, held_out = hold_out(sessions_of(imported))
    if with_chats:
        disliked = disliked_replies(db, persona.id)
        chats = with_masked_texts(read_history(db, persona.id, "chat"))
        sessions += sessions_of(
            [(m, text) for m, text in chats if not (m.why and m.text in disliked)]
        )
    liked = [(prompt, reply.text) for prompt, reply in liked_replies(db, persona.id)]
    for prompt, reply in [*list_corrections(db, persona.id), *liked]:
        if usable(prompt) and usable(reply):
            sessions += [pair_session(prompt, reply)] * CORRECTION_REPEATS
    return sessions, held_out


def _parted_where_one_sided(messages: Sequence[SavedMessage]) -> Iterator[SavedMessage]:
    """Where the other side is missing, each burst of messages becomes a conversation of its own.

    Otherwise answers to different questions would be learned as one run.
    """
    two_sided = {message.conversation_id for message in messages if message.role != "persona"}
    burst = 0
    latest: dict[int, datetime | None] = {}
    for message in messages:
        if message.conversation_id in two_sided:
            yield message
            continue
        before, latest[message.conversation_id] = latest.get(message.conversation_id), message.time
        burst += not (before and message.time and message.time - before <= BURST)
        yield replace(message, conversation_id=-burst)


def _private_words(messages: Sequence[tuple[SavedMessage, str]]) -> set[str]:
    """Rare words that are so often part of a detail that they give it away where they are not."""
    hidden = Counter(
        word
        for message, masked in messages
        if MASK in masked
        for word in set(words_of(message.text)).difference(words_of(masked))
        if is_telling(word)
    )
    texts = (masked for _, masked in messages) if hidden else ()
    shown = Counter(word for text in texts for word in hidden.keys() & words_of(text))
    return {
        word for word, count in hidden.items() if count >= PRIVATE_SHARE * (count + shown[word])
    }
