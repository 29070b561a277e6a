"""A failing disk or store gets one clear line, and the user's file stays as it was."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from sqlite_utils import Migrations

from desktop_chat.chat.user_data import folder as user_data
from desktop_chat.core import paths
from desktop_chat.core.logs import log_failure, log_file
from desktop_chat.store import database
from desktop_chat.store.database import open_store
from desktop_chat.store.files import backups, checks
from desktop_chat.store.files.failures import DamagedStoreError, explain
from desktop_chat.store.migrations import m001_conversations

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX modes and limits")
TEXTS = [f"message {number} " * 100 for number in range(20)]


@pytest.fixture
def store(write, command):
    """A store with messages, and the automatic backup that any command's change leaves."""
    write(*TEXTS)
    assert command("persona", "new", "Pia").exit_code == 0
    return paths.store_file()


def run_sql(store, script):
    with closing(sqlite3.connect(store)) as connection:
        connection.executescript(script)


def one_line(result):
    assert result.exit_code == 1
    (line,) = result.stderr.splitlines()
    return line


def zero_a_page_of_messages(content):
    page = content.index(b"message 9 message") // 4096 * 4096
    return content[:page] + bytes(4096) + content[page + 4096 :]


DAMAGE = {
    "header": lambda content: bytes(100) + content[100:],
    "cut short": lambda content: content[: len(content) // 2],
    "emptied": lambda content: b"",
    "one page": zero_a_page_of_messages,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_store_is_kept_and_restored(damage, store, command, home, saved_texts):
    damaged = damage(store.read_bytes())
    store.write_bytes(damaged)
    line = one_line(command("persona", "new", "Ola"))
    assert str(store) in line and "restore --automatic" in line
    assert store.read_bytes() == damaged
    assert command("restore", "--automatic").exit_code == 0
    assert saved_texts() == TEXTS
    assert [file.read_bytes() for file in home.glob("damaged/*/store.sqlite")] == [damaged]


def test_damage_in_a_large_store_never_reaches_the_backups(store, monkeypatch, snapshot):
    monkeypatch.setattr(checks, "SMALL_STORE_BYTES", 0)
    store.write_bytes(zero_a_page_of_messages(store.read_bytes()))
    before = snapshot(paths.backups_folder())
    with closing(open_store()) as db, pytest.raises(DamagedStoreError):
        backups.take_automatic_backup(db)
    assert snapshot(paths.backups_folder()) == before


def test_a_damaged_automatic_backup_is_passed_over(store, saved_texts):
    (latest,) = backups.automatic_backups()
    shutil.copy(latest, latest.with_name("store-2020-01-01.sqlite"))
    for file in (latest, store):
        file.write_bytes(b"noise" * 999)
    user_data.restore_automatic_backup()
    assert saved_texts() == TEXTS


def test_with_no_sound_backup_one_can_start_afresh(store, command, saved_texts):
    for file in (store, *backups.automatic_backups()):
        file.write_bytes(b"noise" * 999)
    assert "no usable automatic backup" in one_line(command("restore", "--automatic"))
    aside = user_data.start_afresh()
    assert saved_texts() == []
    assert (aside / "store.sqlite").read_bytes() == b"noise" * 999


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("PRAGMA user_version = 999", "newer version"),
        ("INSERT INTO _sqlite_migrations VALUES (99, 'desktop-chat', 'm999', '')", "newer version"),
        ("DROP TABLE _sqlite_migrations", "not a Desktop Chat store"),
    ],
)
def test_a_store_that_is_not_ours_to_write_is_left_alone(script, reason, store, command):
    run_sql(store, script)
    before = store.read_bytes()
    assert reason in one_line(command("persona", "new", "Ola"))
    assert reason in one_line(command("restore", "--automatic"))
    assert store.read_bytes() == before


def test_an_older_store_is_backed_up_and_then_upgraded(home):
    first_step = Migrations("desktop-chat")
    first_step(name="m001_conversations")(m001_conversations.apply)
    with closing(database.connect(database.make_data_folder() / "store.sqlite")) as old:
        first_step.apply(old)
        old_schema = old.schema
    with closing(open_store()) as db:
        assert checks.is_as_we_write_it(db)
    with closing(database.connect(backups.automatic_backups()[0])) as backup:
        assert backup.schema == old_schema


def test_a_full_disk_loses_nothing_that_was_saved(store, command, monkeypatch, saved_texts):
    connect = database.connect

    def connect_with_no_room(path):
        db = connect(path)
        db.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the present size.
        return db

    monkeypatch.setattr(database, "connect", connect_with_no_room)
    line = one_line(command("say", "A long story. " * 1400))
    assert "is full" in line and str(store) in line
    assert saved_texts() == TEXTS


@posix_only
def test_a_backup_that_does_not_fit_keeps_the_one_before(store, command, tmp_path, snapshot):
    import resource

    command("backup", tmp_path / "backup.zip")
    before = snapshot(tmp_path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        result = command("backup", tmp_path / "backup.zip", "--force")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "full" in one_line(result)
    assert snapshot(tmp_path) == before


@posix_only
def test_a_read_only_folder_can_be_read_and_backed_up_but_not_written(store, home, snapshot):
    # Root ignores file modes unless it gives up that right.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    app = [*as_a_user, sys.executable, "-m", "desktop_chat"]
    before = snapshot(home)
    home.chmod(0o500)
    try:
        read = subprocess.run([*app, "history"], capture_output=True, text=True)
        subprocess.run([*app, "backup", home.parent / "rescued.zip"], check=True)
        written = subprocess.run([*app, "persona", "new", "Ola"], capture_output=True, text=True)
    finally:
        home.chmod(0o700)
    assert TEXTS[-1] in read.stdout
    (line,) = written.stderr.splitlines()
    assert written.returncode == 1 and "read-only" in line and str(home) in line
    assert snapshot(home) == before


def test_a_bug_is_not_passed_off_as_a_disk_failure(db):
    with pytest.raises(sqlite3.Error) as bug:
        db.execute("SELECT nonsense")
    assert explain(bug.value) is None


def test_the_log_says_where_but_not_what(db):
    message = "my sister is expecting twins"
    try:
        try:
            float(message)
        except ValueError as error:
            raise KeyError(message) from error
    except KeyError as error:
        log_failure(error)
    log = log_file().read_text()
    assert "KeyError" in log and "ValueError" in log and "test_failures.py" in log
    assert "twins" not in log
