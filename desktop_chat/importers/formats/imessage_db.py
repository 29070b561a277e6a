"""The Messages database of a Mac, chat.db. It is Apple's schema, so its SQL is not in the store."""

import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from desktop_chat.importers.reading.chats import (
    OWNER,
    Chat,
    Reading,
    Skip,
    UnknownFormatError,
    UnreadableError,
)
from desktop_chat.importers.reading.sources import Source

APP = "iMessage"
SIGNATURE = b"SQLite format 3\0"

_APPLE_EPOCH = datetime(2001, 1, 1)
_FIRST_REACTION_TYPE = 1000
_LENGTH_BYTES = {0x81: 2, 0x82: 4}
_OPTIONAL_COLUMNS = ("attributedBody", "associated_message_type", "item_type")


def read(source: Source, reading: Reading) -> None:
    # SQLite needs a real file, and would write the recent rows in -wal back into the original.
    with tempfile.TemporaryDirectory() as folder:
        for part, name in ((source, "db"), (source.beside(f"{source.path.name}-wal"), "db-wal")):
            if part:
                with part.binary() as original, Path(folder, name).open("wb") as copy:
                    shutil.copyfileobj(original, copy)
        try:
            with closing(sqlite3.connect(Path(folder, "db"))) as db:
                db.text_factory = lambda data: data.decode(errors="replace")
                _read_messages(db, reading)
        except sqlite3.DatabaseError as error:
            raise UnreadableError("the database is damaged. Copy it again.") from error


def attributed_text(archive: bytes) -> str:
    """The string in an `attributedBody`, which is an archived NSAttributedString."""
    _, _, rest = archive.partition(b"NSString")
    _, _, rest = rest.partition(b"\x01\x2b")
    if not rest:
        return ""
    width = _LENGTH_BYTES.get(rest[0], 0)
    length = int.from_bytes(rest[1 : 1 + width], "little") if width else rest[0]
    return rest[1 + width : 1 + width + length].decode(errors="replace")


def _read_messages(db: sqlite3.Connection, reading: Reading) -> None:
    columns = _columns(db, "message")
    if not {"text", "handle_id", "date", "is_from_me"} <= columns or not _columns(db, "handle"):
        raise UnknownFormatError("it is a database, but not the chat.db of Apple's Messages.")
    optional = ", ".join(name if name in columns else "NULL" for name in _OPTIONAL_COLUMNS)
    has_chats = bool(_columns(db, "chat_message_join"))
    chat_of = (
        dict(db.execute("SELECT message_id, chat_id FROM chat_message_join")) if has_chats else {}
    )
    titles = _chat_titles(db)
    rows = db.execute(
        f"""SELECT message.ROWID, handle.id, is_from_me, date, text, {optional}
        FROM message LEFT JOIN handle ON handle.ROWID = handle_id ORDER BY message.ROWID"""
    )
    reading.start(APP)
    chats: dict[object, Chat] = {}
    for row_id, handle, is_from_me, date, text, archive, association, item_type in rows:
        try:
            if (association or 0) >= _FIRST_REACTION_TYPE or item_type:
                reading.skip(Skip.NOTICE if item_type else Skip.REACTION)
                continue
            key = chat_of.get(row_id, handle)
            if key not in chats:
                chats[key] = reading.start(APP, *titles.get(key, (handle or "", str(key))))
            text = str(text or attributed_text(archive or b"")).replace("\ufffc", "")
            reading.add(chats[key], OWNER if is_from_me else handle or "", text, _time(date))
        except (TypeError, OverflowError):
            reading.skip(Skip.DAMAGED)


def _chat_titles(db: sqlite3.Connection) -> dict[object, tuple[str, str]]:
    """Each chat's name and identity. A person's SMS and iMessage chats share both."""
    columns = _columns(db, "chat")
    if "chat_identifier" not in columns:
        return {}
    title = "display_name" if "display_name" in columns else "NULL"
    rows = db.execute(f"SELECT ROWID, {title}, chat_identifier FROM chat")
    return {
        key: (str(name or re.sub(r"^chat\d+$", "", str(address or ""))), str(address or key))
        for key, name, address in rows
    }


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    """Old databases lack columns. A view, which could compute for ever, counts as no table."""
    rows = db.execute(
        """SELECT info.name FROM sqlite_master, pragma_table_info(sqlite_master.name) AS info
        WHERE sqlite_master.type = 'table' AND sqlite_master.name = ?""",
        [table],
    )
    return {name for (name,) in rows}


def _time(date: int | None) -> datetime | None:
    """Nanoseconds since macOS 10.13, seconds before."""
    if not date:
        return None
    return _APPLE_EPOCH + timedelta(microseconds=date // 1000 if date > 10**11 else date * 10**6)
