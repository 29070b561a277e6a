"""Tables as spreadsheets save them: finding the delimiter, the header and the wanted columns."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from desktop_chat.importers.reading import limits
from desktop_chat.importers.reading.chats import Reading, Skip, UnreadableError
from desktop_chat.importers.reading.sources import Source
from desktop_chat.importers.reading.translations import plain, wordings

DELIMITERS = ",\t;|"
_MOST_TITLE_LINES = 30
_LONGEST_HEADER = 5000

csv.field_size_limit(limits.MAX_RECORD_CHARACTERS)


@dataclass(frozen=True)
class Header:
    line: int
    """How many lines of titles and blanks lie above it."""
    delimiter: str
    names: list[str]
    columns: dict[str, int]
    padded: bool
    """Typed with a space after each delimiter."""


@lru_cache(maxsize=256)
def find_columns(names: tuple[str, ...], kinds: tuple[str, ...]) -> dict[str, int]:
    """The position of each kind of column. Of two that fit, the better known name wins."""
    keys = [_key(name) for name in names]
    columns: dict[str, int] = {}
    for kind in kinds:
        known = (key for key in wordings("columns")[kind].split() if key in keys)
        free = (at for at in map(keys.index, known) if at not in columns.values())
        if (position := next(free, None)) is not None:
            columns[kind] = position
    return columns


def find_header(head: str, kinds: tuple[str, ...], needed: frozenset[str]) -> Header | None:
    for number, line in enumerate(head.split("\n", _MOST_TITLE_LINES)[:_MOST_TITLE_LINES]):
        for delimiter in DELIMITERS:
            names = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter))
            columns = find_columns(tuple(names), kinds)
            if needed <= columns.keys():
                return Header(number, delimiter, names, columns, f"{delimiter} " in line)
    return None


def unknown_header(head: str) -> list[str] | None:
    """The first row, if the text is evidently a table of some kind."""
    lines = [line for line in head.split("\n", 50)[:50] if not line.startswith("sep=")]
    for delimiter in DELIMITERS:
        rows = [row for row in csv.reader(lines, delimiter=delimiter) if row][:20]
        if len(rows) > 1 and len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows):
            return [name[:30] for name in rows[0][:12]]
    return None


def read_rows(source: Source, header: Header) -> Iterator[dict[str, str] | None]:
    """The wanted cells of each row that has any. None is a row with more cells than columns."""
    exhausted = False

    def lines() -> Iterator[str]:
        nonlocal exhausted
        yield from (f"{line}\n" for line in islice(source.lines(), header.line + 1, None))
        exhausted = True

    rows = csv.reader(lines(), delimiter=header.delimiter, skipinitialspace=header.padded)
    width = len(header.names)
    while not header.names[width - 1].strip():
        width -= 1
    row_start = 1
    try:
        for row in rows:
            if exhausted:  # The reader ran off the end of the file inside a cell.
                raise csv.Error
            row_start = rows.line_num + 1
            if not "".join(row).strip() or row == header.names:
                continue
            if "".join(row[width:]).strip():
                yield _overflowing(row, width, header)
            else:
                row += [""] * (width - len(row))
                yield {kind: row[at] for kind, at in header.columns.items()}
    except csv.Error as error:
        raise UnreadableError(
            f"a quotation mark in the row at line {header.line + 1 + row_start:,} is never closed. "
            "Close or remove it."
        ) from error


def sound_rows(source: Source, header: Header, reading: Reading) -> Iterator[dict[str, str]]:
    """As `read_rows`, with each row of too many cells counted as damaged."""
    for cells in read_rows(source, header):
        if cells is None:
            reading.skip(Skip.DAMAGED)
        else:
            yield cells


def _overflowing(row: list[str], width: int, header: Header) -> dict[str, str] | None:
    """A hand-typed row whose last cell, the text, has a comma but no quotation marks."""
    if header.columns.get("text") != width - 1:
        return None
    joint = header.delimiter + " " * header.padded
    row[width - 1] = joint.join(row[width - 1 :]).rstrip(joint)
    return {kind: row[at] for kind, at in header.columns.items()}


def _key(name: str) -> str:
    """ "Sender_Name", "sender name" and "Sender name (UTC) *" are one name."""
    return re.sub(r"\(.*\)|\[.*\]|[\s_*:#\"'./&-]", "", plain(name).casefold())
