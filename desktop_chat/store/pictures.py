"""Personas' pictures. They are in the store, so every backup has them."""

from sqlite_utils import Database

from desktop_chat.store.database import transaction


def set_picture(db: Database, persona_id: int, png: bytes) -> None:
    """With no bytes, the persona has no picture."""
    with transaction(db):
        db.execute("DELETE FROM pictures WHERE persona_id = ?", [persona_id])
        if png:
            db.execute(
                "INSERT INTO pictures SELECT id, ? FROM personas WHERE id = ?", [png, persona_id]
            )


def pictures_by_name(db: Database) -> dict[str, bytes]:
    return dict(db.execute("SELECT name, png FROM pictures JOIN personas ON id = persona_id"))
