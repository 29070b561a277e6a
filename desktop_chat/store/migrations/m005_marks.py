"""A mark on each message that memory must not draw on."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("ALTER TABLE messages ADD COLUMN mark TEXT")
