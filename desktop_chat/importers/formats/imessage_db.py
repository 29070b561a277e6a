"""The Messages database of a Mac, chat.db. It is Apple's schema, so its SQL is not in the store."""

import re
import sqlite3
import struct
from contextlib import closing
from datetime import datetime, timedelta

from desktop_chat.importers.reading import (
    OWNER,
    Chat,
    Reading,
    Skip,
    Source,
    UnknownFormatError,
    UnreadableError,
)

APP = "iMessage"
SIGNATURE = b"SQLite format 3\0"

_APPLE_EPOCH = datetime(2001, 1, 1)
_FIRST_REACTION_TYPE = 1000
_LENGTH_BYTES = {0x81: 2, 0x82: 4}
_OPTIONAL_COLUMNS = ("attributedBody", "associated_message_type", "item_type", "date_retracted")
_MAX_BYTES = 2_000_000_000
"""SQLite holds no larger database in memory."""
_LOG_HEADER = struct.Struct(">8xI4x8s8x")
_FRAME_HEADER = struct.Struct(">II8s8x")


def read(source: Source, reading: Reading) -> None:
    # In memory: SQLite would write the recent rows in -wal back into the original, and a copy on
    # disk would outlive a cancelled import.
    image = _whole(source)
    if log := source.beside(f"{source.path.name}-wal"):
        _apply_log(image, _whole(log))
    image[18:20] = b"\1\1"  # The header now says that there is no log to look for.
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(image)
            del image
            db.execute("PRAGMA temp_store = MEMORY")
            db.text_factory = lambda data: data.decode(errors="replace")
            _read_messages(db, reading)
    except sqlite3.DatabaseError as error:
        raise UnreadableError("the database is damaged. Copy it again.") from error


def _whole(source: Source) -> bytearray:
    data = bytearray()
    with source.binary() as stream:
        while chunk := stream.read(2**24):
            data += chunk
            if len(data) > _MAX_BYTES:
                raise UnreadableError(
                    "it passes the limit of 2 GB for a chat.db. Export it with imessage-exporter."
                )
    return data


def _apply_log(image: bytearray, log: bytearray) -> None:
    """Write in the log's committed pages: https://sqlite.org/fileformat2.html#walformat."""
    if len(log) < _LOG_HEADER.size:
        return
    size, salts = _LOG_HEADER.unpack_from(log)
    frame = _FRAME_HEADER.size + size
    pages: dict[int, int] = {}
    for at in range(_LOG_HEADER.size, len(log) - frame + 1, frame):
        page, pages_after_commit, own_salts = _FRAME_HEADER.unpack_from(log, at)
        if own_salts != salts or not 0 < page * size <= len(image) + len(log):
            return  # The rest is left from an earlier use of the file.
        pages[page] = at + _FRAME_HEADER.size
        if pages_after_commit:
            image += bytes(max(0, max(pages) * size - len(image)))
            for number, start in pages.items():
                image[(number - 1) * size : number * size] = log[start : start + size]
            pages.clear()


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
    # Messages keeps a deleted message for 30 days, listed here.
    recoverable = "chat_recoverable_message_join"
    has_deleted = "message_id" in _columns(db, recoverable)
    deleted = set(db.execute(f"SELECT message_id FROM {recoverable}")) if has_deleted else set()
    rows = db.execute(
        f"""SELECT message.ROWID, handle.id, is_from_me, date, text, {optional}
        FROM message LEFT JOIN handle ON handle.ROWID = handle_id ORDER BY message.ROWID"""
    )
    reading.start(APP)
    chats: dict[object, Chat] = {}
    for row_id, handle, is_from_me, date, text, archive, association, item_type, unsent in rows:
        try:
            if unsent or (row_id,) in deleted:
                reading.skip(Skip.DELETED)
                continue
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
