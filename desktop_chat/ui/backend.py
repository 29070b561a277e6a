"""What a job on the worker thread has to work with."""

from functools import cached_property
from typing import TYPE_CHECKING

from sqlite_utils import Database

from desktop_chat.store.database import open_store

if TYPE_CHECKING:
    from desktop_chat.chat.companion import Companion
    from desktop_chat.knowledge.knowledge import Knowledge
    from desktop_chat.knowledge.recall.search import Recall


class Backend:
    """The store and the companion, each opened on first use. For the worker thread only."""

    @cached_property
    def db(self) -> Database:
        return open_store()

    @cached_property
    def companion(self) -> "Companion":
        from desktop_chat.chat.companion import Companion

        return Companion(self.db)

    @cached_property
    def recall(self) -> "Recall":
        from desktop_chat.knowledge.recall.search import Recall

        return Recall(self.db)

    @property
    def knowledge(self) -> "Knowledge":
        return self.companion.knowledge

    def close(self) -> None:
        """Let go of the store's file. The next job that needs it opens it again."""
        if "db" in vars(self):
            self.db.close()
        vars(self).clear()
