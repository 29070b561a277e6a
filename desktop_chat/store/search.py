"""Finding messages by their words or their ids."""

import json
import re
from collections.abc import Iterable

from sqlite_utils import Database

from desktop_chat.core.records import SavedMessage
from desktop_chat.store.conversations import MESSAGE_COLUMNS, message_from_row
from desktop_chat.store.database import transaction

# Thai, Japanese and Chinese put no spaces between words, so the word index cannot see inside them.
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")


def find_messages(db: Database, words: str, limit: int) -> list[SavedMessage]:
    """Messages of the user's chats that hold every word, or its beginning; the latest first."""
    conditions = [_holding(word, prefix=True) for word in words.replace("\0", " ").split()[:20]]
    if not conditions:
        return []
    rows = db.execute(
        f"SELECT {MESSAGE_COLUMNS} FROM messages"
        " JOIN conversations ON conversations.id = conversation_id WHERE origin = 'chat'"
        + "".join(f" AND messages.id IN ({query})" for query, _ in conditions)
        + " ORDER BY messages.id DESC LIMIT ?",
        [*(value for _, value in conditions), limit],
    )
    return [message_from_row(row) for row in rows]


def ids_with_word(db: Database, word: str) -> list[int]:
    """Every message that holds the word in any of its forms, whoever's it is."""
    query, value = _holding(word, prefix=False)
    (ids,) = db.execute(f"SELECT json_group_array(id) FROM ({query})", [value]).fetchone()
    return json.loads(ids)


def _holding(word: str, *, prefix: bool) -> tuple[str, str]:
    """A query for the ids of messages that hold the word, and its one parameter."""
    if UNSPACED.search(word) or not any(map(str.isalnum, word)):
        return "SELECT id FROM messages WHERE instr(text, ?)", word
    phrase = '"{}"'.format(word.replace('"', '""')) + "*" * prefix
    return "SELECT rowid AS id FROM message_words WHERE message_words MATCH ?", phrase


def get_messages(db: Database, ids: Iterable[int]) -> list[SavedMessage]:
    """The messages that still exist, in the order of `ids`."""
    rows = db.execute(
        f"SELECT {MESSAGE_COLUMNS} FROM json_each(?) AS wanted"
        " JOIN messages ON messages.id = wanted.value ORDER BY wanted.key",
        [json.dumps(list(map(int, ids)))],
    )
    return [message_from_row(row) for row in rows]


def purge_word_index(db: Database) -> None:
    """Rewrite the index, which otherwise keeps the words of deleted and edited messages."""
    with transaction(db):
        db.execute("INSERT INTO message_words (message_words) VALUES ('optimize')")
