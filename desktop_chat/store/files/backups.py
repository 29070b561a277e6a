"""Automatic backups: a copy of the store for each of the last few days of use."""

import time
from contextlib import closing
from datetime import date
from pathlib import Path

from sqlite_utils import Database

from desktop_chat.core import paths
from desktop_chat.core.files import replacing
from desktop_chat.store.files.checks import check_pages, is_large
from desktop_chat.store.files.connection import connect, transaction
from desktop_chat.store.files.own_files import AUTOMATIC_BACKUP, backup_files, delete_files

DAYS_KEPT = 3
LARGE_STORE_INTERVAL_S = 3600


def automatic_backups() -> list[Path]:
    """The latest first."""
    return sorted(paths.backups_folder().glob(AUTOMATIC_BACKUP), reverse=True)


def keep_automatic_backup(db: Database) -> None:
    """Bring today's backup up to date: whenever a small store has changed, hourly for a large."""
    if backups := automatic_backups():
        store, taken = paths.store_file(), backups[0].stat().st_mtime
        recent = time.time() - taken < LARGE_STORE_INTERVAL_S
        if store.stat().st_mtime < taken or (recent and is_large(store)):
            return
    take_automatic_backup(db)


def take_automatic_backup(db: Database, *, check: bool = True) -> None:
    """Call this outside any transaction: the copy holds only what is committed."""
    # The write lock keeps an erase from falling between the copy and its rename.
    with transaction(db):
        paths.backups_folder().mkdir(mode=0o700, exist_ok=True)
        today = paths.backups_folder() / f"store-{date.today()}.sqlite"
        with replacing(today) as scratch:
            copy_store(paths.store_file(), scratch, check=check)
        earlier = [backup for backup in automatic_backups() if backup != today]
        for backup in earlier[DAYS_KEPT - 1 :]:
            backup.unlink()


def remove_automatic_backups(db: Database) -> None:
    """With the copy that a restore kept, and any that was cut short."""
    with transaction(db):  # So that none is being written.
        delete_files(backup_files(paths.data_folder()), paths.data_folder())


def copy_store(source: Path, target: Path, *, check: bool = True) -> None:
    """Copy a store as of one moment, even while it is in use. With `check`, damage raises."""
    with closing(connect(source)) as original, closing(connect(target)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")
        original.conn.backup(copy.conn)
        if check:
            check_pages(copy, source)
