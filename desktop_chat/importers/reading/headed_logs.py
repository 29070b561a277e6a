"""Logs in which a header line starts each record."""

import re
from collections.abc import Iterable, Iterator


def blocks(
    lines: Iterable[str], header: re.Pattern[str]
) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each header with the lines under it. Lines above the first are left out."""
    current: re.Match[str] | None = None
    body: list[str] = []
    for line in lines:
        if match := header.match(line):
            if current:
                yield current, body
            current, body = match, []
        else:
            body.append(line)
    if current:
        yield current, body


def first_line(head: str) -> str:
    return head.lstrip().partition("\n")[0]
