"""Prompts and their replies, for teaching: from a table or ChatterBot YAML."""

from itertools import pairwise
from pathlib import Path

from desktop_chat.importers.detect import evident_fault
from desktop_chat.importers.formats import chatterbot
from desktop_chat.importers.reading import (
    Reading,
    Source,
    UnreadableError,
    composed,
    find_header,
    naming,
    read_rows,
    unknown_header,
)

_COLUMNS = ("prompt", "reply")


def read_reply_pairs(path: Path | str, *, notes: list[str] | None = None) -> list[tuple[str, str]]:
    """Each (prompt, reply) in file order. `notes` gains a sentence if any row is left out."""
    with naming(str(path)):
        pairs = [
            (composed(prompt).strip(), composed(reply).strip())
            for prompt, reply in _pairs(Source(Path(path), str(path)))
        ]
        whole = [pair for pair in pairs if all(pair)]
        if not whole:
            raise UnreadableError("it has no prompt with a reply.")
    if notes is not None and len(whole) < len(pairs):
        notes.append(
            f"Left out {len(pairs) - len(whole):,} of the entries in {path}, "
            "which lack a prompt or a reply."
        )
    return whole


def _pairs(source: Source) -> list[tuple[str, str]]:
    head = source.head()
    if header := find_header(head, _COLUMNS, frozenset(_COLUMNS)):
        pairs: list[tuple[str, str]] = []
        for cells in read_rows(source, header):
            if cells is None:
                # Nothing shows whether the stray comma is the prompt's or the reply's.
                raise UnreadableError(
                    f"row {len(pairs) + 1:,} under the header has more cells than the header. "
                    f'Put "quotation marks" around any text that contains {header.delimiter!r}.'
                )
            pairs.append((cells["prompt"], cells["reply"]))
        return pairs
    if chatterbot.recognises(head):
        reading = Reading()
        conversations = chatterbot.conversations(source, reading)
        pairs = [pair for statements in conversations for pair in pairwise(statements)]
        return pairs + [("", "")] * reading.skipped.total()
    if advice := evident_fault(source):
        raise UnreadableError(advice)
    if names := unknown_header(head):
        raise UnreadableError(
            f"its first row is {', '.join(names)}. It must name the columns prompt and reply."
        )
    raise UnreadableError(
        "it is neither a table with prompt and reply columns nor ChatterBot YAML."
    )
