"""Queries on which starter personas have been made."""

from sqlite_utils import Database


def made_starters(db: Database) -> set[str]:
    """Their voices."""
    return {voice for (voice,) in db.execute("SELECT voice FROM starters")}


def mark_starter(db: Database, voice: str) -> None:
    db.execute("INSERT OR IGNORE INTO starters (voice) VALUES (?)", [voice])


def typed_facts(db: Database, persona_id: int) -> set[str]:
    """The wordings of the persona's current facts that were shipped with it or typed in."""
    rows = db.execute(
        "SELECT text, said FROM facts WHERE persona_id = ? AND origin = 'typed' AND ended IS NULL",
        [persona_id],
    )
    return {wording for row in rows for wording in row}
