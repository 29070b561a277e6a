"""Private conversations: each runs the whole app on a copy of the store that is only in memory.

So a turn needs no private mode. Whatever it saves or learns goes to the copy, and ends with it.
"""

from dataclasses import replace

from sqlite_utils import Database

from desktop_chat.chat.app import App
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Clock, Conversation, Persona, Proposal, SavedMessage, Why
from desktop_chat.core.settings import load_settings
from desktop_chat.knowledge.erasure import Forgetting, History, find_targets
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.store import private as store
from desktop_chat.store.messages import conversations
from desktop_chat.store.personas import get_persona

TITLE = "Private conversation"
_CANNOT_FORGET = (
    "Nothing from this private conversation is kept, and I can't change my memory from here. To "
    "erase something that I knew before, ask in an ordinary conversation, or go to Memory."
)


def is_private(conversation_id: int | None) -> bool:
    return (conversation_id or 0) >= store.FIRST_PRIVATE_ID


class PrivateConversations:
    """Those that are open, one at most for each persona. Keep it on the app's thread."""

    def __init__(self) -> None:
        self._open: dict[int, _Copy] = {}

    def start(self, app: App, persona_id: int) -> int:
        """Or go back to the one that is open."""
        conversation_id = store.private_id(persona_id)
        if conversation_id not in self._open:
            self._open[conversation_id] = _Copy(app, persona_id)
        return conversation_id

    def with_persona(self, persona_id: int) -> list[Conversation]:
        copy = self._open.get(conversation_id := store.private_id(persona_id))
        found = copy and conversations.get_conversation(copy.db, conversation_id)
        return [replace(found, title=TITLE)] if found else []

    def app_for(self, app: App, conversation_id: int | None) -> App:
        """The app that holds the conversation: for an ordinary one, `app` itself."""
        if not conversation_id or not is_private(conversation_id):
            return app
        self.renew_stale(app)
        if not (copy := self._open.get(conversation_id)):
            raise UserError("That private conversation has been closed.")
        if "companion" in vars(copy):
            copy.companion.settings = load_settings()
        return copy

    def renew_stale(self, app: App) -> None:
        """Copy again if something has left the store, or the persona was edited or trained."""
        for conversation_id, old in list(self._open.items()):
            persona = get_persona(app.db, old.persona_id)
            is_as_it_was = persona == get_persona(old.db, old.persona_id)
            if old.deletions != store.deletions_so_far(app.db) or not is_as_it_was:
                del self._open[conversation_id]
                if persona:
                    self._open[conversation_id] = new = _Copy(app, old.persona_id)
                    store.carry_over(old.db, new.db, conversation_id)
                old.db.close()

    def close(self, conversation_id: int) -> None:
        if copy := self._open.pop(conversation_id, None):
            copy.db.close()

    def close_all(self) -> None:
        for conversation_id in list(self._open):
            self.close(conversation_id)


class _Copy(App):
    def __init__(self, app: App, persona_id: int) -> None:
        super().__init__(app.clock)
        self.persona_id, self.deletions = persona_id, store.deletions_so_far(app.db)
        self.db = store.copy_in_memory(app.db, persona_id)
        self.knowledge = _Knowledge(self.db, self.clock)


class _Knowledge(Knowledge):
    def __init__(self, db: Database, clock: Clock) -> None:
        super().__init__(db, clock)
        self.forgetting = _Declining(db, self._referents)


class _Declining(Forgetting):
    """An erase would reach only the copy, so a request for one must not seem to succeed."""

    def request(self, persona: Persona, message: SavedMessage, history: History) -> Proposal | None:
        if find_targets(self._referents(persona, history), message.text) is None:
            return None
        return Proposal(_CANNOT_FORGET, Why("memory", kind="erasure"))
