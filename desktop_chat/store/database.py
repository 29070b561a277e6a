"""Opening the store."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database

from desktop_chat.core import paths
from desktop_chat.store.migrations import migrations

BUSY_TIMEOUT_MS = 30_000


def open_store(path: Path | None = None) -> Database:
    """Open the store, making or upgrading it. Only the calling thread may use the connection."""
    path = path or paths.store_file()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    db = Database(path, execute_plugins=False)
    db.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_MS}")
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA secure_delete = ON")
    if migrations.pending(db):
        with transaction(db):
            migrations.apply(db)
    return db


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Group writes; blocks nest.

    The write lock is taken first, because SQLite ignores the busy timeout when a transaction that
    has read tries to write while another process does.
    """
    if db.conn.in_transaction:
        with db.atomic():
            yield
    else:
        db.conn.execute("BEGIN IMMEDIATE")
        with db.conn:
            yield
