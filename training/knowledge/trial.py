"""A conversation in a throwaway store, for the evaluations."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager

from desktop_chat.chat.companion import Companion
from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.core.records import SavedMessage, Why
from desktop_chat.store import conversations
from desktop_chat.store.database import open_store


class Trial:
    def __init__(self, companion: Companion, persona_name: str | None) -> None:
        self.companion, self.db = companion, companion.db
        self.persona = find_persona(self.db, persona_name)
        self.start_again()

    def start_again(self) -> None:
        self._conversation = conversations.start_conversation(self.db, self.persona.id).id

    def say(self, text: str) -> SavedMessage:
        return self.companion.say(self._conversation, text, seed=0).reply

    def hear(self, text: str) -> None:
        """Put words in the persona's mouth."""
        name = self.persona.name
        conversations.add_message(self.db, self._conversation, "persona", name, text, Why("model"))


@contextmanager
def trial(persona_name: str | None = None) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DESKTOP_CHAT_HOME"] = folder
        with closing(open_store()) as db:
            yield Trial(Companion(db), persona_name)


def mentions(text: str, options: str) -> bool:
    """Whether the text has one of the words in "a/b/c"."""
    return any(re.search(rf"\b{re.escape(word)}\b", text.lower()) for word in options.split("/"))
