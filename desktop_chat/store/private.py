"""A copy of the store in memory, for a conversation that must reach no file."""

from sqlite_utils import Database

from desktop_chat.store.files import transaction
from desktop_chat.store.throwaway import OWES_NO_CLEANUP, copy_of

FIRST_PRIVATE_ID = 2**30
"""The copy's ids start past the store's, so one that is sent there by mistake finds nothing."""


def copy_in_memory(db: Database, persona_id: int) -> Database:
    """It has one more conversation than the store, whose id is `private_id(persona_id)`."""
    copy = copy_of(db)
    with transaction(copy):
        # What is deleted here has no copies on disk, and clearing them would drop real backups.
        copy.execute("DELETE FROM cleanups_due")
        copy.execute(OWES_NO_CLEANUP)
        copy.execute("DELETE FROM sqlite_sequence WHERE name = 'messages'")
        copy.execute("INSERT INTO sqlite_sequence VALUES ('messages', ?)", [FIRST_PRIVATE_ID])
        copy.execute(
            "INSERT INTO conversations (id, persona_id, updated)"
            " SELECT ?, id, datetime('now', 'localtime') FROM personas WHERE id = ?",
            [private_id(persona_id), persona_id],
        )
    return copy


def private_id(persona_id: int) -> int:
    return FIRST_PRIVATE_ID + persona_id


def carry_over(old: Database, new: Database, conversation_id: int) -> None:
    """Put the private conversation, with its messages, into a newer copy."""
    with transaction(new):
        new.execute("DELETE FROM conversations WHERE id = ?", [conversation_id])
        for table, key in (("conversations", "id"), ("messages", "conversation_id")):
            for row in old.execute(f"SELECT * FROM {table} WHERE {key} = ?", [conversation_id]):
                new.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def deletions_so_far(db: Database) -> int:
    """Rises whenever anything is erased or deleted for good."""
    query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'cleanups_due'"
    return int(db.execute(query).fetchone()[0])
