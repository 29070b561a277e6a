"""Google Chat's messages.json, from Takeout."""

from desktop_chat.importers.reading import JsonReader, Record, Said, Skip, stamp_time, text_at


class GoogleChat(JsonReader):
    app = "Google Chat"

    @staticmethod
    def claims(record: Record) -> bool:
        names = (text_at(record, "creator", key) for key in ("name", "email"))
        return any(names) or "message_state" in record

    def message(self, record: Record) -> Said:
        if "creator" not in record or record.get("message_state") == "DELETED":
            return Skip.DELETED
        creator = record["creator"]
        if creator.get("user_type") == "Bot":
            return Skip.BOT
        # The part before the slash is the id of the space or direct message.
        space, slash, _ = text_at(record, "message_id").partition("/")
        self.chat.identity = space if slash else self.source.folder_name
        time = stamp_time(text_at(record, "created_date") or text_at(record, "updated_date"))
        return creator.get("name") or creator["email"], record.get("text") or "", time

    def finish(self) -> None:
        """The file has no title, so the chat is named after its speakers."""
