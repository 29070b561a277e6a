"""Queries for erasing: every text in the store, changing one, fingerprints and the last offer."""

import json
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator

from sqlite_utils import Database

from desktop_chat.core.erasure import Mention, Place
from desktop_chat.core.records import SavedMessage
from desktop_chat.store.files import word_indexes
from desktop_chat.store.messages import LAST_ID, MESSAGE_COLUMNS, message_from_row

LABELS = {"conversations": ("title",), "personas": ("description", "greeting")}
"""Text in rows that must stay. In any other table but `messages`, a row goes with its words."""
LESSONS = ("taught_prompts", "taught_replies", "corrections")
_HANDLED_APART = {"messages", "facts", "erasure_offers", "starters"}
_NOT_PROSE = {"encoder"}
_INDEXED_AS_WRITTEN = (
    "length(CAST(text AS BLOB)) = length(text) AND NOT instr(text, '_') AND length(text) < 32768"
)
"""The word index drops accents, splits at an underscore and cuts very long words short."""


def erasure_count(db: Database) -> int:
    """Rises with every erase, so that what holds text in memory can tell when to drop it."""
    return int(db.execute("SELECT coalesce(max(id), 0) FROM erasures").fetchone()[0])


def fingerprints(db: Database) -> list[tuple[bytes, bytes, bool]]:
    """Each erased phrase: a salt, its words' hashes, and whether it can only mean one thing."""
    return db.execute("SELECT salt, fingerprints, certain FROM erasures ORDER BY id").fetchall()


def add_fingerprints(db: Database, salt: bytes, hashes: bytes) -> None:
    query = "INSERT INTO erasures (salt, fingerprints, certain) VALUES (?, ?, 1)"
    db.execute(query, [salt, hashes])


def place_of(table: str, row_id: int, column: str = "text") -> Place:
    return Place(table, column, f"[{row_id}]")


def row_id(place: Place) -> int:
    return int(json.loads(place.key)[0])


def messages_holding(
    db: Database, may_hold: Callable[[str], bool], ids: Collection[int] = ()
) -> list[tuple[SavedMessage, bool]]:
    """Those with the ids, or whose text or explanation passes; each with whether it is imported.

    A text must pass `may_hold` just when one of its words would.
    """
    texts = db.execute(
        "SELECT id, text || ' ' || replace(coalesce(why, ''), '\\n', ' ') FROM messages"
        f" WHERE why IS NOT NULL OR NOT ({_INDEXED_AS_WRITTEN})"
    )
    found = [*ids, *(one for one, text in texts if may_hold(text)), *_indexed(db, may_hold)]
    rows = db.execute(
        f"SELECT origin = 'import', {MESSAGE_COLUMNS} FROM messages"
        " JOIN conversations ON conversations.id = conversation_id"
        " WHERE messages.id IN (SELECT value FROM json_each(?)) ORDER BY messages.id",
        [json.dumps(found)],
    )
    return [(message_from_row(row[1:]), bool(row[0])) for row in rows]


def _indexed(db: Database, is_wanted: Callable[[str], bool]) -> list[int]:
    """The messages that the word index can speak for, and that have a wanted word."""
    db.execute(
        "CREATE VIRTUAL TABLE IF NOT EXISTS temp.spellings"
        " USING fts5vocab (main, message_spellings, row)"
    )
    words = [word for (word,) in db.execute("SELECT term FROM temp.spellings")]
    query = (
        f"SELECT id FROM messages WHERE {_INDEXED_AS_WRITTEN}"
        " AND id IN (SELECT rowid FROM message_spellings WHERE message_spellings MATCH ?)"
    )
    wanted = (word for word in words if word.isascii() and is_wanted(word))
    return [one for word in wanted for (one,) in db.execute(query, [f'"{word}"'])]


def other_texts(db: Database) -> Iterator[tuple[Place, str]]:
    """Every table is searched, so that one added later cannot be overlooked."""
    for name in _tables(db):
        columns = [column.name for column in db.table(name).columns if column.type == "TEXT"]
        for column in LABELS.get(name, [one for one in columns if one not in _NOT_PROSE]):
            query = f'SELECT json_array({_key(db, name)}), "{column}" FROM "{name}"'
            for key, text in db.execute(query).fetchall():
                if text and isinstance(text, str):
                    yield Place(name, column, key), text


def text_at(db: Database, place: Place) -> str | None:
    if place.table not in db.table_names() or place.column not in db[place.table].columns_dict:
        return None
    where, key = _row(db, place)
    row = db.execute(f'SELECT "{place.column}" FROM "{place.table}" {where}', key).fetchone()
    return row[0] if row else None


def reword(db: Database, place: Place, text: str) -> None:
    where, key = _row(db, place)
    db.execute(f'UPDATE "{place.table}" SET "{place.column}" = ? {where}', [text, *key])


def delete_row(db: Database, place: Place) -> None:
    where, key = _row(db, place)
    db.execute(f'DELETE FROM "{place.table}" {where}', key)


def reword_message(db: Database, message_id: int, text: str) -> None:
    """Triggers keep indexes and vectors in step. The evidence goes, since it quotes too."""
    db.execute(
        "UPDATE messages SET text = ?, why = json_set(why, '$.evidence', json('[]'),"
        " '$.story', json('[]'), '$.attention', json('[]')) WHERE id = ?",
        [text, message_id],
    )


def delete_derived(db: Database, message_ids: Collection[int]) -> None:
    """Delete what any table, facts apart, worked out from these messages."""
    for name in _tables(db):
        table = db.table(name)
        links = {key.column for key in table.foreign_keys if key.other_table == "messages"}
        for column in links | ({"message_id"} & set(table.columns_dict)):
            db.execute(
                f'DELETE FROM "{name}" WHERE "{column}" IN (SELECT value FROM json_each(?))',
                [json.dumps(list(message_ids))],
            )


def undo_effects(db: Database, message: SavedMessage) -> None:
    """Take back what a message did without leaving its id: ending a fact, and being corrected."""
    # A fact ends at its message's time, which tells which message it was only if no other has it.
    db.execute(
        "UPDATE facts SET ended = NULL WHERE ended = :time AND time < :time AND NOT EXISTS"
        " (SELECT 1 FROM messages WHERE time = :time AND role = 'user' AND id != :id)"
        " AND NOT EXISTS (SELECT 1 FROM facts AS later WHERE later.id > facts.id AND ended IS NULL"
        " AND (persona_id IS facts.persona_id AND node = facts.node AND relation = facts.relation)"
        " AND time > :time)",
        {"time": message.time and message.time.isoformat(), "id": message.id},
    )
    corrected = db.execute(
        "DELETE FROM corrections WHERE prompt = ?"
        " AND persona_id = (SELECT persona_id FROM conversations WHERE id = ?)"
        " RETURNING persona_id, prompt",
        [message.text, message.conversation_id],
    ).fetchall()
    db.conn.executemany("DELETE FROM taught_prompts WHERE persona_id = ? AND text = ?", corrected)


def voices_that_read(db: Database, message_ids: Collection[int]) -> list[str]:
    """The names of the trained personas to whom any of the messages belong."""
    rows = db.execute(
        "SELECT DISTINCT name FROM messages"
        " JOIN conversations ON conversations.id = conversation_id"
        " JOIN personas ON personas.id = persona_id"
        " WHERE messages.id IN (SELECT value FROM json_each(?)) AND version IS NOT NULL",
        [json.dumps(list(message_ids))],
    )
    return sorted(name for (name,) in rows)


def texts_marked_wrong(db: Database) -> set[str]:
    return {text for (text,) in db.execute("SELECT text FROM messages WHERE mark = 'wrong'")}


def chat_message_ids(db: Database, before_id: int) -> list[int]:
    """Of every conversation with the user; imported ones are left out."""
    rows = db.execute(
        "SELECT messages.id FROM conversations JOIN messages ON conversations.id = conversation_id"
        " WHERE origin = 'chat' AND messages.id < ?",
        [before_id],
    )
    return [message_id for (message_id,) in rows]


def delete_messages(db: Database, message_ids: Collection[int]) -> None:
    """With the conversations that this leaves empty."""
    wanted = [json.dumps(list(message_ids))]
    among = "FROM messages WHERE id IN (SELECT value FROM json_each(?))"
    chats = db.execute(f"SELECT DISTINCT conversation_id {among}", wanted).fetchall()
    delete_derived(db, message_ids)
    db.execute(f"DELETE {among}", wanted)
    db.conn.executemany(
        "DELETE FROM conversations WHERE id = ?"
        " AND NOT EXISTS (SELECT 1 FROM messages WHERE conversation_id = conversations.id)",
        chats,
    )


def save_offer(db: Database, mentions: Iterable[Mention]) -> None:
    """In place of the one before."""
    db.execute("DELETE FROM erasure_offers")
    db.conn.executemany(
        "INSERT INTO erasure_offers (table_name, column_name, row_key, spans, checksum,"
        " last_message) VALUES (?, ?, ?, ?, ?, (SELECT coalesce(max(id), 0) FROM messages))",
        [
            (m.place.table, m.place.column, m.place.key, json.dumps(m.spans), _checksum(m.text))
            for m in mentions
        ],
    )


def last_offer(db: Database, reply_id: int = LAST_ID) -> list[Mention | None]:
    """In the order listed, with None for a text that has changed since.

    It is empty if it was made after that reply, since a yes to the reply must not agree to it.
    """
    rows = db.execute(
        "SELECT table_name, column_name, row_key, spans, checksum FROM erasure_offers"
        " WHERE last_message < ? ORDER BY id",
        [reply_id],
    ).fetchall()
    offer: list[Mention | None] = []
    for table, column, key, spans, checksum in rows:
        text = text_at(db, place := Place(table, column, key)) or ""
        mention = Mention(place, text, tuple(map(tuple, json.loads(spans))))
        offer.append(mention if text and _checksum(text) == checksum else None)
    return offer


def _checksum(text: str) -> int:
    """Short, so that it can tell a change but cannot confirm a guess at a deleted text."""
    return zlib.crc32(text.encode(errors="replace")) & 0xFFFF


def _row(db: Database, place: Place) -> tuple[str, list[object]]:
    key = json.loads(place.key)
    return f"WHERE ({_key(db, place.table)}) = ({', '.join('?' * len(key))})", key


def _key(db: Database, table: str) -> str:
    return ", ".join(f'"{column}"' for column in db.table(table).pks)


def _tables(db: Database) -> list[str]:
    hidden = ("sqlite_", "_", *word_indexes(db))
    names = db.table_names()
    return [name for name in names if not name.startswith(hidden) and name not in _HANDLED_APART]
