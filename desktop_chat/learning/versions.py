"""A learned persona's folders: the version in use, the one before, and unfinished training."""

import shutil
from collections.abc import Collection
from pathlib import Path

from desktop_chat.core import paths

START_VOICE = "everyday"
"""The shipped persona vector that a learned persona speaks with until it is trained."""
OWN_VOICE = "own"
"""The name of the person's vector in each version."""


def version_folder(persona_id: int, version: int) -> Path:
    return paths.persona_folder(persona_id) / str(version)


def list_versions(persona_id: int) -> list[int]:
    folders = paths.persona_folder(persona_id).glob("*")
    return sorted(int(folder.name) for folder in folders if folder.name.isdecimal())


def unfinished_folder(persona_id: int) -> Path:
    """Where training keeps what it needs to resume. It exists only while there is work left."""
    return paths.persona_folder(persona_id) / "unfinished"


def make_folder(folder: Path) -> Path:
    """Make a folder of a persona's, and those above it, for the owner alone."""
    if not folder.parent.is_dir():
        make_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def add_version(persona_id: int, written: Path) -> int:
    """Give a fully written folder the next number. One rename, so no version is ever partial."""
    version = max(list_versions(persona_id), default=0) + 1
    written.rename(version_folder(persona_id, version))
    return version


def keep_only(persona_id: int, kept: Collection[int | None]) -> None:
    """Delete the other versions, and the unfinished training."""
    unfinished = make_folder(unfinished_folder(persona_id))
    for version in set(list_versions(persona_id)).difference(kept):
        version_folder(persona_id, version).rename(unfinished / f"old-{version}")
    shutil.rmtree(unfinished)
