"""Facts, their word index, and fingerprints of erased words."""

from sqlite_utils import Database

SCHEMA = (
    """CREATE TABLE facts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        text TEXT NOT NULL,
        node TEXT NOT NULL,
        relation TEXT,
        value TEXT,
        positive INTEGER NOT NULL,
        value_node TEXT,
        said TEXT NOT NULL,
        persona_id INTEGER REFERENCES personas (id) ON DELETE CASCADE,
        origin TEXT NOT NULL CHECK (origin IN ('chat', 'typed', 'reply', 'import')),
        message_id INTEGER REFERENCES messages (id) ON DELETE SET NULL,
        time TEXT,
        ended TEXT,
        pinned INTEGER NOT NULL,
        needs_review INTEGER NOT NULL,
        gist TEXT NOT NULL,
        encoder TEXT,
        vector BLOB
    )""",
    "CREATE INDEX facts_by_node ON facts (persona_id, node, relation, gist)",
    "CREATE INDEX facts_by_gist ON facts (persona_id, relation, gist)",
    "CREATE INDEX facts_by_message ON facts (message_id)",
    "CREATE INDEX facts_unread ON facts (persona_id) WHERE encoder IS NULL",
    """CREATE VIRTUAL TABLE facts_fts USING fts5 (
        text, said, content = 'facts', content_rowid = 'id', tokenize = 'porter unicode61'
    )""",
    """CREATE TRIGGER facts_added AFTER INSERT ON facts BEGIN
        INSERT INTO facts_fts (rowid, text, said) VALUES (new.id, new.text, new.said);
    END""",
    """CREATE TRIGGER facts_deleted AFTER DELETE ON facts BEGIN
        INSERT INTO facts_fts (facts_fts, rowid, text, said)
        VALUES ('delete', old.id, old.text, old.said);
    END""",
    """CREATE TRIGGER facts_reworded AFTER UPDATE OF text, said ON facts BEGIN
        INSERT INTO facts_fts (facts_fts, rowid, text, said)
        VALUES ('delete', old.id, old.text, old.said);
        INSERT INTO facts_fts (rowid, text, said) VALUES (new.id, new.text, new.said);
    END""",
    # What was mined from a history goes with it, unless the user has approved it.
    """CREATE TRIGGER facts_follow_history BEFORE DELETE ON messages BEGIN
        DELETE FROM facts WHERE message_id = old.id AND needs_review;
    END""",
    """CREATE TABLE erasures (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        salt BLOB NOT NULL,
        fingerprints BLOB NOT NULL
    )""",
)


def apply(db: Database) -> None:
    for statement in SCHEMA:
        db.execute(statement)
