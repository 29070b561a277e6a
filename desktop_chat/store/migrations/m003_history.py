"""Imported histories, the word and meaning indexes, and the user's corrections."""

from sqlite_utils import Database

_FORGET_WORDS = (
    "INSERT INTO message_words (message_words, rowid, text) VALUES ('delete', old.id, old.text);"
)
_ADD_WORDS = "INSERT INTO message_words (rowid, text) VALUES (new.id, new.text);"

SCHEMA = (
    # A large import takes many transactions. Its conversations stay pending until the last.
    "ALTER TABLE conversations ADD COLUMN pending INTEGER NOT NULL DEFAULT 0",
    """CREATE TABLE histories (
        persona_id INTEGER PRIMARY KEY REFERENCES personas (id) ON DELETE CASCADE,
        revision INTEGER NOT NULL,
        facts_read_to INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE VIRTUAL TABLE message_words USING fts5 (
        text, content = messages, content_rowid = id, columnsize = 0,
        tokenize = 'porter unicode61 remove_diacritics 2'
    )""",
    "INSERT INTO message_words (message_words) VALUES ('rebuild')",
    """CREATE TABLE message_vectors (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        message_id INTEGER NOT NULL UNIQUE REFERENCES messages (id) ON DELETE CASCADE,
        encoder TEXT NOT NULL,
        vector BLOB NOT NULL
    )""",
    f"CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN {_ADD_WORDS} END",
    f"CREATE TRIGGER message_deleted AFTER DELETE ON messages BEGIN {_FORGET_WORDS} END",
    f"""CREATE TRIGGER message_rewritten AFTER UPDATE OF text ON messages BEGIN
        {_FORGET_WORDS} {_ADD_WORDS}
        DELETE FROM message_vectors WHERE message_id = old.id;
    END""",
    """CREATE TABLE corrections (
        id INTEGER PRIMARY KEY,
        persona_id INTEGER NOT NULL REFERENCES personas (id) ON DELETE CASCADE,
        prompt TEXT NOT NULL,
        reply TEXT NOT NULL,
        UNIQUE (persona_id, prompt)
    )""",
)


def apply(db: Database) -> None:
    for statement in SCHEMA:
        db.execute(statement)
