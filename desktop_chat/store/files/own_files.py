"""Which files in a data folder the app made. The user may keep others there, at any depth."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

STORE = "store.sqlite"
SETTINGS = "settings.json"
PERSONAS = "personas"
BACKUPS = "backups"
DAMAGED = "damaged"
BEFORE_RESTORE = "before-restore.zip"
WORKSPACE = "workspace"

_DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"
AUTOMATIC_BACKUP = f"store-{_DAY}.sqlite"
STORE_FILES = (STORE, f"{STORE}-journal")
LOOSE_FILES = ("window.json", "endpoint.json", SETTINGS, "failures.log")
# What training and importing write into a persona's folder. A new kind of file belongs here.
_PERSONA_FILES = (
    *("*.safetensors", "*.json", "*.onnx", "*.npy", "*.npz", "picture.*"),
    *(".lock", ".*.tmp", ".tmp*", "with-chats", "drop-previous", "own-voice"),
)


def own_files(folder: Path) -> list[Path]:
    """The store comes last, so that a deletion cut short never looks like a lost store."""
    loose = [pattern for name in LOOSE_FILES for pattern in (name, f".{name}.*.tmp")]
    aside = [file for kept in folder.glob(f"{DAMAGED}/{_DAY}-*") for file in own_files(kept)]
    return [
        *_files(folder, loose),
        *backup_files(folder),
        *_files(folder, [f".{WORKSPACE}.*.tmp/**/*"]),
        *aside,
        *all_persona_files(folder),
        *store_files(folder),
    ]


def store_files(folder: Path) -> list[Path]:
    return _files(folder, STORE_FILES)


def backup_files(folder: Path) -> list[Path]:
    names = (AUTOMATIC_BACKUP, BEFORE_RESTORE)
    copies = _files(folder / BACKUPS, [one for name in names for one in (name, f".{name}.*.tmp")])
    return copies + _files(folder, [f".{WORKSPACE}-*.tmp/**/*"])  # Left by release 0.1.0.


def persona_folders(folder: Path) -> list[Path]:
    return [one for one in folder.glob(f"{PERSONAS}/*") if one.name.isdecimal()]


def all_persona_files(folder: Path) -> list[Path]:
    return [file for one in persona_folders(folder) for file in persona_files(one)]


def persona_files(persona_folder: Path) -> list[Path]:
    return _files(persona_folder, [f"**/{pattern}" for pattern in _PERSONA_FILES])


def delete_files(files: Iterable[Path], folder: Path) -> None:
    """With each folder below `folder` that this leaves empty."""
    for file in files:
        file.unlink(missing_ok=True)
        _prune(file.parent, folder)


def move_files(files: Iterable[Path], folder: Path, target: Path) -> None:
    """From below `folder` to the same places below `target`, on the same disk."""
    for file in files:
        file.replace(place_for(file, folder, target))
        _prune(file.parent, folder)


def place_for(file: Path, folder: Path, target: Path) -> Path:
    """The file's place below `target`, whose folders are made for the owner alone."""
    for parent in reversed(file.relative_to(folder).parents):
        (target / parent).mkdir(mode=0o700, exist_ok=True)
    return target / file.relative_to(folder)


def delete_persona_folder(persona_folder: Path) -> None:
    delete_files(persona_files(persona_folder), persona_folder)
    for inner in sorted(persona_folder.glob("**/"), reverse=True):
        _prune(inner, persona_folder.parent)


def _prune(emptied: Path, folder: Path) -> None:
    with suppress(OSError):  # It still holds something.
        while emptied != folder:
            emptied.rmdir()
            emptied = emptied.parent


def _files(folder: Path, patterns: Iterable[str]) -> list[Path]:
    found = (file for pattern in patterns for file in folder.glob(pattern) if file.is_file())
    return list(dict.fromkeys(found))
