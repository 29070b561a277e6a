"""Role-play, tries of a reply, thumbs, personas' pictures, and an index of words as spelled."""

from sqlite_utils import Database

_FORGET_SPELLINGS = (
    "INSERT INTO message_spellings (message_spellings, rowid, text)"
    " VALUES ('delete', old.id, old.text);"
)
_ADD_SPELLINGS = "INSERT INTO message_spellings (rowid, text) VALUES (new.id, new.text);"

SCHEMA = (
    "ALTER TABLE conversations ADD COLUMN play INTEGER NOT NULL DEFAULT 0",
    # In both tables the message is the user's, since it outlasts each reply to it.
    """CREATE TABLE tries (
        id INTEGER PRIMARY KEY,
        message_id INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
        text TEXT NOT NULL,
        why TEXT NOT NULL,
        claims TEXT NOT NULL,
        UNIQUE (message_id, text)
    )""",
    # A try that is out of sight may recite what was erased, and nobody would be asked about it.
    "CREATE TRIGGER tries_follow_erasures AFTER INSERT ON erasures BEGIN DELETE FROM tries; END",
    # A reply's checksum and never its words, so a rating can outlast both the reply and an erase.
    """CREATE TABLE ratings (
        id INTEGER PRIMARY KEY,
        message_id INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
        checksum INTEGER NOT NULL,
        liked INTEGER NOT NULL,
        UNIQUE (message_id, checksum)
    )""",
    """CREATE TABLE pictures (
        persona_id INTEGER PRIMARY KEY REFERENCES personas (id) ON DELETE CASCADE,
        png BLOB NOT NULL
    )""",
    # `message_words` holds stems, and "wedd" is no beginning of "wed".
    """CREATE VIRTUAL TABLE message_spellings USING fts5 (
        text, content = messages, content_rowid = id, columnsize = 0,
        tokenize = 'unicode61 remove_diacritics 2'
    )""",
    "INSERT INTO message_spellings (message_spellings) VALUES ('rebuild')",
    f"CREATE TRIGGER spellings_added AFTER INSERT ON messages BEGIN {_ADD_SPELLINGS} END",
    f"CREATE TRIGGER spellings_deleted AFTER DELETE ON messages BEGIN {_FORGET_SPELLINGS} END",
    f"""CREATE TRIGGER spellings_rewritten AFTER UPDATE OF text ON messages BEGIN
        {_FORGET_SPELLINGS} {_ADD_SPELLINGS}
    END""",
)


def apply(db: Database) -> None:
    for statement in SCHEMA:
        db.execute(statement)
