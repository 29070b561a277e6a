"""ChatGPT's conversations.json, where each conversation is a tree of edits and retries."""

import re
from typing import Any

from desktop_chat.core.private_details import mask
from desktop_chat.importers.reading import (
    RECORD_ERRORS,
    JsonReader,
    Record,
    Said,
    Skip,
    from_epoch,
    text_at,
)

# Citations and widgets lie between private-use characters, or in older chats between 【 and 】.
_ENTITY = re.compile('\ue200\\w*entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')
_MARKER = re.compile(" ?(?:\ue200[^\ue200\ue201]*\ue201|【[^【】]*†[^【】]*】)|[\ue203-\ue206]")


class ChatGpt(JsonReader):
    app = "ChatGPT"

    @staticmethod
    def claims(record: Record) -> bool:
        return isinstance(record.get("mapping"), dict)

    def add(self, record: Any) -> None:
        """Here a record is a whole conversation."""
        try:
            branch = _current_branch(record["mapping"], record.get("current_node"))
        except RECORD_ERRORS:
            self.reading.skip(Skip.DAMAGED)
            return
        identity = text_at(record, "conversation_id") or text_at(record, "id")
        self.chat = self.reading.start(self.app, mask(text_at(record, "title")), identity)
        self.chat.identity = identity or str(id(self.chat))
        self.chat.in_order = True
        for message in branch:
            super().add(message)

    def message(self, record: Record) -> Said:
        role, content = record["author"]["role"], record["content"]
        if (
            role not in ("user", "assistant")
            or content["content_type"] not in ("text", "multimodal_text")
            or record.get("recipient") not in (None, "all")
            or (record.get("metadata") or {}).get("is_visually_hidden_from_conversation")
        ):
            return Skip.BOT
        text = "\n".join(filter(None, map(_words, content.get("parts") or ())))
        if role == "assistant":
            text = _MARKER.sub("", _ENTITY.sub(r"\1", text))
        seconds = record.get("create_time")
        return role, text, from_epoch(seconds) if seconds else None

    def finish(self) -> None:
        """Each conversation was named as it was added."""


def _words(part: Any) -> str:
    """What was typed, or said in a voice chat."""
    if text_at(part, "content_type") == "audio_transcription":
        return text_at(part, "text")
    return part if isinstance(part, str) else ""


def _current_branch(nodes: dict[str, Record], key: str | None) -> list[Record]:
    if key not in nodes:
        parents = {node.get("parent") for node in nodes.values()}
        leaves = [key for key in nodes if key not in parents]
        key = max(reversed(leaves), key=lambda leaf: _created(nodes[leaf]), default=None)
    branch = []
    while key in nodes:
        node = nodes.pop(key)  # Popped, so that a loop of parents ends.
        branch.append(node.get("message"))
        key = node.get("parent")
    return [message for message in reversed(branch) if message]


def _created(node: Record) -> float:
    return (node.get("message") or {}).get("create_time") or 0
