"""Queries on which starter personas have been made."""

from sqlite_utils import Database


def made_starters(db: Database) -> dict[str, bool]:
    """By voice: whether its facts have been added yet."""
    return {
        voice: bool(done) for voice, done in db.execute("SELECT voice, has_facts FROM starters")
    }


def mark_starter(db: Database, voice: str, *, has_facts: bool) -> None:
    db.execute("INSERT OR REPLACE INTO starters VALUES (?, ?)", [voice, has_facts])
