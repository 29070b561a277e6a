"""What follows an erase or a delete: clearing its copies from pages, indexes and other files.

The work is noted in the transaction that removes the rows, and struck off only once it is done.
So whatever stops it, a kill or a full disk, it is taken up again when the store is next opened.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.core.files import sweep_scratch
from desktop_chat.store.files import own_files
from desktop_chat.store.files.backups import remove_automatic_backups, take_automatic_backup
from desktop_chat.store.files.connection import transaction
from desktop_chat.store.files.failures import explain

_ERASING_EVERYTHING = ".erasing-everything"


@contextmanager
def deleting(db: Database, persona_id: int | None = None) -> Iterator[None]:
    """A transaction whose deleted rows, and that persona's folder, then leave the disk."""
    with transaction(db):
        yield
        note_due(db, persona_id)
    if trouble := finish(db):
        raise UserError(trouble)


def note_due(db: Database, persona_id: int | None = None) -> None:
    for owed in {None, persona_id}:
        db.execute("INSERT INTO cleanups_due (persona_id) VALUES (?)", [owed])


def finish(db: Database) -> str:
    """Do what is due, outside any transaction. Returns what stands in the way, if anything."""
    trouble = ""
    due = dict(db.execute("SELECT persona_id, max(id) FROM cleanups_due GROUP BY persona_id"))
    for persona_id, last in due.items():
        try:
            if persona_id is None:
                _clear_copies(db)
            else:
                own_files.delete_persona_folder(paths.persona_folder(persona_id))
            with transaction(db):
                query = "DELETE FROM cleanups_due WHERE persona_id IS ? AND id <= ?"
                db.execute(query, [persona_id, last])
        except (OSError, sqlite3.Error) as error:
            if not (reason := explain(error)):
                raise
            trouble = (
                "It is gone from the app, but copies are still on disk. They will be cleared at "
                f"the next start. {reason}"
            )
    if None in due and not trouble:
        # The words are gone by now, and the routine backup says so if there is no room for one.
        with suppress(OSError, sqlite3.Error):
            take_automatic_backup(db, check=False)  # VACUUM has just written every page anew.
    return trouble


def finish_in_copy(db: Database) -> None:
    """For a store being restored: once in place, it would drop the data that it replaced."""
    if db.execute("SELECT 1 FROM cleanups_due").fetchone():
        _purge(db)
        with transaction(db):
            db.execute("DELETE FROM cleanups_due WHERE persona_id IS NULL")


def erase_data_folder() -> None:
    """Delete every file that the app made. The caller has sole use of the folder."""
    (paths.data_folder() / _ERASING_EVERYTHING).touch(mode=0o600)
    clear_leftovers()


def clear_leftovers() -> None:
    """Before the store is opened: remove stopped jobs' files, and finish erasing everything."""
    sweep_scratch()
    folder = paths.data_folder()
    if (folder / _ERASING_EVERYTHING).exists():
        delete_all(folder)
        (folder / _ERASING_EVERYTHING).unlink(missing_ok=True)


def delete_all(folder: Path) -> None:
    own_files.delete_files(own_files.own_files(folder), folder)
    for emptied in own_files.persona_folders(folder):
        own_files.delete_persona_folder(emptied)


def word_indexes(db: Database) -> list[str]:
    rows = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'")
    return [name for name, sql in rows if "using fts5 " in sql.lower().replace("(", " ")]


def _clear_copies(db: Database) -> None:
    remove_automatic_backups(db)  # First, because that makes room on a full disk.
    _purge(db)
    remove_automatic_backups(db)  # Another process may have taken one meanwhile.
    sweep_scratch()


def _purge(db: Database) -> None:
    """Drop deleted words from the word indexes, and stale copies from the file's pages."""
    with transaction(db):
        for name in word_indexes(db):
            db.execute(f"""INSERT INTO "{name}" ("{name}") VALUES ('optimize')""")
    db.execute("VACUUM")
