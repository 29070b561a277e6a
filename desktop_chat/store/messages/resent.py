"""Finding the stored messages that another app has sent again."""

from sqlite_utils import Database

from desktop_chat.core.erasure import GAP
from desktop_chat.core.records import SavedMessage
from desktop_chat.store.messages.conversations import MESSAGE_COLUMNS, message_from_row

CONVERSATIONS, MESSAGES_IN_EACH = 500, 400
"""How far back it looks, so that a turn's work does not grow with the store."""

_RECENT = f"""
    SELECT {MESSAGE_COLUMNS} FROM (
        SELECT id FROM conversations WHERE persona_id = :persona AND origin = 'chat'
        ORDER BY updated DESC LIMIT :conversations
    ) AS recent CROSS JOIN messages ON conversation_id = recent.id AND messages.id > coalesce((
        SELECT id FROM messages WHERE conversation_id = recent.id
        ORDER BY id DESC LIMIT 1 OFFSET {MESSAGES_IN_EACH}
    ), 0)
    WHERE role = 'user'"""
_LATEST = "ORDER BY messages.id DESC LIMIT 30"


def ending_with(db: Database, persona_id: int, text: str) -> list[SavedMessage]:
    """The user's latest messages that are the text, or have it as their last lines."""
    where = "(text = :text OR substr(text, -length(:text) - 1) = char(10) || :text)"
    return _select(db, persona_id, where, text)


def with_erasures(db: Database, persona_id: int) -> list[SavedMessage]:
    """The user's latest messages that have had words erased."""
    return _select(db, persona_id, "instr(text, :text)", GAP)


def quoted_in(db: Database, persona_id: int, text: str) -> list[SavedMessage]:
    """The user's messages of the last few conversations that are a part of the text."""
    return _select(db, persona_id, "text != :text AND instr(:text, text)", text, conversations=5)


def last_message_id(db: Database) -> int | None:
    """Of the user's own, with any persona."""
    query = "SELECT id FROM messages WHERE role = 'user' ORDER BY id DESC LIMIT 1"
    return next((found for (found,) in db.execute(query)), None)


def _select(
    db: Database, persona_id: int, where: str, text: str, conversations: int = CONVERSATIONS
) -> list[SavedMessage]:
    values = {"persona": persona_id, "text": text, "conversations": conversations}
    return list(map(message_from_row, db.execute(f"{_RECENT} AND {where} {_LATEST}", values)))
