"""Starting, listing, reading and searching conversations, for the front ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlite_utils import Database

from desktop_chat.core.records import (
    USER_NAME,
    Clock,
    Conversation,
    Persona,
    Role,
    SavedMessage,
    checked_message,
)
from desktop_chat.store.database import transaction
from desktop_chat.store.messages import Found, find_messages, kept_tries, ratings
from desktop_chat.store.messages import conversations as store

__all__ = ["Conversations", "Found", "Standing"]


@dataclass(frozen=True, slots=True)
class Standing:
    """A reply's thumb, and its number among the tries."""

    liked: bool | None = None
    number: int = 1
    tries: int = 1


class Conversations:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    def start(self, persona: Persona, *, greeting: str = "", context: Sequence[str] = ()) -> int:
        """`context` is earlier turns, the user's first. They are saved, and not read for facts."""
        sides: list[tuple[Role, str]] = [("user", USER_NAME), ("persona", persona.name)]
        turns = [(*sides[1], greeting)] if greeting else []
        turns += [(*sides[at % 2], checked_message(text)) for at, text in enumerate(context)]
        with transaction(self._db):
            started = store.start_conversation(self._db, persona.id).id
            for role, sender, text in turns:
                store.add_message(self._db, started, role, sender, text, now=self._clock())
        return started

    def with_persona(self, persona_id: int) -> list[Conversation]:
        """The latest first. Imported ones are left out."""
        return store.list_conversations(self._db, persona_id)

    def rename(self, conversation_id: int, title: str) -> None:
        store.rename_conversation(self._db, conversation_id, title)

    def messages(self, conversation_id: int) -> Iterator[SavedMessage]:
        return store.all_messages(self._db, conversation_id)

    def latest(
        self, conversation_id: int, limit: int, *, before_id: int = store.LAST_ID
    ) -> list[SavedMessage]:
        return store.latest_messages(self._db, conversation_id, limit, before_id=before_id)

    def after(self, conversation_id: int, limit: int, *, after_id: int) -> list[SavedMessage]:
        return store.messages_after(self._db, conversation_id, limit, after_id=after_id)

    def find(self, words: str, limit: int) -> list[Found]:
        """Among the user's chats and the imported ones."""
        return find_messages(self._db, words, limit)

    def set_role_play(self, conversation_id: int, is_on: bool) -> None:
        store.set_role_play(self._db, conversation_id, is_on)

    def is_role_play(self, conversation_id: int) -> bool:
        return store.is_role_play(self._db, conversation_id)

    def rate(self, reply: SavedMessage, liked: bool | None) -> None:
        ratings.rate(self._db, reply, liked)

    def standing(self, reply: SavedMessage) -> Standing:
        tries = [one.text for one in kept_tries(self._db, reply.id)]
        tries += [reply.text] * (reply.text not in tries)
        return Standing(ratings.rating_of(self._db, reply), tries.index(reply.text) + 1, len(tries))
