"""The one service that the window, the commands and the endpoint call."""

from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from sqlite_utils import Database

from desktop_chat.chat.conversations import Conversations
from desktop_chat.chat.personas import find_persona
from desktop_chat.core import paths
from desktop_chat.core.records import Clock, Persona
from desktop_chat.core.settings import load_settings, save_settings
from desktop_chat.store.database import open_store
from desktop_chat.store.files import (
    DamagedStoreError,
    automatic_backups,
    explain,
    explained,
    is_large,
    keep_automatic_backup,
)

if TYPE_CHECKING:
    from desktop_chat.chat.greetings import Greetings
    from desktop_chat.chat.remote import Remote
    from desktop_chat.chat.turn import Companion
    from desktop_chat.knowledge.agenda import Agenda
    from desktop_chat.knowledge.knowledge import Knowledge
    from desktop_chat.knowledge.recall import Recall

__all__ = ["App", "DamagedStoreError", "automatic_backups", "explain", "explained"]


class App:
    """Each part opens on first use, so a light command loads no model. Keep it on one thread."""

    def __init__(self, clock: Clock = datetime.now) -> None:
        self.clock = clock

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def db(self) -> Database:
        return open_store()

    @cached_property
    def conversations(self) -> Conversations:
        return Conversations(self.db, self.clock)

    @cached_property
    def knowledge(self) -> "Knowledge":
        from desktop_chat.knowledge.knowledge import Knowledge

        return Knowledge(self.db, self.clock)

    @cached_property
    def agenda(self) -> "Agenda":
        from desktop_chat.knowledge.agenda import Agenda

        return Agenda(self.db, self.clock)

    @cached_property
    def greetings(self) -> "Greetings":
        from desktop_chat.chat.greetings import Greetings

        return Greetings(self.db, self.clock)

    @cached_property
    def companion(self) -> "Companion":
        from desktop_chat.chat.turn import Companion

        return Companion(self.db, clock=self.clock, knowledge=self.knowledge)

    @cached_property
    def recall(self) -> "Recall":
        from desktop_chat.knowledge.recall import Recall

        return Recall(self.db)

    @cached_property
    def remote(self) -> "Remote":
        from desktop_chat.chat.remote import Remote

        return Remote(self.companion)

    def persona(self, name: str | None) -> Persona:
        """By default, the first starter."""
        return find_persona(self.db, name)

    def change_settings(self, **changes: Any) -> None:
        settings = replace(load_settings(), **changes)
        save_settings(settings)
        self.companion.settings = settings

    def keep_backup(self) -> None:
        """Bring the automatic backup up to date, if it is due."""
        keep_automatic_backup(self.db)

    def has_large_store(self) -> bool:
        """Whether rewriting it, as an erase does, takes long enough to notice."""
        return is_large(paths.store_file())

    def close(self) -> None:
        """Let go of the store's file. The next use opens it again."""
        if "db" in vars(self):
            self.db.close()
        clock = self.clock
        vars(self).clear()
        self.clock = clock
