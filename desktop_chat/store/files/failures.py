"""Telling a failing disk or store from a bug, and saying what to do about it."""

import errno
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from desktop_chat.core import paths
from desktop_chat.core.errors import UserError

# safetensors and tokenizers raise errors of their own, with the system's code only in the text.
_RUST_OS_ERROR = re.compile(r"\(os error (\d+)\)")


class DamagedStoreError(UserError):
    """The store cannot be read. The window offers to restore an automatic backup."""

    def __init__(self, path: Path, state: str = "is damaged, and has been left as it is") -> None:
        super().__init__(
            f"{path} {state}. To go back to the latest automatic backup, "
            "choose Restore in the window or run `desktop-chat restore --automatic`."
        )


def explain(error: BaseException) -> str | None:
    """What happened and what to do next, or None if the error is a bug."""
    failure = _as_user_error(error)
    return str(failure) if failure else None


@contextmanager
def explained(store: Path | None = None) -> Iterator[None]:
    """Raise the block's disk and store failures as UserError."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        if failure := _as_user_error(error, store):
            raise failure from error
        raise


def _as_user_error(error: BaseException, store: Path | None = None) -> UserError | None:
    if isinstance(error, UserError):
        return error
    if isinstance(error, sqlite3.Error):
        return _store_failure(error, store or paths.store_file())
    if isinstance(error, OSError) and error.errno:
        return _file_failure(error)
    if found := _RUST_OS_ERROR.search(str(error)):
        code = int(found[1])
        # Windows reads the fourth argument as its own code, and other systems ignore it.
        return _file_failure(OSError(code, os.strerror(code), str(paths.data_folder()), code))
    return None


def _store_failure(error: sqlite3.Error, store: Path) -> UserError | None:
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    match primary_code:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return DamagedStoreError(store)
        case sqlite3.SQLITE_FULL:
            return _full(store)
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return _forbidden(store)
        case sqlite3.SQLITE_IOERR:
            return UserError(
                f"The disk that holds {store} could not be read or written. "
                "Check that it is connected and not full, then try again."
            )
        case sqlite3.SQLITE_BUSY:
            return UserError(f"Another program is using {store}. Let it finish, then try again.")
    return None


def _file_failure(error: OSError) -> UserError:
    path = Path(error.filename) if isinstance(error.filename, str) else None
    if path and path.name.startswith(".") and path.suffix == ".tmp":
        path = path.parent  # The user never chose the name of a scratch file.
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return _full(path)
    if path and error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return _forbidden(path)
    return UserError(f"Could not use {path or 'a file'}: {error.strerror}.")


def _full(path: Path | None) -> UserError:
    disk = f"The disk that holds {path}" if path else "The disk"
    return UserError(
        f"{disk} is full. What was saved before is safe. Free some space, then try again."
    )


def _forbidden(path: Path) -> UserError:
    return UserError(
        f"{path} or its folder is read-only or not yours to open. "
        "Change its permissions or choose another folder, then try again."
    )
