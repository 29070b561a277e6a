"""Starting, listing, reading and searching conversations, for the front ends."""

from collections.abc import Iterator, Sequence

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
from desktop_chat.store import conversations as store
from desktop_chat.store.database import transaction
from desktop_chat.store.search import find_messages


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

    def find(self, words: str, limit: int) -> list[tuple[int | None, SavedMessage]]:
        """The messages that hold the words, each with the id of its conversation's persona."""
        found = find_messages(self._db, words, limit)
        return [(store.conversation_persona_id(self._db, m.conversation_id), m) for m in found]
