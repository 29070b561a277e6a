"""A learned persona's imported history."""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Literal

from sqlite_utils import Database

from desktop_chat.core.records import Message, Role, SavedMessage
from desktop_chat.store.database import transaction
from desktop_chat.store.messages.conversations import MESSAGE_COLUMNS, message_from_row
from desktop_chat.store.messages.search import purge_word_index

CHUNK_MESSAGES = 2000

_IMPORTED = "SELECT id FROM conversations WHERE persona_id = ? AND origin = 'import'"


def add_history(
    db: Database,
    persona_id: int,
    messages: Sequence[Message],
    roles: dict[str, Role],
    progress: Callable[[float], None] = lambda fraction: None,
) -> None:
    """Store messages in short transactions; the last makes them all visible at once.

    `roles` names the persona's and the user's senders, and applies to earlier imports too.
    """
    discard_unfinished(db, persona_id)
    conversations: dict[str, int] = {}
    for start in range(0, len(messages), CHUNK_MESSAGES):
        with transaction(db):
            rows = []
            for message in messages[start : start + CHUNK_MESSAGES]:
                title, sender = message.conversation, message.sender
                if title not in conversations:
                    conversations[title] = _add_pending(db, persona_id, title)
                time = message.time and message.time.isoformat()
                role = roles.get(sender, "other")
                rows.append((conversations[title], role, sender, message.text, time))
            # One statement, because the word index writes itself out after each.
            db.execute(
                "INSERT INTO messages (conversation_id, role, sender, text, time) SELECT "
                + ", ".join(f"json_extract(value, '$[{column}]')" for column in range(5))
                + " FROM json_each(?) ORDER BY key",
                [json.dumps(rows, ensure_ascii=False)],
            )
        progress(min(1, (start + CHUNK_MESSAGES) / len(messages)))
    with transaction(db):
        recast = sum(_recast(db, persona_id, sender, role) for sender, role in roles.items())
        db.execute("UPDATE conversations SET pending = 0 WHERE persona_id = ?", [persona_id])
        db.execute(
            "INSERT INTO histories (persona_id, revision) VALUES (?, 1) ON CONFLICT DO UPDATE"
            " SET revision = revision + 1, facts_read_to = iif(?, 0, facts_read_to)",
            [persona_id, recast],
        )


def _add_pending(db: Database, persona_id: int, title: str) -> int:
    return db.execute(
        "INSERT INTO conversations (persona_id, origin, title, updated, pending)"
        " VALUES (?, 'import', ?, ?, 1) RETURNING id",
        [persona_id, title, datetime.now().isoformat()],
    ).fetchone()[0]


def _recast(db: Database, persona_id: int, sender: str, role: Role) -> int:
    return db.execute(
        "UPDATE messages SET role = ? WHERE sender = ? AND role != ?"
        f" AND conversation_id IN ({_IMPORTED})",
        [role, sender, role, persona_id],
    ).rowcount


def discard_unfinished(db: Database, persona_id: int) -> None:
    """Remove what a cancelled or crashed import left behind."""
    with transaction(db):
        query = "DELETE FROM conversations WHERE persona_id = ? AND pending"
        if db.execute(query, [persona_id]).rowcount:
            purge_word_index(db)


def read_history(
    db: Database, persona_id: int, origin: Literal["import", "chat"] = "import"
) -> list[SavedMessage]:
    """The persona's messages, conversation by conversation, each oldest first."""
    rows = db.execute(
        f"SELECT {MESSAGE_COLUMNS} FROM conversations"
        " JOIN messages ON conversations.id = conversation_id"
        " WHERE persona_id = ? AND origin = ? AND NOT pending"
        " ORDER BY conversation_id, messages.id",
        [persona_id, origin],
    )
    return [message_from_row(row) for row in rows]


def known_roles(db: Database, persona_id: int) -> dict[str, Role]:
    """The part that each sender of earlier imports plays."""
    return dict(
        db.execute(
            "SELECT DISTINCT sender, role FROM messages"
            f" WHERE conversation_id IN ({_IMPORTED} AND NOT pending)",
            [persona_id],
        )
    )


def history_revision(db: Database, persona_id: int) -> int:
    """How many imports the persona has finished."""
    row = db.execute("SELECT revision FROM histories WHERE persona_id = ?", [persona_id]).fetchone()
    return row[0] if row else 0


def facts_read_to(db: Database, persona_id: int) -> int:
    """The last imported message that was searched for facts."""
    query = "SELECT coalesce(max(facts_read_to), 0) FROM histories WHERE persona_id = ?"
    return db.execute(query, [persona_id]).fetchone()[0]


def mark_facts_read(db: Database, persona_id: int, message_id: int) -> None:
    with transaction(db):
        query = "UPDATE histories SET facts_read_to = ? WHERE persona_id = ?"
        db.execute(query, [message_id, persona_id])
