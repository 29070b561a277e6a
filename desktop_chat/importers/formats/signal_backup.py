"""The main.jsonl of Signal's own export: the account, recipients and chats, then all messages."""

from collections import Counter
from typing import Any

from desktop_chat.importers.formats.signal_export import APP
from desktop_chat.importers.reading import (
    OWNER,
    Chat,
    JsonReader,
    Reading,
    Record,
    Said,
    Skip,
    Source,
    from_epoch,
    text_at,
)

_LEFT_OUT = {"updateMessage": Skip.NOTICE, "remoteDeletedMessage": Skip.DELETED}


class SignalBackup(JsonReader):
    app = APP

    def __init__(self, source: Source, reading: Reading, holder: Record) -> None:
        super().__init__(source, reading, holder)
        self._owner = OWNER
        self._recipients: dict[str, Record] = {}
        self._recipient_of_chat: dict[str, str] = {}
        self._chats: dict[str, Chat] = {}

    @staticmethod
    def claims(record: Record) -> bool:
        is_frame = text_at(record, "account", "givenName") or text_at(record, "recipient", "id")
        is_item = text_at(record, "chatItem", "chatId")
        return "backupTimeMs" in record or bool(is_item or (is_frame and len(record) == 1))

    def add(self, record: Any) -> None:
        if not isinstance(record, dict):
            self.reading.skip(Skip.DAMAGED)
        elif "chatItem" in record:
            key = text_at(record, "chatItem", "chatId")
            if key not in self._chats:
                self._chats[key] = self.reading.start(self.app)
            self.chat = self._chats[key]
            super().add(record["chatItem"])
        elif key := text_at(record, "recipient", "id"):
            self._recipients[key] = record["recipient"]
        elif key := text_at(record, "chat", "id"):
            self._recipient_of_chat[key] = text_at(record, "chat", "recipientId")
        elif "account" in record:
            self._owner = _full_name(record["account"], "givenName", "familyName") or OWNER

    def message(self, record: Record) -> Said:
        if reason := next((why for kind, why in _LEFT_OUT.items() if kind in record), None):
            return reason
        author = text_at(record, "authorId")
        if "releaseNotes" in self._recipients.get(author, ()):
            return Skip.BOT
        text = text_at(record, "standardMessage", "text", "body") or text_at(
            record, "directStoryReplyMessage", "textReply", "text", "body"
        )
        original = (record.get("revisions") or [record])[0]
        sender = self._owner if "outgoing" in record else self._name(author)
        return sender, text, from_epoch(original["dateSent"])

    def finish(self) -> None:
        names = {key: self._name(self._recipient_of_chat.get(key, "")) for key in self._chats}
        uses = Counter(names.values())
        for key, chat in self._chats.items():
            # Ids are counted afresh in each export, so they only tell namesakes apart.
            chat.name, chat.identity = names[key], key if uses[names[key]] > 1 else ""

    def _name(self, key: str) -> str:
        if (recipient := self._recipients.get(key)) is None:
            return ""
        if "self" in recipient:
            return self._owner
        contact = recipient.get("contact")
        nickname = contact.get("nickname") if isinstance(contact, dict) else None
        return (
            text_at(recipient, "group", "snapshot", "title", "title")
            or _full_name(nickname, "given", "family")
            or _full_name(contact, "systemGivenName", "systemFamilyName")
            or _full_name(contact, "profileGivenName", "profileFamilyName")
            or text_at(contact, "e164")
            or text_at(contact, "username")
            or f"Unknown {key}"
        )


def _full_name(record: Any, *keys: str) -> str:
    return " ".join(filter(None, (text_at(record, key).strip() for key in keys)))
