"""Telegram Desktop's result.json, of one chat or a whole account."""

from desktop_chat.importers.reading import (
    JsonReader,
    Record,
    Said,
    Skip,
    from_epoch,
    from_iso,
    text_at,
)

DELETED_ACCOUNT = "Deleted Account"


class Telegram(JsonReader):
    app = "Telegram"

    @staticmethod
    def claims(record: Record) -> bool:
        kind = record.get("type")
        is_dated = "date" in record or "date_unixtime" in record
        return kind == "unsupported" or (kind in ("message", "service") and is_dated)

    def message(self, record: Record) -> Said:
        if record["type"] != "message":
            return Skip.NOTICE
        if "forwarded_from" in record:
            return Skip.FORWARDED
        if self.holder.get("type") == "bot_chat" and self._is_from_chat_partner(record):
            return Skip.BOT
        text = record.get("text") or ""
        if isinstance(text, list):
            text = "".join(part if isinstance(part, str) else part["text"] for part in text)
        seconds = record.get("date_unixtime")
        time = from_epoch(seconds) if seconds else from_iso(record["date"])
        return record.get("from") or DELETED_ACCOUNT, text, time

    def finish(self) -> None:
        self.chat.name = text_at(self.holder, "name")
        self.chat.identity = text_at(self.holder, "id")

    def _is_from_chat_partner(self, record: Record) -> bool:
        return text_at(record, "from_id").removeprefix("user") == text_at(self.holder, "id")
