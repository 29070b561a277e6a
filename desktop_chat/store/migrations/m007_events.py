"""Events and plans, and the earlier messages that are still to be read for them."""

from sqlite_utils import Database

SCHEMA = (
    # Each message adds a version, so deleting the message takes back just what it did.
    """CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        first_id INTEGER REFERENCES events (id) ON DELETE CASCADE,
        message_id INTEGER REFERENCES messages (id) ON DELETE CASCADE,
        named_in INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
        what TEXT NOT NULL,
        form TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('planned', 'cancelled', 'done')),
        is_reminder INTEGER NOT NULL,
        first_day DATE NOT NULL,
        last_day DATE NOT NULL,
        at TIME,
        precision TEXT NOT NULL,
        repeats TEXT NOT NULL,
        told DATETIME NOT NULL,
        raised DATETIME
    )""",
    "CREATE INDEX events_by_first ON events (first_id)",
    "CREATE INDEX events_by_message ON events (message_id)",
    "CREATE INDEX events_by_naming ON events (named_in)",
    """CREATE TRIGGER events_of_marked_messages AFTER UPDATE OF mark ON messages
        WHEN new.mark IS NOT NULL
        BEGIN DELETE FROM events WHERE new.id IN (message_id, named_in); END""",
    """CREATE TABLE events_unread (
        message_id INTEGER PRIMARY KEY REFERENCES messages (id) ON DELETE CASCADE
    )""",
    # As many as can be read in a second or two.
    """INSERT INTO events_unread SELECT DISTINCT message_id FROM facts
        WHERE origin = 'chat' AND message_id IN (SELECT id FROM messages WHERE role = 'user')
        ORDER BY message_id DESC LIMIT 300""",
)


def apply(db: Database) -> None:
    for statement in SCHEMA:
        db.execute(statement)
