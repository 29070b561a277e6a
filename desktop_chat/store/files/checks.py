"""Deciding whether a file is a store that this version may write to."""

from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from desktop_chat.core.errors import UserError
from desktop_chat.store.files.failures import DamagedStoreError
from desktop_chat.store.migrations import STEPS, migrations

SCHEMA_VERSION = len(STEPS)
# Up to this size, reading the whole store takes too little time to notice.
SMALL_STORE_BYTES = 16_000_000


def is_large(store: Path) -> bool:
    return store.stat().st_size > SMALL_STORE_BYTES


def check_version(db: Database, name: Path) -> None:
    """Refuse another program's database, and a store from a later release."""
    with db.atomic():  # One view, while another process may be making the store.
        (version,) = db.execute("PRAGMA user_version").fetchone()
        applied, tables = migrations.applied(db), db.table_names()
        known = SCHEMA_VERSION - len(migrations.pending(db))
    if tables and not applied:
        raise UserError(f"{name} is not a Desktop Chat store. It has been left as it is.")
    if version > SCHEMA_VERSION or len(applied) > known:
        raise UserError(
            f"{name} was written by a newer version of Desktop Chat, and has been left as it is. "
            "Update Desktop Chat to open it."
        )


def check_pages(db: Database, name: Path) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise DamagedStoreError(name)


def is_as_we_write_it(db: Database) -> bool:
    """Whether a store from elsewhere brings no SQL of its own, and no path as a version."""
    with closing(Database(memory=True, execute_plugins=False)) as fresh:
        migrations.apply(fresh)
        same_schema = _schema(db) == _schema(fresh)
    odd_versions = "SELECT 1 FROM personas WHERE typeof(version) NOT IN ('integer', 'null')"
    return same_schema and not db.execute(odd_versions).fetchone()


def _schema(db: Database) -> set[tuple[str, str, str | None]]:
    # SQLite words some tables' SQL itself, and differently from one release to the next.
    return set(
        db.execute(
            "SELECT type, name, iif(type = 'table', NULL, sql) FROM sqlite_master"
            " WHERE type != 'index' AND name NOT LIKE 'sqlite%'"
        )
    )
