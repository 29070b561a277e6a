"""Automatic backups: a copy of the store for each of the last few days of use."""

import shutil
import time
from contextlib import closing
from datetime import date
from pathlib import Path

from sqlite_utils import Database

from desktop_chat.core import paths
from desktop_chat.core.files import replacing
from desktop_chat.store.checks import SMALL_STORE_BYTES, check_pages
from desktop_chat.store.connection import connect, transaction

DAYS_KEPT = 3
LARGE_STORE_INTERVAL_S = 3600
BEFORE_RESTORE = "before-restore.zip"
WORKSPACE_PREFIX = ".workspace-"


def automatic_backups() -> list[Path]:
    """The latest first."""
    return sorted(paths.backups_folder().glob("store-*.sqlite"), reverse=True)


def keep_automatic_backup(db: Database) -> None:
    """Bring today's backup up to date: whenever a small store has changed, hourly for a large."""
    if backups := automatic_backups():
        store, taken = paths.store_file().stat(), backups[0].stat().st_mtime
        recent = time.time() - taken < LARGE_STORE_INTERVAL_S
        if store.st_mtime < taken or (recent and store.st_size > SMALL_STORE_BYTES):
            return
    take_automatic_backup(db)


def take_automatic_backup(db: Database) -> None:
    """Call this outside any transaction: the copy holds only what is committed."""
    paths.backups_folder().mkdir(mode=0o700, exist_ok=True)
    # The write lock keeps an erase from falling between the copy and its rename.
    with transaction(db):
        _remove(".store-*")  # Left by a backup that was killed.
        today = paths.backups_folder() / f"store-{date.today()}.sqlite"
        with replacing(today) as scratch:
            copy_store(paths.store_file(), scratch)
        earlier = [backup for backup in automatic_backups() if backup != today]
        for backup in earlier[DAYS_KEPT - 1 :]:
            backup.unlink()


def renew_automatic_backups(db: Database) -> None:
    """After an erase or a delete has been committed: drop the old backups and take a clean one."""
    with transaction(db):
        _remove("store-*.sqlite")
        _remove(f"*{BEFORE_RESTORE}*")
        for left_by_a_killed_restore in paths.data_folder().glob(f"{WORKSPACE_PREFIX}*"):
            shutil.rmtree(left_by_a_killed_restore)
    take_automatic_backup(db)


def copy_store(source: Path, target: Path) -> None:
    """Copy a store as of one moment, even while it is in use. A damaged one raises."""
    with closing(connect(source)) as original, closing(connect(target)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")
        original.conn.backup(copy.conn)
        check_pages(copy, source)


def _remove(pattern: str) -> None:
    for file in paths.backups_folder().glob(pattern):
        file.unlink(missing_ok=True)
