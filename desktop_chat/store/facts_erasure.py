"""Taking words out of every table, and out of the file's free space."""

from collections.abc import Callable, Iterator, Sequence

from sqlite_utils import Database

from desktop_chat.core.records import SavedMessage
from desktop_chat.store.conversations import MESSAGE_COLUMNS, message_from_row

_HANDLED_APART = {"messages", "conversations", "personas", "facts", "erasures"}


def erasure_count(db: Database) -> int:
    """Rises with every erase, so that what holds text in memory can tell when to drop it."""
    return int(db.execute("SELECT coalesce(max(id), 0) FROM erasures").fetchone()[0])


def fingerprints(db: Database) -> list[tuple[bytes, bytes]]:
    """Each erased phrase, as a salt and its words' hashes."""
    return db.execute("SELECT salt, fingerprints FROM erasures ORDER BY id").fetchall()


def add_fingerprints(db: Database, salt: bytes, hashes: bytes) -> None:
    db.execute("INSERT INTO erasures (salt, fingerprints) VALUES (?, ?)", [salt, hashes])


def messages_to_check(db: Database) -> Iterator[tuple[SavedMessage, int]]:
    """Every message, with its persona."""
    rows = db.execute(
        f"SELECT {MESSAGE_COLUMNS}, persona_id FROM messages"
        " JOIN conversations ON conversations.id = conversation_id"
    )
    for *message, persona_id in rows:
        yield message_from_row(message), persona_id


def reword_message(db: Database, message_id: int, text: str) -> None:
    """Triggers keep indexes and vectors in step. The evidence goes, since it quotes too."""
    db.execute(
        "UPDATE messages SET text = ?, why = json_set(why, '$.evidence', json('[]'),"
        " '$.story', json('[]'), '$.attention', json('[]')) WHERE id = ?",
        [text, message_id],
    )


def reword_labels(db: Database, reword: Callable[[str], str]) -> None:
    """Text in rows that must stay."""
    places = (("conversations", "title"), ("personas", "description"), ("personas", "greeting"))
    for table, column in places:
        for row_id, text in db.execute(f"SELECT id, {column} FROM {table}").fetchall():
            if (clean := reword(text)) != text:
                db.execute(f"UPDATE {table} SET {column} = ? WHERE id = ?", [clean, row_id])


def delete_rows_holding(db: Database, holds: Callable[[str], bool]) -> None:
    """Search every other table, so that one added later cannot be overlooked."""
    for name in _tables(db, "table"):
        columns = [column.name for column in db.table(name).columns if column.type == "TEXT"]
        if name in _HANDLED_APART or not columns:
            continue
        listed = ", ".join(f'"{column}"' for column in columns)
        match = " AND ".join(f'"{column}" IS ?' for column in columns)
        rows = db.execute(f'SELECT DISTINCT {listed} FROM "{name}"').fetchall()
        doomed = [row for row in rows if holds(" ".join(str(cell or "") for cell in row))]
        db.conn.executemany(f'DELETE FROM "{name}" WHERE {match}', doomed)


def purge(db: Database) -> None:
    """Drop deleted words from word indexes and stale copies from pages. Not in a transaction."""
    with db.conn:
        for name in _tables(db, "virtual"):
            db.execute(f"""INSERT INTO "{name}" ("{name}") VALUES ('optimize')""")
    db.execute("VACUUM")


def _tables(db: Database, kind: str) -> Sequence[str]:
    rows = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'").fetchall()
    virtual = [name for name, sql in rows if "using fts5 " in sql.lower().replace("(", " ")]
    if kind == "virtual":
        return virtual
    hidden = ("sqlite_", "_", *virtual)
    return [name for name, _ in rows if not name.startswith(hidden)]
