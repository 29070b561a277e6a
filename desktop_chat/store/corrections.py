"""Better replies that the user gave, kept for the next training."""

from sqlite_utils import Database

from desktop_chat.store.database import transaction


def add_correction(db: Database, persona_id: int, prompt: str, reply: str) -> None:
    """A later correction for the same prompt replaces the earlier one."""
    with transaction(db):
        db.execute(
            "INSERT OR REPLACE INTO corrections (persona_id, prompt, reply) VALUES (?, ?, ?)",
            [persona_id, prompt, reply],
        )


def list_corrections(db: Database, persona_id: int) -> list[tuple[str, str]]:
    return db.execute(
        "SELECT prompt, reply FROM corrections WHERE persona_id = ? ORDER BY id", [persona_id]
    ).fetchall()
