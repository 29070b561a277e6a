"""Backing up, restoring, moving and erasing everything that the user has.

Close this process's connections to the store before a restore, a move or an erase, and open it
again afterwards. They refuse to run while another process uses the data.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from sqlite_utils import Database

from desktop_chat.chat.user_data import archive as backup_files
from desktop_chat.chat.user_data.archive import PERSONAS, SETTINGS, STORE
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.core.files import replacing
from desktop_chat.learning.versions import list_versions
from desktop_chat.store import backups, conversations
from desktop_chat.store.database import make_data_folder, open_store
from desktop_chat.store.failures import DamagedStoreError, explained
from desktop_chat.store.in_use import LOCK_FILE, sole_use
from desktop_chat.store.personas import list_personas, update_persona
from desktop_chat.store.search import purge_word_index

DAMAGED = "damaged"
_STORE_FILES = (STORE, f"{STORE}-journal")
# The data folder may be one that the user keeps other things in, so only these are ever touched.
_OUR_ENTRIES = (
    "backups",
    *_STORE_FILES,
    PERSONAS,
    DAMAGED,
    SETTINGS,
    "window.json",
    "failures.log",
    ".*.json.*.tmp",
    f"{backups.WORKSPACE_PREFIX}*",
)


def back_up(path: Path) -> None:
    """Write everything to one zip file. The window may stay open."""
    check_not_ours(path)
    # Work beside the target, so that data can be rescued from a full or read-only disk.
    with explained(), closing(open_store()), _workspace(path.parent) as workspace:
        backup_files.write_backup(path, workspace)


def restore(path: Path) -> Path | None:
    """Replace everything with a backup. Returns where the replaced data is kept."""
    with _alone() as folder, _workspace() as unpacked:
        backup_files.unpack_backup(path, unpacked)
        kept = _keep_present_data()
        if (folder / PERSONAS).exists():
            (folder / PERSONAS).rename(unpacked / "replaced")
        for name in (PERSONAS, SETTINGS, STORE):
            if (unpacked / name).exists():
                (unpacked / name).replace(folder / name)
    return kept


def restore_automatic_backup() -> Path | None:
    """Go back to the latest sound automatic backup. Returns where the replaced store is kept."""
    with _alone() as folder, _workspace() as workspace:
        _copy_latest_sound_backup(workspace / STORE)
        kept = _keep_present_data()
        (workspace / STORE).replace(folder / STORE)
        with closing(open_store()) as db:
            _match_weights_to_store(db)
    return kept


def start_afresh() -> Path:
    """Set a damaged store aside, with its backups and weights. Returns where they now are."""
    with _alone():
        return _set_aside(*_STORE_FILES, PERSONAS, "backups")


def erase_everything() -> None:
    """Delete every conversation, fact, persona, setting and automatic backup."""
    with _alone() as folder:
        _delete(_our_entries(folder))


def move_data_folder(target: Path) -> Path:
    """Move all data into `target`, or into a folder inside it if it holds other things."""
    with _alone() as folder:
        target = _destination(folder, target.resolve())
        entries = _our_entries(folder)
        target.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            for entry in entries:
                copy = shutil.copytree if entry.is_dir() else shutil.copy2
                copy(entry, target / entry.name)
            with replacing(paths.moved_marker()) as scratch:
                scratch.write_text(str(target), encoding="utf-8")
        except OSError as error:
            _delete(_our_entries(target))
            raise UserError(
                f"Could not copy your data to {target}, which may be full or read-only. "
                f"It is still in {folder}."
            ) from error
        _delete(entries)
    (folder / LOCK_FILE).unlink(missing_ok=True)
    return target


def delete_conversation(db: Database, conversation_id: int) -> None:
    """Delete a conversation from the store and from the automatic backups."""
    conversations.delete_conversation(db, conversation_id)
    purge_word_index(db)
    backups.renew_automatic_backups(db)


def check_not_ours(path: Path) -> None:
    """Refuse to save an export or a backup over the data itself."""
    path = path.resolve()
    if any(path.is_relative_to(entry) for entry in _our_entries(paths.data_folder().resolve())):
        raise UserError(f"{path} is where Desktop Chat keeps its own data. Choose another place.")


@contextmanager
def _alone() -> Iterator[Path]:
    with explained(), sole_use(make_data_folder()):
        yield paths.data_folder()


@contextmanager
def _workspace(parent: Path | None = None) -> Iterator[Path]:
    """An owner-only scratch folder, by default beside the data so that a rename can move it in."""
    parent = parent or paths.data_folder()
    with tempfile.TemporaryDirectory(".tmp", backups.WORKSPACE_PREFIX, parent) as name:
        yield Path(name)


def _copy_latest_sound_backup(target: Path) -> None:
    for backup in backups.automatic_backups():
        shutil.copy(backup, target)
        try:
            backup_files.check_unpacked_store(target, backup)
        except UserError:
            continue
        return
    raise UserError(
        f"{paths.backups_folder()} holds no usable automatic backup. "
        "Restore a backup of your own, or start afresh. Nothing was changed."
    )


def _match_weights_to_store(db: Database) -> None:
    """An automatic backup holds no weights, and training may have moved on since it was taken."""
    personas = list_personas(db)
    for persona in personas:
        kept = list_versions(persona.id)
        if persona.version and kept and persona.version not in kept:
            update_persona(db, replace(persona, version=kept[-1]))
    # The next persona would get the id of one made since the backup, and with it its weights.
    known = {paths.persona_folder(persona.id) for persona in personas}
    _delete([folder for folder in paths.data_folder().glob(f"{PERSONAS}/*") if folder not in known])


def _keep_present_data() -> Path | None:
    if not paths.store_file().exists() and not (paths.data_folder() / PERSONAS).exists():
        return None
    kept = paths.backups_folder() / backups.BEFORE_RESTORE
    try:
        with explained(), closing(open_store()), _workspace() as workspace:
            paths.backups_folder().mkdir(mode=0o700, exist_ok=True)
            backup_files.write_backup(kept, workspace)
    except DamagedStoreError:
        aside = _set_aside(*_STORE_FILES)
        if (weights := paths.data_folder() / PERSONAS).exists():
            shutil.copytree(weights, aside / PERSONAS)
        return aside
    return kept


def _set_aside(*names: str) -> Path:
    folder = paths.data_folder()
    (folder / DAMAGED).mkdir(mode=0o700, exist_ok=True)
    aside = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d}-", dir=folder / DAMAGED))
    for name in names:
        if (folder / name).exists():
            (folder / name).rename(aside / name)
    return aside


def _destination(folder: Path, target: Path) -> Path:
    if target == paths.home_folder().resolve() and not _our_entries(target):
        return target
    if target.is_relative_to(folder.resolve()):
        raise UserError(f"{target} is already in the data folder. Choose another folder.")
    for place in (target, target / paths.APP_NAME):
        if not any(place.glob("*")):
            return place
    raise UserError(f"{place} is not empty. Choose an empty folder.")


def _our_entries(folder: Path) -> list[Path]:
    return [entry for pattern in _OUR_ENTRIES for entry in folder.glob(pattern)]


def _delete(entries: list[Path]) -> None:
    for entry in entries:
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink()
