"""A store that lives only in memory, and holds only what is copied into it."""

from collections.abc import Collection, Sequence
from dataclasses import asdict

from sqlite_utils import Database

from desktop_chat.core.records import Persona
from desktop_chat.store import taught
from desktop_chat.store.files import transaction
from desktop_chat.store.migrations import migrations

# The clean-up after an erase removes the automatic backups, which belong to the store on disk.
OWES_NO_CLEANUP = (
    "CREATE TRIGGER owes_no_cleanup BEFORE INSERT ON cleanups_due BEGIN SELECT RAISE(IGNORE); END"
)


def with_only(
    source: Database,
    persona: Persona,
    fact_ids: Collection[int],
    lessons: Sequence[tuple[str, str]],
) -> Database:
    """The persona with those facts and taught replies, and the fingerprints of erased words."""
    db = _blank()
    prompts = {prompt for prompt, _ in lessons}
    with transaction(db):
        migrations.apply(db)
        db.execute(OWES_NO_CLEANUP)
        db.table("personas").insert(asdict(persona))
        db.table("erasures").insert_all(source.table("erasures").rows)
        db.table("facts").insert_all(
            # The clause that a fact was found in may say more than the fact.
            {**row, "message_id": None, "said": row["said"] and row["text"]}
            for row in source.table("facts").rows_where("persona_id = ?", [persona.id])
            if row["id"] in fact_ids
        )
        db.table("taught_prompts").insert_all(
            row
            for row in source.table("taught_prompts").rows_where("persona_id = ?", [persona.id])
            if row["text"] in prompts
        )
        taught.add_replies(db, persona.id, lessons)
    return db


def copy_of(original: Database) -> Database:
    db = _blank()
    original.conn.backup(db.conn)
    return db


def sources_mark(source: Database, persona_id: int) -> object:
    """A value that changes whenever anything that `with_only` may have copied does."""
    facts = source.execute(
        "SELECT id, text, ended, needs_review FROM facts"
        " WHERE persona_id = ? AND origin IN ('typed', 'import') ORDER BY id",
        [persona_id],
    ).fetchall()
    return facts, taught.taught_revision(source), source.table("erasures").count


def _blank() -> Database:
    db = Database(memory=True, execute_plugins=False)
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA temp_store = MEMORY")
    return db
