"""Writing files so that a crash leaves neither half of one nor a stray copy."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from desktop_chat.core import paths

NOTES = ".scratch-*.note"
"""In the data folder. Each names a scratch file, whose writer holds the lock beside the note."""


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield an owner-only scratch file that takes the target's place if the block succeeds."""
    with scratch_beside(target) as scratch:
        scratch.touch(mode=0o600, exist_ok=False)
        yield scratch
        scratch.chmod(0o600)
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)


@contextmanager
def replacing_unseen(target: Path) -> Iterator[IO[bytes]]:
    """Like `replacing`, but on Linux the file has no name until it is whole."""
    try:
        handle = os.open(target.parent, os.O_TMPFILE | os.O_RDWR, 0o600)
    except (AttributeError, OSError):  # Another system, or a disk such as FAT.
        handle = None
    if handle is None:
        with replacing(target) as scratch, scratch.open("wb") as file:
            yield file
        return
    with os.fdopen(handle, "wb") as file, scratch_beside(target) as scratch:
        yield file
        file.flush()
        os.fsync(handle)
        # Only with a folder's descriptor does Python follow the link; the path ignores which.
        os.link(f"/proc/self/fd/{handle}", scratch, src_dir_fd=handle)
        scratch.replace(target)


@contextmanager
def scratch_beside(target: Path) -> Iterator[Path]:
    """A free name for a file or a folder, removed after the block or else by `sweep_scratch`."""
    from filelock import FileLock  # It is slow to import.

    token = secrets.token_hex(6)
    scratch = target.absolute().with_name(f".{target.name[:50]}.{token}.tmp")
    note = paths.data_folder() / NOTES.replace("*", token)
    with ExitStack() as stack:
        # Data must still be rescued from a folder that is full or read-only.
        with suppress(OSError):
            if note.parent.is_dir():
                stack.callback(_drop, note)
                stack.enter_context(FileLock(note.with_suffix(".lock"), mode=0o600))
                note.touch(mode=0o600)
                note.write_bytes(os.fsencode(scratch))
        stack.callback(_remove, scratch)
        yield scratch


def sweep_scratch() -> None:
    """Remove the scratch files of jobs that were killed, wherever they were writing."""
    for note in paths.data_folder().glob(NOTES):
        from filelock import FileLock

        # A job that is still running holds its lock, and the timeout is an OSError.
        with suppress(OSError):
            with FileLock(note.with_suffix(".lock"), timeout=0, mode=0o600):
                scratch = Path(os.fsdecode(note.read_bytes()))
                if scratch.name.endswith(f".{note.stem.rpartition('-')[2]}.tmp"):
                    _remove(scratch)
            _drop(note)


def _drop(note: Path) -> None:
    for file in (note, note.with_suffix(".lock")):
        with suppress(OSError):
            file.unlink()


def _remove(scratch: Path) -> None:
    if scratch.is_dir():
        shutil.rmtree(scratch)
    elif scratch.exists():
        scratch.unlink()
