"""Finding messages by their words or their ids."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from sqlite_utils import Database

from desktop_chat.core.records import SavedMessage
from desktop_chat.store.database import transaction
from desktop_chat.store.messages.conversations import MESSAGE_COLUMNS, message_from_row

# Thai, Japanese and Chinese put no spaces between words, so the word index cannot see inside them.
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")


@dataclass(frozen=True, slots=True)
class Found:
    message: SavedMessage
    persona_id: int
    persona_name: str
    is_imported: bool


def find_messages(db: Database, words: str, limit: int) -> list[Found]:
    """Messages that hold every word, in any form or as a word's beginning; the latest first.

    Up to `limit` from the user's chats, then as many imported ones, which are mostly older.
    """
    conditions = [_holding(word, prefix=True) for word in words.replace("\0", " ").split()[:20]]
    if not conditions:
        return []
    search = (
        f"SELECT persona_id, name, {MESSAGE_COLUMNS} FROM messages"
        " CROSS JOIN conversations ON conversations.id = conversation_id"
        " CROSS JOIN personas ON personas.id = persona_id WHERE origin = ? AND NOT pending"
        + "".join(f" AND messages.id IN ({query})" for query, _ in conditions)
        + " ORDER BY messages.time DESC, messages.id DESC LIMIT ?"
    )
    sought = [value for _, values in conditions for value in values]
    return [
        Found(message_from_row(row), persona_id, name, origin == "import")
        for origin in ("chat", "import")
        for persona_id, name, *row in db.execute(search, [origin, *sought, limit])
    ]


def ids_with_word(db: Database, word: str) -> list[int]:
    """Every message that holds the word in any of its forms, whoever's it is."""
    query, values = _holding(word, prefix=False)
    (ids,) = db.execute(f"SELECT json_group_array(id) FROM ({query})", values).fetchone()
    return json.loads(ids)


def _holding(word: str, *, prefix: bool) -> tuple[str, list[str]]:
    """A query for the ids of messages that hold the word, and its parameters."""
    if UNSPACED.search(word) or not any(map(str.isalnum, word)):
        return "SELECT id FROM messages WHERE instr(text, ?)", [word]
    phrase = '"{}"'.format(word.replace('"', '""'))
    query = "SELECT rowid AS id FROM message_words WHERE message_words MATCH ?"
    if not prefix:
        return query, [phrase]
    begun = "SELECT rowid FROM message_spellings WHERE message_spellings MATCH ?"
    return f"{query} UNION ALL {begun}", [phrase, f"{phrase}*"]


def get_messages(db: Database, ids: Iterable[int]) -> list[SavedMessage]:
    """The messages that still exist, in the order of `ids`."""
    rows = db.execute(
        f"SELECT {MESSAGE_COLUMNS} FROM json_each(?) AS wanted"
        " JOIN messages ON messages.id = wanted.value ORDER BY wanted.key",
        [json.dumps(list(map(int, ids)))],
    )
    return [message_from_row(row) for row in rows]


def purge_word_index(db: Database) -> None:
    """Rewrite the indexes, which otherwise keep the words of deleted and edited messages."""
    with transaction(db):
        for index in ("message_words", "message_spellings"):
            db.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
