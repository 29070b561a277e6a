"""Facts that outlive a message, but not the persona that they were told to."""

from sqlite_utils import Database


def delete_facts_told_to(db: Database, persona_id: int) -> None:
    """The user's facts quote the user's messages, so the unpinned ones go with the history."""
    db.execute(
        "DELETE FROM facts WHERE NOT pinned AND message_id IN (SELECT messages.id FROM messages"
        " JOIN conversations ON conversations.id = conversation_id"
        " WHERE conversations.persona_id = ?)",
        [persona_id],
    )
