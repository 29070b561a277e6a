"""Messenger and Instagram, from Accounts Center or the download of encrypted chats."""

import re
import unicodedata
from datetime import datetime, timedelta
from difflib import SequenceMatcher

from desktop_chat.importers.reading import (
    Chat,
    JsonReader,
    Record,
    Row,
    Said,
    Skip,
    from_epoch,
    phrases,
    text_at,
)

_EVENT_TYPES = ("Subscribe", "Unsubscribe", "Call", "Payment", "Plan", "placeholder")
_ATTACHMENTS = ("share", "photos", "videos", "audio_files", "files", "gifs", "sticker")
_SUFFIX = re.compile(r"\s\(([^()]{3,20})\)$")
_EDIT_WINDOW = timedelta(minutes=15)
"""Instagram allows an edit for this long."""


class Messenger(JsonReader):
    app = "Messenger or Instagram"

    @staticmethod
    def claims(record: Record) -> bool:
        return {"sender_name", "timestamp_ms"} <= record.keys() or "senderName" in record

    def message(self, record: Record) -> Said:
        if record.get("is_unsent") or record.get("isUnsent"):
            return Skip.DELETED
        if "call_duration" in record or record.get("type") in _EVENT_TYPES:
            return Skip.NOTICE
        sender = _repair(record.get("sender_name") or record.get("senderName") or "")
        text = _repair(record.get("content") or record.get("text") or "")
        if reason := app_wording(text, sender, is_attached=any(map(record.get, _ATTACHMENTS))):
            return reason
        return sender, text, from_epoch(record.get("timestamp_ms") or record["timestamp"])

    def finish(self) -> None:
        title = text_at(self.holder, "title")
        self.chat.name = _repair(title or re.sub(r"_\d+$", "", text_at(self.holder, "threadName")))
        self.chat.identity = text_at(self.holder, "thread_path").rpartition("/")[2]
        apply_edits(self.chat)


def app_wording(text: str, sender: str, *, is_attached: bool) -> Skip | None:
    """Why the text is left out, if the app wrote it."""
    if text in phrases("messenger", "reactions", "notices"):
        return Skip.REACTION if text in phrases("messenger", "reactions") else Skip.NOTICE
    return Skip.NOTICE if _is_deed(text, sender, is_attached) else None


def _repair(text: str) -> str:
    """Meta escapes each UTF-8 byte as a character of its own."""
    if text.isascii():
        return text.strip()
    try:
        return unicodedata.normalize("NFC", text).encode("latin-1").decode().strip()
    except UnicodeError:
        return text.strip()


def _is_deed(text: str, sender: str, is_attached: bool) -> bool:
    """Such a notice opens with who acted: the sender's name, their first name or "You"."""
    if not text.endswith((".", "。")):
        return False
    for actor in (sender, sender.partition(" ")[0], "You"):
        if text.startswith(f"{actor} "):
            deed = text[len(actor) + 1 :]
            if deed in phrases("messenger", "deeds"):
                return True
            # In any language, "Sam sent an attachment." is a short sentence beside one.
            is_brief = actor != "You" and len(deed.split()) <= 5
            if is_brief and is_attached:
                return True
    return False


def _without_edit_mark(text: str) -> str | None:
    suffix = _SUFFIX.search(text) if text.endswith(")") else None
    is_edit = suffix and suffix[1] in phrases("messenger", "edited")
    return text[: suffix.start()].rstrip() if suffix and is_edit else None


def apply_edits(chat: Chat) -> None:
    """An edit appears as a second message. Give its words to the recent one that it resembles."""
    if not any(_without_edit_mark(text) for _, text, _ in chat.rows):
        return
    kept: list[Row] = []
    for sender, text, time in sorted(chat.rows, key=lambda row: row[2] or datetime.min):
        if edited := _without_edit_mark(text):
            likeness = {
                -back: SequenceMatcher(None, words[:300], edited[:300]).ratio()
                for back, (author, words, sent) in enumerate(reversed(kept[-20:]), 1)
                if author == sender and time and sent and time - sent <= _EDIT_WINDOW
            }
            original = max(likeness, key=likeness.__getitem__, default=None)
            if original and likeness[original] >= 0.5:
                kept[original] = (sender, edited, kept[original][2])
                continue
        kept.append((sender, edited or text, time))
    chat.rows = kept
