"""ChatterBot's YAML corpus: lists of statements, each a reply to the one before."""

import re
from itertools import cycle
from typing import Any

import yaml

from desktop_chat.importers.reading import (
    Reading,
    Skip,
    Source,
    UnreadableError,
    limits,
    name_by_opening,
)

APP = "ChatterBot"

_KEY = re.compile(
    r"""^[ \t{]*["']?(?:conversations|categories)["']?\s?:\s*(?:$|[\[#&-])""",
    re.MULTILINE | re.IGNORECASE,
)
_BARE_LIST = re.compile(r"(?:\s*+(?:#.*|---)\n)*+\s*+-\s+[-\[]")
_PLAIN_ITEM = re.compile(r"""^([ ]*+(?:- ++)++)(?![-"'\[|>#])(.*)$""")
_NEEDS_QUOTES = re.compile(r":(?:\s|$)|^[*@`%!{,?]")
# Both base loaders keep every scalar a string: "No", "112" and "18:30" are things people say.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def recognises(head: str) -> bool:
    return bool(_KEY.search(head) or _BARE_LIST.match(head))


def read(source: Source, reading: Reading) -> None:
    for statements in conversations(source, reading):
        chat = reading.start(APP)
        for sender, statement in zip(cycle(("user", "assistant")), statements):
            reading.add(chat, sender, statement, None)
        name_by_opening(chat)


def conversations(source: Source, reading: Reading) -> list[list[str]]:
    """Each conversation's statements. An empty one keeps its place, so that turns stay paired."""
    found = []
    for document in _load(source):
        if isinstance(document, dict):
            # Where the key was forgotten, the conversations run on under another, as lists.
            lists = {
                key.lower(): value for key, value in document.items() if isinstance(value, list)
            }
            strays = [
                entry for value in lists.values() for entry in value if isinstance(entry, list)
            ]
            document = lists.get("conversations", strays)
        for entry in document if isinstance(document, list) else ():
            if isinstance(entry, list):
                found.append(_statements(entry))
            else:
                reading.skip(Skip.DAMAGED)
    if not found:
        raise UnreadableError(
            'it has no "conversations:" list in which each conversation starts with "- - ".'
        )
    return found


def _load(source: Source) -> list[Any]:
    source.whole()  # Refuses a file that is too large to parse at once.
    text = "\n".join(_quote_typed_text(list(source.lines()))) + "\n"
    try:
        _check_nesting(text)
        return list(yaml.load_all(text, _LOADER))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        raise UnreadableError(
            f"its YAML is damaged{place}. Check the indentation and the quotation marks there."
        ) from error


def _check_nesting(text: str) -> None:
    """Aliases of lists of aliases would multiply a small file without bound."""
    depth = 0
    lists: set[str | None] = set()
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
            lists.add(event.anchor)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.MAX_YAML_DEPTH:
            raise UnreadableError(f"it is nested more than {limits.MAX_YAML_DEPTH} deep.")
        if isinstance(event, yaml.AliasEvent) and event.anchor in lists:
            raise UnreadableError(f"it repeats a list by the alias *{event.anchor}. Write it out.")


def _quote_typed_text(lines: list[str]) -> list[str]:
    """Quote one-line statements that YAML would take for syntax, such as "Rule one: be kind"."""
    lines = [re.sub(r"^[ \t]+", lambda indent: indent[0].expandtabs(2), line) for line in lines]
    block_indent = None
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        indent = len(line) - len(line.lstrip())
        if block_indent is not None and (indent > block_indent or not line.strip()):
            continue
        block = re.match(r"([ -]*)- [|>]", line)
        block_indent = len(block[1]) if block else None
        item = _PLAIN_ITEM.match(line)
        if item and _NEEDS_QUOTES.search(item[2]) and not re.fullmatch(r"\*\w+", item[2]):
            is_folded = len(following) - len(following.lstrip()) >= len(item[1])
            if not (is_folded and following.strip()):
                lines[number] = item[1] + "'" + item[2].rstrip().replace("'", "''") + "'"
    return lines


def _statements(entry: Any) -> list[str]:
    """The texts in an entry, however it came to be nested."""
    if isinstance(entry, str):
        return [entry]
    if isinstance(entry, dict):
        return [f"{key}: {' '.join(_statements(value))}" for key, value in entry.items()]
    return [statement for item in entry for statement in _statements(item)]
