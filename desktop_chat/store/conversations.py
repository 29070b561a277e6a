"""Queries on conversations and their messages."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlite_utils import Database

from desktop_chat.core.records import Conversation, Role, SavedMessage, Why
from desktop_chat.store.database import transaction

MESSAGE_COLUMNS = (
    "messages.id, messages.conversation_id, messages.role, messages.sender, messages.text,"
    " messages.time, messages.why"
)


def start_conversation(db: Database, persona_id: int) -> Conversation:
    now = datetime.now()
    with transaction(db):
        (conversation_id,) = db.execute(
            "INSERT INTO conversations (persona_id, updated) VALUES (?, ?) RETURNING id",
            [persona_id, now.isoformat()],
        ).fetchone()
    return Conversation(conversation_id, persona_id, "", now)


def list_conversations(db: Database, persona_id: int) -> list[Conversation]:
    """The persona's chats with the user, the latest first. Imported ones are left out."""
    rows = db.execute(
        "SELECT id, persona_id, title, updated FROM conversations"
        " WHERE persona_id = ? AND origin = 'chat' ORDER BY updated DESC, id DESC",
        [persona_id],
    )
    return [Conversation(row[0], row[1], row[2], datetime.fromisoformat(row[3])) for row in rows]


def conversation_persona_id(db: Database, conversation_id: int) -> int | None:
    row = db.execute(
        "SELECT persona_id FROM conversations WHERE id = ?", [conversation_id]
    ).fetchone()
    return row[0] if row else None


def add_message(
    db: Database, conversation_id: int, role: Role, sender: str, text: str, why: Why | None = None
) -> SavedMessage:
    now = datetime.now()
    time = now.replace(microsecond=0)
    why_json = why and json.dumps(asdict(why), ensure_ascii=False)
    with transaction(db):
        (message_id,) = db.execute(
            "INSERT INTO messages (conversation_id, role, sender, text, time, why)"
            " VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
            [conversation_id, role, sender, text, time.isoformat(), why_json],
        ).fetchone()
        db.execute(
            "UPDATE conversations SET updated = ? WHERE id = ?", [now.isoformat(), conversation_id]
        )
    return SavedMessage(message_id, conversation_id, role, sender, text, time, why)


def delete_message(db: Database, message_id: int) -> None:
    with transaction(db):
        db.execute("DELETE FROM messages WHERE id = ?", [message_id])


def latest_messages(
    db: Database, conversation_id: int, limit: int, *, before_id: int = 2**63 - 1
) -> list[SavedMessage]:
    """Up to `limit` messages that precede `before_id`, oldest first."""
    rows = db.execute(
        f"SELECT {MESSAGE_COLUMNS} FROM messages WHERE conversation_id = ? AND id < ?"
        " ORDER BY id DESC LIMIT ?",
        [conversation_id, before_id, limit],
    )
    return [message_from_row(row) for row in reversed(rows.fetchall())]


def message_from_row(row: Sequence[Any]) -> SavedMessage:
    """Read a row of MESSAGE_COLUMNS."""
    message_id, conversation_id, role, sender, text, time, why = row
    time = datetime.fromisoformat(time) if time else None
    return SavedMessage(message_id, conversation_id, role, sender, text, time, _read_why(why))


def _read_why(stored: str | None) -> Why | None:
    if not stored:
        return None
    why = json.loads(stored)
    attention = tuple(map(tuple, why["attention"]))
    return Why(
        why["source"], tuple(why["evidence"]), why["confidence"], tuple(why["story"]), attention
    )
