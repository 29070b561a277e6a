"""What a job on the worker thread has to work with."""

import ctypes
import importlib.util
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sqlite_utils import Database

from desktop_chat.store.database import open_store

if TYPE_CHECKING:
    from desktop_chat.chat.companion import Companion
    from desktop_chat.knowledge.knowledge import Knowledge
    from desktop_chat.knowledge.recall import Recall


class Backend:
    """The store and the companion, each opened on first use. For the worker thread only."""

    @cached_property
    def db(self) -> Database:
        return open_store()

    @cached_property
    def companion(self) -> "Companion":
        from desktop_chat.chat.companion import Companion

        _load_torch_libraries()
        return Companion(self.db)

    @cached_property
    def recall(self) -> "Recall":
        from desktop_chat.knowledge.recall import Recall

        return Recall(self.db)

    @property
    def knowledge(self) -> "Knowledge":
        return self.companion.knowledge

    def close(self) -> None:
        """Let go of the store's file. The next job that needs it opens it again."""
        if "db" in vars(self):
            self.db.close()
        vars(self).clear()


def _load_torch_libraries() -> None:
    """Load torch's shared libraries through the C library, before Python imports them.

    An import holds the interpreter lock while they initialise, which freezes the window for a
    third of a second; a ctypes call lets go of it. If this finds or loads nothing,
    the import still does.
    """
    package = importlib.util.find_spec("torch")
    if os.name != "posix" or not (package and package.origin):
        return
    for name, scope in (("global_deps", os.RTLD_GLOBAL), ("python", os.RTLD_LOCAL)):
        for library in Path(package.origin).parent.glob(f"lib/libtorch_{name}.*"):
            ctypes.CDLL(None).dlopen(os.fsencode(library), os.RTLD_NOW | scope)
