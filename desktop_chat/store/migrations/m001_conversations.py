"""Personas, their conversations and the messages in them."""

from sqlite_utils import Database

# AUTOINCREMENT, because folders and in-memory indexes are keyed by these ids: none may come back.
SCHEMA = (
    """CREATE TABLE personas (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        kind TEXT NOT NULL CHECK (kind IN ('starter', 'custom', 'learned')),
        voice TEXT NOT NULL,
        version INTEGER,
        description TEXT NOT NULL DEFAULT '',
        greeting TEXT NOT NULL DEFAULT ''
    )""",
    """CREATE TABLE conversations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        persona_id INTEGER NOT NULL REFERENCES personas (id) ON DELETE CASCADE,
        origin TEXT NOT NULL DEFAULT 'chat' CHECK (origin IN ('chat', 'import')),
        title TEXT NOT NULL DEFAULT '',
        updated TEXT NOT NULL
    )""",
    "CREATE INDEX conversations_by_persona ON conversations (persona_id, origin, updated)",
    """CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        conversation_id INTEGER NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
        role TEXT NOT NULL CHECK (role IN ('user', 'persona', 'other')),
        sender TEXT NOT NULL,
        text TEXT NOT NULL,
        time TEXT,
        why TEXT
    )""",
    "CREATE INDEX messages_by_conversation ON messages (conversation_id, id)",
)


def apply(db: Database) -> None:
    for statement in SCHEMA:
        db.execute(statement)
