"""Queries on which starter personas have been made."""

from sqlite_utils import Database


def made_starters(db: Database) -> set[str]:
    """Their voices."""
    return {voice for (voice,) in db.execute("SELECT voice FROM starters")}


def mark_starter(db: Database, voice: str) -> None:
    db.execute("INSERT OR IGNORE INTO starters (voice) VALUES (?)", [voice])
