"""DiscordChatExporter's JSON, and what sets its CSV apart from any other table."""

from desktop_chat.importers.reading import (
    JsonReader,
    Record,
    Said,
    Skip,
    from_iso,
    phrases,
    text_at,
)

_WRITTEN_TYPES = ("default", "reply", "0", "19")
"""Old exporters give Discord's own numbers."""


class Discord(JsonReader):
    app = "Discord"

    @staticmethod
    def claims(record: Record) -> bool:
        return isinstance(record.get("author"), dict) and "timestamp" in record

    def message(self, record: Record) -> Said:
        author = record["author"]
        if str(record.get("type", "Default")).strip().lower() not in _WRITTEN_TYPES:
            return Skip.NOTICE
        if author.get("isBot"):
            return Skip.BOT
        sender = author.get("nickname") or author["name"]
        return sender, record.get("content") or "", from_iso(record["timestamp"])

    def finish(self) -> None:
        names = (text_at(self.holder, "guild", "name"), text_at(self.holder, "channel", "name"))
        self.chat.name = ": ".join(name for name in names if name not in ("", "Direct Messages"))
        self.chat.identity = text_at(self.holder, "channel", "id")


def is_csv_header(names: list[str]) -> bool:
    return {"author", "date", "content", "attachments"} <= {name.strip().lower() for name in names}


def csv_words(cells: dict[str, str]) -> str | Skip:
    """The CSV has no type column, but its notices are fixed English sentences."""
    text = cells["text"]
    is_sentence = text[:1].isupper() and (text.endswith(".") or ":" in text)
    return Skip.NOTICE if is_sentence and text in phrases("discord", "notices") else text
