"""Claude's conversations.json, or one conversation as a browser extension saves it."""

from typing import Any

from desktop_chat.core.private_details import mask
from desktop_chat.importers.reading import (
    JsonReader,
    Reading,
    Record,
    Said,
    Source,
    from_iso,
    text_at,
)


class Claude(JsonReader):
    app = "Claude"

    def __init__(self, source: Source, reading: Reading, holder: Record) -> None:
        super().__init__(source, reading, holder)
        self._records: list[Any] = []

    @staticmethod
    def claims(record: Record) -> bool:
        is_turn = _sender(record) in ("human", "assistant") and "created_at" in record
        return is_turn and ("uuid" in record or isinstance(record.get("content"), list))

    def add(self, record: Any) -> None:
        """Which branch was kept is known only at the conversation's end."""
        self._records.append(record)

    def message(self, record: Record) -> Said:
        if blocks := record.get("content"):
            written = (text_at(block, "text") for block in blocks if block["type"] == "text")
            text = "\n".join(filter(None, map(str.strip, written)))
        else:
            text = text_at(record, "text")
        return _sender(record), text, from_iso(record["created_at"])

    def finish(self) -> None:
        self.chat.name = mask(text_at(self.holder, "name"))
        self.chat.identity = text_at(self.holder, "uuid") or str(id(self.chat))
        branch = self._current_branch()
        self.chat.in_order = bool(branch)
        for record in branch or self._records:
            super().add(record)

    def _current_branch(self) -> list[Record]:
        if not any(text_at(record, "parent_message_uuid") for record in self._records):
            return []
        by_id = {text_at(record, "uuid"): record for record in self._records}
        key, branch = text_at(self.holder, "current_leaf_message_uuid"), []
        while key and key in by_id:
            branch.append(by_id.pop(key))  # Popped, so that a loop of parents ends.
            key = text_at(branch[-1], "parent_message_uuid")
        return branch[::-1]


def _sender(record: Record) -> str:
    return text_at(record, "sender").strip().lower()
