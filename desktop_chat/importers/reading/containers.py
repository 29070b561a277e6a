"""Finding the files in folders and zips without touching the media."""

import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import Any

from desktop_chat.core.errors import UserError
from desktop_chat.importers.reading import limits
from desktop_chat.importers.reading.chats import UnreadableError
from desktop_chat.importers.reading.sources import Source
from desktop_chat.importers.reading.translations import file_types


class UnusableFileError(UserError):
    """A file that cannot be imported. Its text names the file and the cause."""


@contextmanager
def naming(label: str) -> Iterator[None]:
    """Put the file's name to whatever goes wrong in reading it."""
    try:
        yield
    except UnreadableError as error:
        raise UnusableFileError(f"Cannot read {label}: {error}") from error
    except (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, UnicodeDecodeError) as error:
        raise UnusableFileError(
            f"Cannot read {label}: the zip is damaged or incomplete. Download or export it again."
        ) from error
    except NotImplementedError as error:
        raise UnusableFileError(
            f"Cannot read {label}: the zip uses a rare compression. Unzip it and pick the folder."
        ) from error
    except RecursionError as error:
        raise UnusableFileError(f"Cannot read {label}: it is nested too deeply.") from error
    except OSError as error:
        raise UnusableFileError(f"Cannot read {label}: {error.strerror or error}.") from error


def is_zip(source: Source) -> bool:
    return source.first_bytes(4) in (b"PK\x03\x04", b"PK\x05\x06") and not is_office_file(source)


def is_office_file(source: Source) -> bool:
    """The newer Office and OpenDocument files are zips, known by their first member's name."""
    start = source.first_bytes(64)
    members = (b"[Content_Types]", b"_rels/", b"docProps/", b"xl/", b"word/", b"mimetype")
    is_zipped = start.startswith(b"PK") and start[30:].startswith(members)
    return is_zipped or start.startswith(b"\xd0\xcf\x11\xe0")


def files_in(folder: Path) -> list[Source]:
    """The files under a folder, at any depth, that may hold a chat."""
    found: list[Source] = []
    shared: dict[str, Any] = {}
    count = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        count += len(names)
        _check_file_count(count)
        paths = (Path(parent, name) for name in sorted(names) if _may_be_chat(name))
        found += (Source(path, str(path), shared) for path in paths if path.is_file())
    return found


@contextmanager
def members_of(source: Source, depth: int = 1) -> Iterator[list[Source]]:
    """The members of a zip, at any depth of folders, that may hold a chat."""
    if depth > limits.MAX_ZIP_DEPTH:
        raise UnreadableError(f"zips are nested more than {limits.MAX_ZIP_DEPTH} deep. Unzip it.")
    with ExitStack() as stack:
        stream = stack.enter_context(source.binary())
        if depth > 1:
            # Every step backwards in a compressed member would unpack it from its start.
            packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(packed, stream)
        archive = stack.enter_context(zipfile.ZipFile(stream))
        _check_file_count(len(archive.infolist()))
        for info in archive.infolist():
            if "\\" in info.filename:  # Some Windows tools part folders their own way.
                info.filename = info.filename.replace("\\", "/")
                archive.NameToInfo[info.filename] = info
        members = [info for info in archive.infolist() if _is_wanted(info)]
        _check_members(members)
        root = zipfile.Path(archive).root
        shared: dict[str, Any] = {}
        yield [
            Source(zipfile.Path(root, info.filename), f"{info.filename} in {source.label}", shared)
            for info in sorted(members, key=lambda info: info.filename)
        ]


def _is_wanted(info: zipfile.ZipInfo) -> bool:
    *folders, name = info.filename.split("/")
    return bool(name) and _may_be_chat(name) and not any(map(_is_clutter, folders))


def _check_members(members: list[zipfile.ZipInfo]) -> None:
    if any(info.flag_bits & 1 for info in members):
        raise UnreadableError("the zip has a password. Unzip it and pick the folder.")
    unpacked = sum(info.file_size for info in members)
    check_size(unpacked)
    packed = sum(info.compress_size for info in members)
    if unpacked > max(limits.LARGE_MEMBER_BYTES, limits.MAX_ZIP_RATIO * packed):
        raise UnreadableError(
            f"it unpacks to over {limits.MAX_ZIP_RATIO} times its size, which is past the limit."
        )


def check_size(size_bytes: int) -> None:
    if size_bytes > limits.MAX_FILE_BYTES:
        raise UnreadableError(f"it passes the limit of {limits.MAX_FILE_BYTES >> 30} GB of text.")


def _check_file_count(count: int) -> None:
    if count > limits.MAX_FILES:
        raise UnreadableError(f"it passes the limit of {limits.MAX_FILES:,} files.")


def _is_clutter(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _may_be_chat(name: str) -> bool:
    return not _is_clutter(name) and name.rpartition(".")[2].lower() not in file_types("media")
