"""Conversations with the real app in a throwaway data folder, for the evaluations."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from unittest import mock

from desktop_chat.chat.app import App
from desktop_chat.chat.turn.companion import Turn
from desktop_chat.core.records import Clock, SavedMessage, Why
from desktop_chat.store.messages.conversations import add_message

SHEETS = Path(__file__).parent / "sheets"
"""Test sets, written without sight of the training data, and the labels that figures rest on."""


class Trial:
    def __init__(self, app: App, persona_name: str | None) -> None:
        self.app, self.companion, self.db = app, app.companion, app.db
        self.persona = app.persona(persona_name)
        self.start_again()

    def start_again(self, context: Sequence[str] = ()) -> None:
        self._conversation = self.app.conversations.start(self.persona, context=context)

    def turn(self, text: str, seed: int = 0) -> Turn:
        return self.companion.say(self._conversation, text, seed=seed)

    def say(self, text: str, seed: int = 0) -> SavedMessage:
        return self.turn(text, seed).reply

    def hear(self, text: str) -> None:
        """Put words in the persona's mouth."""
        add_message(self.db, self._conversation, "persona", self.persona.name, text, Why("model"))


@contextmanager
def trial(persona_name: str | None = None, clock: Clock = datetime.now) -> Iterator[Trial]:
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, DESKTOP_CHAT_HOME=home),
        App(clock) as app,
    ):
        yield Trial(app, persona_name)


def mentions(text: str, options: str) -> bool:
    """Whether the text has one of the words in "a/b/c"."""
    return any(re.search(rf"\b{re.escape(word)}\b", text.lower()) for word in options.split("/"))
