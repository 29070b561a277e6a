"""What every corpus reader yields, and the file handling that they share."""

import csv
import io
import lzma
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass

from training.data import data_path


@dataclass(frozen=True)
class Chat:
    """Two sides in strict alternation."""

    turns: tuple[str, ...]
    voices: tuple[str, str]
    facts: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    steering: tuple[list[float], ...] = ()
    """For each turn, once `training.replies.steering` has added it."""


def letters(text: str) -> str:
    """What two spellings of one line have in common."""
    return re.sub(r"[\W_]+", "", text.lower())


def read_text(name: str) -> str:
    return lzma.decompress(data_path("dialogue", name).read_bytes()).decode()


def read_tables(name: str) -> Iterator[tuple[str, Iterator[dict[str, str]]]]:
    """The name and rows of each CSV file in an archive."""
    with tarfile.open(data_path("dialogue", name)) as archive:
        for member in archive:
            file = archive.extractfile(member)
            if file and member.name.endswith(".csv"):
                yield member.name, csv.DictReader(io.StringIO(file.read().decode(), newline=""))
