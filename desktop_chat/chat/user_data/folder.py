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

from desktop_chat.chat.user_data import archive
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.core.files import replacing, scratch_beside
from desktop_chat.learning.versions import list_versions
from desktop_chat.store.database import make_data_folder, open_store
from desktop_chat.store.files import (
    DAMAGED,
    LOCK_FILE,
    STORE,
    DamagedStoreError,
    backups,
    cleanup,
    explained,
    sole_use,
)
from desktop_chat.store.files import own_files as own
from desktop_chat.store.messages import conversations
from desktop_chat.store.personas import list_personas, update_persona


def back_up(path: Path) -> None:
    """Write everything to one zip file. The window may stay open."""
    check_not_ours(path)
    with explained(), closing(open_store()) as db:
        archive.write_backup(db, path)


def restore(path: Path) -> Path | None:
    """Replace everything with a backup. Returns where the replaced data is kept."""
    with _alone() as folder, _workspace() as unpacked:
        archive.unpack_backup(path, unpacked)
        kept = _keep_present_data()
        for replaced in own.persona_folders(folder):
            own.delete_persona_folder(replaced)
        files = [file for file in unpacked.rglob("*") if file.is_file()]
        own.move_files(sorted(files, key=lambda file: file.name == STORE), unpacked, folder)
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
    with _alone() as folder:
        return _set_aside(
            [*own.backup_files(folder), *own.all_persona_files(folder), *own.store_files(folder)]
        )


def erase_everything() -> None:
    """Delete every conversation, fact, persona, setting and automatic backup."""
    with _alone():
        cleanup.erase_data_folder()


def move_data_folder(target: Path) -> Path:
    """Move all data into `target`, or into a folder inside it if it holds other things."""
    with _alone() as folder:
        target = _destination(folder, target.resolve())
        target.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            _copy(own.own_files(folder), target)
            with replacing(paths.moved_marker()) as scratch:
                scratch.write_text(str(target), encoding="utf-8")
        except OSError as error:
            cleanup.delete_all(target)
            raise UserError(
                f"Could not copy your data to {target}, which may be full or read-only. "
                f"It is still in {folder}."
            ) from error
        cleanup.delete_all(folder)
    (folder / LOCK_FILE).unlink(missing_ok=True)
    return target


def delete_conversation(db: Database, conversation_id: int) -> None:
    """Delete a conversation from the store and from the automatic backups."""
    with cleanup.deleting(db):
        conversations.delete_conversation(db, conversation_id)


def check_not_ours(path: Path) -> None:
    """Refuse to save an export or a backup over the data itself."""
    path = path.resolve()
    names = (*own.STORE_FILES, *own.LOOSE_FILES, own.BACKUPS, own.PERSONAS, DAMAGED)
    if any(path.is_relative_to(paths.data_folder().resolve() / name) for name in names):
        raise UserError(f"{path} is where Desktop Chat keeps its own data. Choose another place.")


@contextmanager
def _alone() -> Iterator[Path]:
    with explained(), sole_use(make_data_folder()):
        cleanup.clear_leftovers()
        yield paths.data_folder()


@contextmanager
def _workspace() -> Iterator[Path]:
    """An owner-only scratch folder, beside the data so that a rename can move its files in."""
    with scratch_beside(paths.data_folder() / own.WORKSPACE) as workspace:
        workspace.mkdir(mode=0o700)
        yield workspace


def _copy_latest_sound_backup(target: Path) -> None:
    for backup in backups.automatic_backups():
        shutil.copy(backup, target)
        try:
            archive.check_unpacked_store(target, backup)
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
    for orphan in set(own.persona_folders(paths.data_folder())) - known:
        own.delete_persona_folder(orphan)


def _keep_present_data() -> Path | None:
    folder = paths.data_folder()
    if not paths.store_file().exists() and not own.all_persona_files(folder):
        return None
    kept = paths.backups_folder() / own.BEFORE_RESTORE
    try:
        with explained(), closing(open_store()) as db:
            paths.backups_folder().mkdir(mode=0o700, exist_ok=True)
            archive.write_backup(db, kept)
    except DamagedStoreError:
        aside = _set_aside(own.store_files(folder))
        _copy(own.all_persona_files(folder), aside)
        return aside
    return kept


def _set_aside(files: list[Path]) -> Path:
    folder = paths.data_folder()
    (folder / DAMAGED).mkdir(mode=0o700, exist_ok=True)
    aside = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d}-", dir=folder / DAMAGED))
    own.move_files(files, folder, aside)
    return aside


def _copy(files: list[Path], target: Path) -> None:
    for file in files:
        shutil.copy2(file, own.place_for(file, paths.data_folder(), target))


def _destination(folder: Path, target: Path) -> Path:
    if target == paths.home_folder().resolve() and not own.own_files(target):
        return target
    if target.is_relative_to(folder.resolve()):
        raise UserError(f"{target} is already in the data folder. Choose another folder.")
    for place in (target, target / paths.APP_NAME):
        if not any(place.glob("*")):
            return place
    raise UserError(f"{place} is not empty. Choose an empty folder.")
