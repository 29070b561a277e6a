"""Thumbs up and down on replies."""

import re
import zlib
from collections.abc import Iterable

from sqlite_utils import Database

from desktop_chat.core.records import SavedMessage
from desktop_chat.store.database import transaction
from desktop_chat.store.messages.conversations import (
    MESSAGE_BEFORE,
    MESSAGE_COLUMNS,
    message_from_row,
)

# CROSS JOIN makes SQLite walk the few ratings instead of the persona's messages.
_OF_A_PERSONA = (
    "FROM ratings CROSS JOIN messages AS asked ON asked.id = ratings.message_id"
    " CROSS JOIN conversations ON conversations.id = asked.conversation_id AND persona_id = ?"
)


class Wordings:
    """Replies, known by checksum. `in` disregards case and punctuation."""

    def __init__(self, checksums: Iterable[int]) -> None:
        self._checksums = set(checksums)

    def __contains__(self, text: str) -> bool:
        return _checksum(text) in self._checksums


def rate(db: Database, reply: SavedMessage, liked: bool | None) -> None:
    """None takes the rating back."""
    asked = f"(SELECT {MESSAGE_BEFORE} FROM messages AS reply WHERE id = :id)"
    values = {"id": reply.id, "checksum": _checksum(reply.text), "liked": liked}
    with transaction(db):
        db.execute(
            f"DELETE FROM ratings WHERE message_id = {asked} AND checksum = :checksum", values
        )
        db.execute(
            f"INSERT INTO ratings (message_id, checksum, liked) SELECT {asked}, :checksum, :liked"
            f" WHERE :liked IS NOT NULL AND {asked} IS NOT NULL",
            values,
        )


def rating_of(db: Database, reply: SavedMessage) -> bool | None:
    row = db.execute(
        f"SELECT liked FROM messages AS reply JOIN ratings ON message_id = {MESSAGE_BEFORE}"
        " WHERE reply.id = ? AND checksum = ?",
        [reply.id, _checksum(reply.text)],
    ).fetchone()
    return bool(row[0]) if row else None


def disliked_replies(db: Database, persona_id: int) -> Wordings:
    """Those that have since been tried again or corrected are among them."""
    rows = db.execute(f"SELECT checksum {_OF_A_PERSONA} WHERE NOT liked", [persona_id])
    return Wordings(checksum for (checksum,) in rows)


def liked_replies(db: Database, persona_id: int) -> list[tuple[str, SavedMessage]]:
    """Each with the message that it answers, the latest first.

    Only what a writer made up counts: a recited fact goes out of date, and a marked message must
    not come back.
    """
    rows = db.execute(
        f"SELECT checksum, asked.text, {MESSAGE_COLUMNS} {_OF_A_PERSONA}"
        " CROSS JOIN messages ON messages.id = (SELECT min(id) FROM messages AS later"
        " WHERE later.conversation_id = asked.conversation_id AND later.id > asked.id)"
        " WHERE liked AND asked.mark IS NULL"
        " AND json_extract(messages.why, '$.source') IN ('model', 'written', 'larger', 'history')"
        " ORDER BY ratings.id DESC",
        [persona_id],
    )
    rated = [(checksum, prompt, message_from_row(row)) for checksum, prompt, *row in rows]
    disliked = disliked_replies(db, persona_id)
    return [
        (prompt, reply)
        for checksum, prompt, reply in rated
        if checksum == _checksum(reply.text) and reply.text not in disliked
    ]


def _checksum(text: str) -> int:
    wording = " ".join(re.findall(r"\w+", text.casefold())) or text
    return zlib.crc32(wording.encode(errors="replace"))
