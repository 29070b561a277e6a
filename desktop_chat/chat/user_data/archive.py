"""The backup file: a zip of the store, the settings and the learned personas' folders."""

import re
import shutil
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.core.files import replacing_unseen
from desktop_chat.store.database import open_store
from desktop_chat.store.files import (
    SETTINGS,
    STORE,
    DamagedStoreError,
    all_persona_files,
    check_pages,
    cleanup,
    is_as_we_write_it,
)

# No part may start with a dot, which keeps out both `..` and unfinished files.
_MEMBER = re.compile(r"store\.sqlite|settings\.json|personas/\d+(/\w[\w.-]*)+", re.ASCII)


def write_backup(db: Database, path: Path) -> None:
    """Pack the data folder. The store is copied in memory, so that a kill leaves no copy of it."""
    folder = paths.data_folder()
    check_pages(db, paths.store_file())
    with (
        replacing_unseen(path) as file,
        zipfile.ZipFile(
            file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive,
    ):
        archive.writestr(STORE, db.conn.serialize())
        for part in (folder / SETTINGS, *sorted(all_persona_files(folder))):
            name = part.relative_to(folder).as_posix()
            if part.is_file() and _MEMBER.fullmatch(name):
                archive.write(part, name)


def unpack_backup(path: Path, folder: Path) -> None:
    """Unpack into an empty folder and upgrade the store there. Anything amiss raises UserError."""
    try:
        with zipfile.ZipFile(path) as archive:
            _extract(archive, path, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise _not_a_backup(path, "it is damaged, or not a zip file") from error
    check_unpacked_store(folder / STORE, path)


def check_unpacked_store(store: Path, origin: Path) -> None:
    if not store.stat().st_size:
        raise _not_a_backup(origin, "its store is empty")
    try:
        with closing(open_store(store)) as db:
            check_pages(db, store)
            if familiar := is_as_we_write_it(db):
                cleanup.finish_in_copy(db)
    except DamagedStoreError as error:
        raise _not_a_backup(origin, "its store is damaged") from error
    except UserError as error:
        raise UserError(str(error).replace(str(store), str(origin))) from error
    if not familiar:
        raise _not_a_backup(origin, "its store was changed by another program")


def _extract(archive: zipfile.ZipFile, path: Path, folder: Path) -> None:
    members = [member for member in archive.infolist() if not member.is_dir()]
    if STORE not in archive.namelist():
        raise _not_a_backup(path, f"it holds no {STORE}")
    for member in members:
        if not _MEMBER.fullmatch(member.filename):
            raise _not_a_backup(path, f"it holds {member.filename!r}")
    needed = sum(member.file_size for member in members)
    if needed > shutil.disk_usage(folder).free:
        raise UserError(
            f"Restoring {path} needs {needed / 1e6:,.0f} MB, and the disk is too full for that. "
            "Free some space, then try again. Nothing was changed."
        )
    for member in members:
        Path(archive.extract(member, folder)).chmod(0o600)


def _not_a_backup(path: Path, reason: str) -> UserError:
    return UserError(f"{path} is not a usable Desktop Chat backup: {reason}. Nothing was changed.")
