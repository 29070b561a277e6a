"""Taught replies, and which starter personas have been made."""

from sqlite_utils import Database

SCHEMA = (
    # Outlives the persona, so that a deleted starter stays deleted.
    "CREATE TABLE starters (voice TEXT PRIMARY KEY)",
    """CREATE TABLE taught_prompts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        persona_id INTEGER NOT NULL REFERENCES personas (id) ON DELETE CASCADE,
        text TEXT NOT NULL,
        encoder TEXT NOT NULL,
        vector BLOB NOT NULL,
        UNIQUE (persona_id, text)
    )""",
    """CREATE TABLE taught_replies (
        id INTEGER PRIMARY KEY,
        prompt_id INTEGER NOT NULL REFERENCES taught_prompts (id) ON DELETE CASCADE,
        text TEXT NOT NULL,
        UNIQUE (prompt_id, text)
    )""",
    # Counts every change, whoever makes it, so that a matcher in memory can tell when it is stale.
    "CREATE TABLE taught_revision (number INTEGER NOT NULL)",
    "INSERT INTO taught_revision VALUES (0)",
    *(
        f"CREATE TRIGGER {table}_{event.lower()} AFTER {event} ON {table}"
        " BEGIN UPDATE taught_revision SET number = number + 1; END"
        for table in ("taught_prompts", "taught_replies")
        for event in ("INSERT", "UPDATE", "DELETE")
    ),
)


def apply(db: Database) -> None:
    for statement in SCHEMA:
        db.execute(statement)
