"""What the in-memory message index is loaded from: outlines of messages, and their vectors."""

from collections.abc import Iterable
from typing import Any

from sqlite_utils import Database

from desktop_chat.store.database import transaction


def latest_ids(db: Database) -> tuple[int, int]:
    """The last ids ever given to a message and to a vector."""
    given = dict(db.execute("SELECT name, seq FROM sqlite_sequence"))
    return given.get("messages", 0), given.get("message_vectors", 0)


def message_outlines(db: Database, persona_id: int, after: int, up_to: int) -> list[Any]:
    """The persona's messages, and those of the user's chats with any other.

    A row has the id, conversation, sender, role, whether it is imported, whether it is the
    persona's own, the length and the day since 1970.
    """
    # CROSS JOIN makes SQLite walk the range of ids instead of all the persona's messages.
    return db.execute(
        "SELECT messages.id, conversation_id, sender, role, origin = 'import', persona_id = :own,"
        " length(text), coalesce(CAST(julianday(time) - julianday('1970-01-01') AS INTEGER), 0)"
        " FROM messages CROSS JOIN conversations ON conversations.id = conversation_id"
        " WHERE messages.id > :after AND messages.id <= :up_to AND NOT pending"
        " AND (persona_id = :own OR origin = 'chat') ORDER BY messages.id",
        {"after": after, "up_to": up_to, "own": persona_id},
    ).fetchall()


def read_vectors(db: Database, encoder: str, after: int, up_to: int) -> list[tuple[int, bytes]]:
    """Message ids with their vectors, for a range of vector ids."""
    return db.execute(
        "SELECT message_id, vector FROM message_vectors WHERE id > ? AND id <= ? AND encoder = ?",
        [after, up_to, encoder],
    ).fetchall()


def add_vectors(db: Database, encoder: str, rows: Iterable[tuple[int, str, bytes]]) -> None:
    """Save (message id, text, vector), unless the message was erased while it was encoded."""
    with transaction(db):
        db.conn.executemany(
            "INSERT OR REPLACE INTO message_vectors (message_id, encoder, vector)"
            " SELECT id, ?, ? FROM messages WHERE id = ? AND text = ?",
            [(encoder, vector, message_id, text) for message_id, text, vector in rows],
        )
