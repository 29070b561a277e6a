"""Keeping a restore, an erase or a move from pulling the data from under another process.

The lock is an empty SQLite file: that gives shared and exclusive locks on every system, and they
end with the process however it ends.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from desktop_chat.core.errors import UserError

LOCK_FILE = "in-use.lock"
_WAIT_FOR_OWNER_S = 60
_WAIT_FOR_USERS_S = 1

_guard = threading.RLock()
_held: dict[Path, sqlite3.Connection | None] = {}


def mark_in_use(folder: Path) -> None:
    """Hold the shared lock until this process ends or turns to another folder."""
    with _guard:
        if folder in _held:
            return
        _release()
        # A read-only folder may have no lock file, but then nothing can replace its data.
        with suppress(PermissionError, sqlite3.OperationalError):
            lock = _held[folder] = _connect(folder, _WAIT_FOR_OWNER_S)
            lock.execute("BEGIN")
            lock.execute("SELECT 1 FROM sqlite_master").fetchall()


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """Hold the exclusive lock. The caller has closed its own connections to the store."""
    with _guard:
        _release()
        with closing(_connect(folder, _WAIT_FOR_USERS_S)) as lock:
            try:
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise UserError(
                    f"{folder} is in use by a Desktop Chat window, command or training run. "
                    "Close it, then try again. Nothing was changed."
                ) from error
            _held[folder] = None
            try:
                yield
            finally:
                del _held[folder]


def _connect(folder: Path, timeout_s: float) -> sqlite3.Connection:
    if not (folder / LOCK_FILE).exists():
        (folder / LOCK_FILE).touch(mode=0o600)
    return sqlite3.connect(folder / LOCK_FILE, timeout=timeout_s, check_same_thread=False)


def _release() -> None:
    while _held:
        if lock := _held.popitem()[1]:
            lock.close()
