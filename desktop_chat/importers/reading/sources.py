"""A file on disk or in a zip, read as text a piece at a time."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any, TextIO

import chardet

from desktop_chat.importers.reading import limits
from desktop_chat.importers.reading.chats import UnreadableError

HEAD_CHARACTERS = 100_000
CHUNK_CHARACTERS = 1_000_000
_SAMPLE_BYTES = 4 * 2**20
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp874", "cp932", "cp949", "gb18030", "big5"),
    *(f"cp{page}" for page in range(1250, 1259)),
)
_PRIOR: dict[str | None, float] = {"Windows-1252": 1.75}
"""A few accents fit several code pages almost equally, and this is by far the commonest."""


@dataclass
class Source:
    path: Path | zipfile.Path
    label: str
    """How messages to the user name the file."""
    shared: dict[str, Any] = field(default_factory=dict)
    """Where the files of one zip or folder keep what they all need, such as a list of users."""

    @property
    def name(self) -> str:
        return self._readable(self.path.name)

    @property
    def folder(self) -> str:
        """Where the file lies, on the disk or from the top of its zip."""
        path = self.path
        return (path.as_posix() if isinstance(path, Path) else f"/{path.at}").rpartition("/")[0]

    @property
    def folder_name(self) -> str:
        return self._readable(self.folder.rpartition("/")[2])

    def _readable(self, name: str) -> str:
        if isinstance(self.path, zipfile.Path):
            # Many zip tools write UTF-8 names without the flag that says so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        return name

    def binary(self) -> IO[bytes]:
        return self.path.open("rb")

    def first_bytes(self, count: int) -> bytes:
        with self.binary() as stream:
            return stream.read(count)

    def whole(self) -> bytes:
        """All of a file that is small by nature."""
        data = self.first_bytes(limits.MAX_SMALL_FILE_BYTES + 1)
        if len(data) > limits.MAX_SMALL_FILE_BYTES:
            raise UnreadableError(
                f"it passes the limit of {limits.MAX_SMALL_FILE_BYTES >> 20} MB for its format."
            )
        return data

    @cached_property
    def encoding(self) -> str | None:
        """None for a file that is not text."""
        sample = self.first_bytes(_SAMPLE_BYTES)
        guesses = chardet.detect_all(
            sample, ignore_threshold=True, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS
        )
        found = max(guesses, key=lambda one: one["confidence"] * _PRIOR.get(one["encoding"], 1))
        # Only the start was seen, and it may be plain ASCII by chance.
        return "utf-8" if found["encoding"] == "ascii" else found["encoding"]

    def text(self) -> TextIO:
        """The file as text, with every kind of line end read as a newline."""
        return io.TextIOWrapper(self.binary(), self.encoding, errors="replace")

    def head(self) -> str:
        """Enough of the text to recognise a format by."""
        if not self.encoding:
            return ""
        with self.text() as stream:
            return _without_debris(stream.read(HEAD_CHARACTERS)).lstrip("\ufeff")

    def lines(self) -> Iterator[str]:
        """The lines, without their ends."""
        for piece in self.pieces("\n"):
            yield from piece.removesuffix("\n").split("\n")

    def pieces(self, end: str) -> Iterator[str]:
        """The text in large pieces, each cut where the pattern `end` matches for the last time."""
        last_end = re.compile(f"(?s:.*)(?:{end})")
        rest = ""
        with self.text() as stream:
            while chunk := stream.read(max(CHUNK_CHARACTERS, len(rest))):
                rest += _without_debris(chunk)
                if (cut := last_end.match(rest)) and cut.end():
                    yield rest[: cut.end()]
                    rest = rest[cut.end() :]
                check_record_size(len(rest))
        if rest:
            yield rest

    def beside(self, name: str, *, levels_up: int = 0) -> "Source | None":
        """Another file of the same export, if it is there."""
        path = self._folder_above(levels_up) / name
        return Source(path, name) if path.exists() else None

    def folder_names(self, *, levels_up: int) -> list[str]:
        """The folders that `beside` can look into at that level."""
        return sorted(one.name for one in self._folder_above(levels_up).iterdir() if one.is_dir())

    def _folder_above(self, levels_up: int) -> Any:
        folder: Any = self.path.parent
        for _ in range(min(levels_up, self.folder.count("/"))):  # Never out of a zip.
            folder = folder.parent
        return folder


def _without_debris(text: str) -> str:
    """Without NUL padding, and the colour codes of text saved from a terminal."""
    return re.sub("\x1b\\[[\\d;]{0,20}m", "", text.replace("\0", ""))


def check_record_size(characters: int) -> None:
    if characters > limits.MAX_RECORD_CHARACTERS:
        raise UnreadableError(
            f"one line or record passes the limit of {limits.MAX_RECORD_CHARACTERS:,} characters."
        )
