import sqlite3
import tempfile
from contextlib import closing

import pytest

AT_NOON = "2024-03-25 12:00:00"


def archived(text):
    data = text.encode()
    width = 0 if len(data) < 128 else 2 if len(data) < 2**15 else 4
    length = {0: b"", 2: b"\x81", 4: b"\x82"}[width] + len(data).to_bytes(width or 1, "little")
    return b"streamtyped NSString\x01\x94\x84\x01\x2b" + length + data + b"\x86\x84"


def test_imessage_reads_archived_text_and_recent_rows_without_touching_the_files(save, rows):
    path = save(b"", "chat.db")
    said = ["é", "é" * 100, "é" * 40_000]
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE handle (id); INSERT INTO handle VALUES ('bo@example.com');
            CREATE TABLE message (text, attributedBody, handle_id, is_from_me, date);
            INSERT INTO message VALUES ('old' || char(65532), NULL, 1, 0, 733060800);"""
        )
        for text in said:
            db.execute("INSERT INTO message VALUES (NULL, ?, 1, 1, 733060800e9)", [archived(text)])
        before = {file: file.read_bytes() for file in path.parent.iterdir()}
        assert rows(path) == [
            ("bo@example.com", "old", AT_NOON),
            *(("Me", t, AT_NOON) for t in said),
        ]
        assert before == {file: file.read_bytes() for file in path.parent.iterdir()}


@pytest.fixture
def messages(save):
    """A database that Messages still has open, so that its latest rows are only in the log."""
    path = save(b"", "chat.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE handle (id);
            CREATE TABLE message (text, date_retracted, handle_id, is_from_me, date);
            CREATE TABLE chat_recoverable_message_join (chat_id, message_id, delete_date);"""
        )

        def add(text, retracted=0):
            db.execute("INSERT INTO message VALUES (?, ?, 0, 1, 733060800)", [text, retracted])

        yield path, db, add


def test_deleted_and_unsent_messages_are_left_out_and_no_copy_is_made(messages, rows, monkeypatch):
    path, db, add = messages
    add("kept"), add("deleted"), add("unsent", 733060900)
    db.execute("INSERT INTO chat_recoverable_message_join VALUES (1, 2, 733060900)")
    monkeypatch.setattr(tempfile, "tempdir", str(path.parent / "nowhere"))
    assert [text for _, text, _ in rows(path)] == ["kept"]


def test_stale_and_uncommitted_parts_of_the_log_are_ignored(messages, rows):
    path, db, add = messages
    for number in range(20):
        add(f"old {number}")
    db.execute("PRAGMA wal_checkpoint(RESTART)")
    db.execute("DELETE FROM message WHERE text != 'old 0'")
    assert [text for _, text, _ in rows(path)] == ["old 0"]
    db.executescript("PRAGMA cache_size = 1; BEGIN")
    add("never committed " * 20_000)
    assert [text for _, text, _ in rows(path)] == ["old 0"]
