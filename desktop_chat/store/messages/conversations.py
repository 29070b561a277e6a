"""Queries on conversations and their messages."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from itertools import pairwise
from typing import Any

from sqlite_utils import Database

from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Conversation, Mark, Role, SavedMessage, Why
from desktop_chat.store.database import transaction
from desktop_chat.store.messages.titles import title_from

MESSAGE_COLUMNS = (
    "messages.id, messages.conversation_id, messages.role, messages.sender, messages.text,"
    " messages.time, messages.why, messages.mark"
)
MESSAGE_BEFORE = (
    "(SELECT max(id) FROM messages AS earlier"
    " WHERE earlier.conversation_id = reply.conversation_id AND earlier.id < reply.id)"
)
"""The id of what a reply answers, in a query that has `messages AS reply`."""
LAST_ID = 2**63 - 1
_PAGE = 1000
# An automatic title is read from the first messages each time and never stored, so erasing or
# rewriting them leaves none of their words behind.
_SELECT_CONVERSATIONS = """
    SELECT id, persona_id, title, updated, (SELECT name FROM personas WHERE id = persona_id), (
        SELECT json_group_array(substr(text, 1, 300)) FROM (
            SELECT text FROM messages WHERE conversation_id = conversations.id AND role = 'user'
            AND mark IS NOT 'danger' ORDER BY id LIMIT 4
        )
    ) FROM conversations"""


def start_conversation(db: Database, persona_id: int) -> Conversation:
    now = datetime.now()
    with transaction(db):
        (conversation_id,) = db.execute(
            "INSERT INTO conversations (persona_id, updated) VALUES (?, ?) RETURNING id",
            [persona_id, now.isoformat()],
        ).fetchone()
    return Conversation(conversation_id, persona_id, "", now)


def list_conversations(db: Database, persona_id: int) -> list[Conversation]:
    """The persona's chats with the user, the latest first. Imported ones are left out."""
    rows = db.execute(
        f"{_SELECT_CONVERSATIONS} WHERE persona_id = ? AND origin = 'chat'"
        " ORDER BY updated DESC, id DESC",
        [persona_id],
    )
    return [_conversation_from_row(row) for row in rows]


def get_conversation(db: Database, conversation_id: int) -> Conversation | None:
    row = db.execute(f"{_SELECT_CONVERSATIONS} WHERE id = ?", [conversation_id]).fetchone()
    return _conversation_from_row(row) if row else None


def rename_conversation(db: Database, conversation_id: int, title: str) -> None:
    """A blank title brings the automatic one back."""
    with transaction(db):
        db.execute(
            "UPDATE conversations SET title = ? WHERE id = ?",
            [" ".join(title.split()), conversation_id],
        )


def set_role_play(db: Database, conversation_id: int, is_on: bool) -> None:
    """While it is on, each new message is marked as play."""
    with transaction(db):
        db.execute("UPDATE conversations SET play = ? WHERE id = ?", [is_on, conversation_id])


def is_role_play(db: Database, conversation_id: int) -> bool:
    query = "SELECT 1 FROM conversations WHERE id = ? AND play"
    return db.execute(query, [conversation_id]).fetchone() is not None


def delete_conversation(db: Database, conversation_id: int) -> None:
    """Delete the rows. `chat.user_data.delete_conversation` clears the backups as well."""
    with transaction(db):
        db.execute("DELETE FROM conversations WHERE id = ?", [conversation_id])


def conversation_persona_id(db: Database, conversation_id: int) -> int | None:
    row = db.execute(
        "SELECT persona_id FROM conversations WHERE id = ?", [conversation_id]
    ).fetchone()
    return row[0] if row else None


def add_message(
    db: Database,
    conversation_id: int,
    role: Role,
    sender: str,
    text: str,
    why: Why | None = None,
    *,
    now: datetime | None = None,
) -> SavedMessage:
    now = now or datetime.now()
    time = now.replace(microsecond=0)
    with transaction(db):
        mark: Mark | None = "play" if is_role_play(db, conversation_id) else None
        (message_id,) = db.execute(
            "INSERT INTO messages (conversation_id, role, sender, text, time, why, mark)"
            " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
            [conversation_id, role, sender, text, time.isoformat(), write_why(why), mark],
        ).fetchone()
        db.execute(
            "UPDATE conversations SET updated = ? WHERE id = ?", [now.isoformat(), conversation_id]
        )
    return SavedMessage(message_id, conversation_id, role, sender, text, time, why, mark)


def get_message(db: Database, message_id: int) -> SavedMessage | None:
    row = db.execute(
        f"SELECT {MESSAGE_COLUMNS} FROM messages WHERE id = ?", [message_id]
    ).fetchone()
    return message_from_row(row) if row else None


def rewrite_message(
    db: Database, message_id: int, text: str, why: Why | None = None
) -> SavedMessage:
    """Replace a message's text and its explanation, keeping its place and time."""
    with transaction(db):
        db.execute(
            "UPDATE messages SET text = ?, why = ? WHERE id = ?",
            [text, write_why(why), message_id],
        )
        message = get_message(db, message_id)
    if message is None:
        raise UserError("That message has been deleted, so it cannot be changed.")
    return message


def mark_message(db: Database, message_id: int, mark: Mark | None) -> None:
    with transaction(db):
        db.execute("UPDATE messages SET mark = ? WHERE id = ?", [mark, message_id])


def delete_message(db: Database, message_id: int) -> None:
    with transaction(db):
        db.execute("DELETE FROM messages WHERE id = ?", [message_id])


def latest_messages(
    db: Database, conversation_id: int, limit: int, *, before_id: int = LAST_ID
) -> list[SavedMessage]:
    """Up to `limit` messages that precede `before_id`, oldest first."""
    rows = db.execute(
        f"SELECT {MESSAGE_COLUMNS} FROM messages WHERE conversation_id = ? AND id < ?"
        " ORDER BY id DESC LIMIT ?",
        [conversation_id, before_id, limit],
    )
    return [message_from_row(row) for row in reversed(rows.fetchall())]


def messages_after(
    db: Database, conversation_id: int, limit: int, *, after_id: int = 0
) -> list[SavedMessage]:
    """Up to `limit` messages that follow `after_id`, oldest first."""
    rows = db.execute(
        f"SELECT {MESSAGE_COLUMNS} FROM messages WHERE conversation_id = ? AND id > ?"
        " ORDER BY id LIMIT ?",
        [conversation_id, after_id, limit],
    )
    return [message_from_row(row) for row in rows]


def all_messages(db: Database, conversation_id: int) -> Iterator[SavedMessage]:
    """Every message, oldest first. Read by the page, so a slow reader never locks writers out."""
    after_id = 0
    while page := messages_after(db, conversation_id, _PAGE, after_id=after_id):
        yield from page
        after_id = page[-1].id


def count_messages(db: Database, conversation_id: int) -> int:
    count: int = db.execute(
        "SELECT count(*) FROM messages WHERE conversation_id = ?", [conversation_id]
    ).fetchone()[0]
    return count


def replies_to_other_messages(db: Database, persona_id: int, text: str, limit: int) -> set[str]:
    """The persona's opening replies in its latest `limit` chats, where the message was another."""
    rows = db.execute(
        "SELECT id FROM conversations WHERE persona_id = ? AND origin = 'chat'"
        " ORDER BY updated DESC LIMIT ?",
        [persona_id, limit],
    )
    opening = "SELECT role, text FROM messages WHERE conversation_id = ? ORDER BY id LIMIT 8"
    return {
        reply
        for (conversation_id,) in rows.fetchall()
        for (_, prompt), (role, reply) in pairwise(db.execute(opening, [conversation_id]))
        if role == "persona" and prompt != text
    }


def message_from_row(row: Sequence[Any]) -> SavedMessage:
    """Read a row of MESSAGE_COLUMNS."""
    message_id, conversation_id, role, sender, text, time, why, mark = row
    time = datetime.fromisoformat(time) if time else None
    return SavedMessage(message_id, conversation_id, role, sender, text, time, read_why(why), mark)


def _conversation_from_row(row: Sequence[Any]) -> Conversation:
    conversation_id, persona_id, title, updated, persona_name, opening = row
    title = title or title_from(json.loads(opening), persona_name)
    return Conversation(conversation_id, persona_id, title, datetime.fromisoformat(updated))


def write_why(why: Why | None) -> str | None:
    return json.dumps(asdict(why), ensure_ascii=False) if why else None


def read_why(stored: str | None) -> Why | None:
    if not stored:
        return None
    why = json.loads(stored)
    attention = tuple(map(tuple, why["attention"]))
    return Why(
        why["source"],
        tuple(why["evidence"]),
        why["confidence"],
        tuple(why["story"]),
        attention,
        why.get("kind", ""),
    )
