"""JSON read one record at a time, since a whole export would not fit in memory as objects."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from desktop_chat.importers.reading.chats import UnreadableError
from desktop_chat.importers.reading.sources import CHUNK_CHARACTERS, Source, check_record_size

Record = dict[str, Any]

_RECORD_LISTS = ("messages", "conversations", "chat_messages")
_CHAT_LISTS = ("chats", "left_chats", "list")
_DECODER = json.JSONDecoder(strict=False)
_TOKEN = re.compile(r"[^\s\ufeff]")
_OPENING = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\]])')
_WHOLE_LINE = re.compile(r'^[ \t]*\{\s?".*\},?[ \t]*$', re.MULTILINE)


def is_json(head: str) -> bool:
    return bool(_OPENING.match(head)) or _is_json_lines(head)


def records(source: Source) -> Iterator[tuple[Record, Any]]:
    """Each record of the file, after the object that holds it. A damaged line gives None.

    Records are the items of a top-level array or of one under a key such as `messages`. The
    holder has the array's sibling keys, and gains those that follow it as reading goes on.
    """
    if _is_json_lines(source.head()):
        yield from _line_records(source)
        return
    with source.text() as stream:
        cursor = _Cursor(stream)
        while token := cursor.peek():
            if token == "[":
                holder: Record = {}
                yield from ((holder, cursor.value()) for _ in cursor.items("[]"))
            else:
                yield from _nested_records(cursor)


def _is_json_lines(head: str) -> bool:
    """Most lines are whole objects, even if the first is damaged."""
    lines = [line for line in head.split("\n", 20)[:20] if line.strip()]
    whole = sum(bool(_WHOLE_LINE.match(line)) for line in lines)
    if len(lines) < 2 or whole * 2 < len(lines):
        return False
    first = lines[0].strip()
    opens_document = first.startswith("[") or first.endswith(("[", "{", ","))
    return not opens_document or (first.endswith("},") and "[" not in first)


def _line_records(source: Source) -> Iterator[tuple[Record, Any]]:
    loose: Record = {}
    for line in source.lines():
        if line := line.strip("\ufeff \t,"):
            try:
                value = _DECODER.decode(line)
            except (ValueError, RecursionError):
                value = None
            if (listed := record_list(value)) is not None:
                yield from ((value, record) for record in listed)
            else:
                yield loose, value


def record_list(value: Any) -> list[Any] | None:
    """The records of an object that is a whole conversation."""
    lists = (value.get(key) for key in _RECORD_LISTS) if isinstance(value, dict) else ()
    return next((listed for listed in lists if isinstance(listed, list)), None)


def _nested_records(cursor: "_Cursor") -> Iterator[tuple[Record, Any]]:
    if cursor.peek() == "[":
        for _ in cursor.items("[]"):
            yield from _nested_records(cursor)
        return
    if cursor.peek() != "{":
        cursor.value()
        return
    holder: Record = {}
    for _ in cursor.items("{}"):
        key = str(cursor.value())
        cursor.take(":")
        if key in _RECORD_LISTS and cursor.peek() == "[":
            yield from ((holder, cursor.value()) for _ in cursor.items("[]"))
        elif key in _CHAT_LISTS:
            yield from _nested_records(cursor)
        else:
            holder[key] = cursor.value()


class _Cursor:
    """Steps through the outer brackets itself, and leaves each value to the fast decoder."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._text = ""
        self._at = 0
        self._lines_passed = 0

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while not (token := _TOKEN.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_more():
                return ""
        self._at = token.start()
        return token[0]

    def take(self, expected: str) -> None:
        if self.peek() != expected:
            raise self._damaged(self._at)
        self._at += 1

    def items(self, brackets: str) -> Iterator[None]:
        """Stop before each item, which the caller must then read."""
        self.take(brackets[0])
        while self.peek() != brackets[1]:
            yield
            if self.peek() != brackets[1]:
                self.take(",")
        self._at += 1

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(self._text) - 16 or error.msg.startswith("Unterminated")
                if not (is_cut and self._read_more()):
                    raise self._damaged(error.pos) from error
            except ValueError as error:  # A number with thousands of digits.
                raise self._damaged(self._at) from error
            else:
                # A number near the end of the buffer may go on in the next chunk.
                if end < len(self._text) - 2 or not self._read_more():
                    self._at = end
                    return value

    def _read_more(self) -> bool:
        unread = len(self._text) - self._at
        check_record_size(unread)
        if chunk := self._stream.read(max(CHUNK_CHARACTERS, unread)):
            self._lines_passed += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + chunk, 0
        return bool(chunk)

    def _damaged(self, position: int) -> UnreadableError:
        line = self._lines_passed + self._text.count("\n", 0, position) + 1
        return UnreadableError(
            f"its JSON is damaged or cut short at line {line:,}. Export or download it again."
        )
