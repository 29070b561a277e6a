"""Opening the store."""

from contextlib import ExitStack
from pathlib import Path

from sqlite_utils import Database

from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.store.files import (
    DamagedStoreError,
    backups,
    checks,
    cleanup,
    connect,
    explained,
    mark_in_use,
    transaction,
)
from desktop_chat.store.migrations import migrations

__all__ = ["make_data_folder", "open_store", "transaction"]


def open_store(path: Path | None = None) -> Database:
    """Open the store, making or upgrading it. Only the calling thread may use the connection.

    A store that is damaged or too new raises UserError, and is not written to.
    """
    path = path or paths.store_file()
    is_the_users = path == paths.store_file()
    with explained(path), ExitStack() as on_failure:
        if is_the_users:
            mark_in_use(make_data_folder())
            cleanup.clear_leftovers()
            # A new, blank store would soon push the good backups out.
            if backups.automatic_backups() and not (path.exists() and path.stat().st_size):
                raise DamagedStoreError(path, "is missing or empty")
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        db = connect(path)
        on_failure.callback(db.close)
        checks.check_version(db, path)
        if not checks.is_large(path):
            checks.check_pages(db, path)
        if migrations.pending(db):
            if is_the_users and migrations.applied(db):
                backups.take_automatic_backup(db)
            with transaction(db):
                migrations.apply(db)
                db.execute(f"PRAGMA user_version = {checks.SCHEMA_VERSION}")
        if is_the_users:
            cleanup.finish(db)
        on_failure.pop_all()
    return db


def make_data_folder() -> Path:
    folder = paths.data_folder()
    if folder != paths.home_folder() and not folder.is_dir():
        raise UserError(
            f"Your data was moved to {folder}, which cannot be found. Connect its drive and try "
            f"again. To start with no data instead, delete {paths.moved_marker()}."
        )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
