"""Queries on personas."""

from dataclasses import asdict

from sqlite_utils import Database

from desktop_chat.core.records import Persona, PersonaKind
from desktop_chat.store.database import transaction

_SELECT = "SELECT id, name, kind, voice, version, description, greeting FROM personas"


def add_persona(
    db: Database,
    name: str,
    *,
    kind: PersonaKind,
    voice: str,
    description: str = "",
    greeting: str = "",
) -> Persona:
    with transaction(db):
        (persona_id,) = db.execute(
            "INSERT INTO personas (name, kind, voice, description, greeting)"
            " VALUES (?, ?, ?, ?, ?) RETURNING id",
            [name, kind, voice, description, greeting],
        ).fetchone()
    return Persona(persona_id, name, kind, voice, None, description, greeting)


def list_personas(db: Database) -> list[Persona]:
    return [Persona(*row) for row in db.execute(f"{_SELECT} ORDER BY id")]


def get_persona(db: Database, persona_id: int) -> Persona | None:
    row = db.execute(f"{_SELECT} WHERE id = ?", [persona_id]).fetchone()
    return Persona(*row) if row else None


def update_persona(db: Database, persona: Persona) -> None:
    with transaction(db):
        db.execute(
            "UPDATE personas SET name = :name, kind = :kind, voice = :voice, version = :version,"
            " description = :description, greeting = :greeting WHERE id = :id",
            asdict(persona),
        )


def delete_persona(db: Database, persona_id: int) -> None:
    """Delete the persona and, by cascade, every row that belongs to it."""
    with transaction(db):
        db.execute("DELETE FROM personas WHERE id = ?", [persona_id])
