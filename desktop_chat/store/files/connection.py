"""A connection to a store file, and its transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database

BUSY_TIMEOUT_MS = 30_000


def connect(path: Path) -> Database:
    """Connect with no check or upgrade. The app itself uses `database.open_store`."""
    db = Database(path, execute_plugins=False)
    db.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_MS}")
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA secure_delete = ON")
    # A temporary file would put message text outside the data folder, where no erase reaches.
    db.execute("PRAGMA temp_store = MEMORY")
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
