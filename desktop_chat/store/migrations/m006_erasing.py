"""What an erase or a delete still owes, and the further matches that await agreement."""

from sqlite_utils import Database

SCHEMA = (
    # Earlier erases also fingerprinted ordinary words, which must not keep anything out.
    "ALTER TABLE erasures ADD COLUMN certain INTEGER NOT NULL DEFAULT 0",
    # A deleted persona's folder or, with no persona, the copies in free pages and backups.
    "CREATE TABLE cleanups_due (id INTEGER PRIMARY KEY AUTOINCREMENT, persona_id INTEGER)",
    # Where the words are, and never the words.
    """CREATE TABLE erasure_offers (
        id INTEGER PRIMARY KEY,
        table_name TEXT NOT NULL,
        column_name TEXT NOT NULL,
        row_key TEXT NOT NULL,
        spans TEXT NOT NULL,
        checksum INTEGER NOT NULL,
        last_message INTEGER NOT NULL
    )""",
)


def apply(db: Database) -> None:
    for statement in SCHEMA:
        db.execute(statement)
