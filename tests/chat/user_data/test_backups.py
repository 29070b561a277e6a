import io
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from desktop_chat.chat.user_data import folder as user_data
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.core.settings import Settings, load_settings, save_settings
from desktop_chat.store.database import open_store
from desktop_chat.store.files import backups
from desktop_chat.store.personas import get_persona, update_persona


def add_weights(persona_id, content):
    file = paths.persona_folder(persona_id) / "1" / "weights.safetensors"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file


def take_automatic_backup():
    with closing(open_store()) as db:
        backups.take_automatic_backup(db)


@pytest.fixture
def backup(tmp_path, write):
    write("before")
    add_weights(1, b"old weights")
    save_settings(Settings(device="cpu"))
    user_data.back_up(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_restore_brings_back_messages_weights_and_settings(backup, command, home, saved_texts):
    assert command("erase", "--yes").exit_code == 0
    assert command("restore", backup).exit_code == 0
    assert saved_texts() == ["before"]
    assert (home / "personas/1/1/weights.safetensors").read_bytes() == b"old weights"
    assert load_settings() == Settings(device="cpu")


@pytest.mark.skipif(sys.platform == "win32", reason="file modes are POSIX")
def test_only_the_owner_can_read_the_data_and_its_copies(backup, home):
    user_data.restore(backup)
    take_automatic_backup()
    files = [file for file in home.rglob("*") if file.is_file()]
    assert not [path for path in (home, backup, *files) if path.stat().st_mode & 0o077]


def test_a_restore_can_be_undone(backup, write, saved_texts):
    write("after")
    weights = add_weights(2, b"new weights")
    kept = user_data.restore(backup)
    assert saved_texts() == ["before"] and not weights.exists()
    user_data.restore(kept)
    assert saved_texts() == ["before", "after"] and weights.exists()


def test_an_automatic_backup_is_matched_to_the_weights_that_are_left(write, db):
    write("hello")
    update_persona(db, replace(get_persona(db, 1), version=7))
    take_automatic_backup()
    db.close()
    kept, orphan = add_weights(1, b"another version"), add_weights(9, b"a later persona")
    before_restore = user_data.restore_automatic_backup()
    with closing(open_store()) as restored:
        assert get_persona(restored, 1).version == 1
    assert kept.exists() and not orphan.exists()
    user_data.restore(before_restore)
    assert orphan.exists()


def with_member(name):
    def change(backup):
        with zipfile.ZipFile(backup, "a") as archive:
            archive.writestr(name.format(outside=backup.parent / "outside"), "text")

    return change


def with_store(change_file):
    def change(backup):
        store = backup.with_name("edited.sqlite")
        store.write_bytes(zipfile.ZipFile(io.BytesIO(backup.read_bytes())).read("store.sqlite"))
        change_file(store)
        with zipfile.ZipFile(backup, "w") as archive:
            archive.write(store, "store.sqlite")
        store.unlink()

    return change


def with_sql(script):
    def run(store):
        with closing(sqlite3.connect(store)) as connection:
            connection.executescript(script)

    return with_store(run)


TRIGGER = "CREATE TRIGGER extra AFTER INSERT ON messages BEGIN DELETE FROM personas; END"
BAD_BACKUPS = {
    "parent": (with_member("../../outside"), "it holds"),
    "nested parent": (with_member("personas/1/../../../../outside"), "it holds"),
    "absolute": (with_member("{outside}"), "it holds"),
    "backslashes": (with_member("personas/1/a\\..\\..\\outside"), "it holds"),
    "folder marker": (with_member("moved-to.txt"), "it holds"),
    "cut short": (lambda file: file.write_bytes(file.read_bytes()[:2000]), "damaged"),
    "another zip": (lambda file: zipfile.ZipFile(file, "w").close(), "no store.sqlite"),
    "empty store": (with_store(lambda store: store.write_bytes(b"")), "empty"),
    "damaged store": (with_store(lambda store: store.write_bytes(b"text" * 999)), "damaged"),
    "newer store": (with_sql("PRAGMA user_version = 999"), "newer version"),
    "own trigger": (with_sql(TRIGGER), "another program"),
    "path as version": (with_sql("UPDATE personas SET version = '../..'"), "another program"),
}


@pytest.mark.parametrize(("spoil", "reason"), BAD_BACKUPS.values(), ids=BAD_BACKUPS)
def test_a_bad_backup_is_named_and_changes_nothing(spoil, reason, backup, tmp_path, snapshot):
    spoil(backup)
    before = snapshot(tmp_path)
    with pytest.raises(UserError, match=reason) as refusal:
        user_data.restore(backup)
    assert str(backup) in str(refusal.value)
    assert snapshot(tmp_path) == before


def test_backup_replaces_neither_a_file_nor_the_store_unasked(backup, command, tmp_path, snapshot):
    before = snapshot(tmp_path)
    assert "--force" in command("backup", backup).stderr
    assert "its own data" in command("backup", paths.store_file(), "--force").stderr
    assert snapshot(tmp_path) == before


def test_erase_asks_first_and_takes_only_our_files(backup, command, home, snapshot):
    user_data.restore(backup)
    take_automatic_backup()
    (home / "window.json").write_text("{}")
    (home / "shopping.txt").write_text("milk")
    before = snapshot(home)
    assert command("erase", input="n\n").exit_code == 1
    assert snapshot(home) == before
    assert command("erase", input="y\n").exit_code == 0
    assert list(snapshot(home).values()) == [b"milk"]


def test_data_that_another_process_has_open_can_be_backed_up_but_not_replaced(backup, command):
    program = "from desktop_chat.store.database import *; open_store(); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as window:
        window.stdout.readline()
        assert command("backup", backup, "--force").exit_code == 0
        assert "in use" in command("restore", backup).stderr
        assert "in use" in command("erase", "--yes").stderr
        window.kill()
    assert command("restore", backup).exit_code == 0


def test_a_deleted_conversation_is_in_no_file(backup, write, home, snapshot, saved_texts):
    secret = write("my password is xylophonist")
    take_automatic_backup()
    backups.automatic_backups()[0].rename(home / "backups/store-2020-01-01.sqlite")
    user_data.back_up(backup)
    kept = user_data.restore(backup)
    with closing(open_store()) as db:
        user_data.delete_conversation(db, secret)
    assert not kept.exists()
    assert not [name for name, content in snapshot(home).items() if b"lophon" in content]
    user_data.restore_automatic_backup()
    assert saved_texts() == ["before"]


def test_automatic_backups_follow_changes_and_keep_three_days(write, home):
    write("first")
    take_automatic_backup()
    (today,) = backups.automatic_backups()
    for day in range(1, 5):
        (home / f"backups/store-2020-01-0{day}.sqlite").write_bytes(today.read_bytes())
    os.utime(today, (0, 0))
    write("a later thought")
    with closing(open_store()) as db:
        backups.keep_automatic_backup(db)
    assert b"a later thought" in today.read_bytes()
    earlier = [file.stem for file in backups.automatic_backups()[1:]]
    assert earlier == ["store-2020-01-04", "store-2020-01-03"]


def test_the_data_folder_moves_away_and_back(backup, home, tmp_path, snapshot, saved_texts):
    before = snapshot(home)
    (tmp_path / "documents").mkdir()
    (tmp_path / "documents/letter.txt").write_text("Dear")
    moved = user_data.move_data_folder(tmp_path / "documents")
    assert moved == paths.data_folder() == tmp_path / "documents/desktop-chat"
    assert snapshot(moved) == before
    assert [file.name for file in home.iterdir()] == ["moved-to.txt"]
    user_data.move_data_folder(home)
    assert saved_texts() == ["before"] and not snapshot(moved)


def test_an_unplugged_data_folder_is_not_made_anew(backup, tmp_path):
    moved = user_data.move_data_folder(tmp_path / "stick")
    moved.rename(tmp_path / "unplugged")
    with pytest.raises(UserError, match="cannot be found"):
        open_store()
    assert not moved.exists()


@pytest.mark.parametrize(
    "content", ["", "[]", "7", '{"device": "tpu"}', '{"adventurousness": "a"}']
)
def test_unreadable_settings_give_the_defaults(content, home):
    save_settings(Settings("cpu", 1))
    (home / "settings.json").write_text(content)
    assert load_settings() == Settings()
