"""Where a phrase was written, with the messages around it."""

from collections.abc import Sequence

from sqlite_utils import Database

_HOLDING = (
    "FROM message_words JOIN messages ON messages.id = message_words.rowid"
    " JOIN conversations ON conversations.id = conversation_id WHERE message_words MATCH ?"
)


def imported_mentions(
    db: Database, persona_id: int, words: Sequence[str], limit: int
) -> list[tuple[int, str]]:
    """The ids and texts of the latest imported messages that hold the words in a row."""
    return db.execute(
        f"SELECT messages.id, messages.text {_HOLDING} AND persona_id = ? AND origin = 'import'"
        " ORDER BY message_words.rowid DESC LIMIT ?",
        [_phrase(words), persona_id, limit],
    ).fetchall()


def user_wrote(db: Database, words: Sequence[str]) -> bool:
    """Whether the user has typed the words in a row, in a chat with any persona."""
    query = f"SELECT 1 {_HOLDING} AND origin = 'chat' AND role = 'user' LIMIT 1"
    return db.execute(query, [_phrase(words)]).fetchone() is not None


def texts_before(db: Database, message_id: int, count: int) -> list[str]:
    """Those just before the message in its conversation, oldest first."""
    return _neighbours(db, message_id, "id < :id ORDER BY id DESC", count)[::-1]


def texts_after(db: Database, message_id: int, count: int) -> list[str]:
    return _neighbours(db, message_id, "id > :id ORDER BY id", count)


def _neighbours(db: Database, message_id: int, side: str, count: int) -> list[str]:
    rows = db.execute(
        "SELECT text FROM messages WHERE conversation_id ="
        f" (SELECT conversation_id FROM messages WHERE id = :id) AND {side} LIMIT :count",
        {"id": message_id, "count": count},
    )
    return [text for (text,) in rows]


def _phrase(words: Sequence[str]) -> str:
    return '"{}"'.format(" ".join(words).replace('"', '""'))
