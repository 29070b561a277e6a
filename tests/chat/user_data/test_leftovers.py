"""Stopped jobs leave nothing behind, and the user's own files are never removed."""

import errno
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from desktop_chat.chat.user_data import folder as user_data
from desktop_chat.core import paths
from desktop_chat.core.files import replacing, sweep_scratch
from desktop_chat.store.database import open_store
from desktop_chat.store.files import cleanup, own_files
from desktop_chat.store.files.failures import explain
from desktop_chat.store.files.in_use import sole_use

MINE = (
    "backups/thesis.docx",
    "backups/store-mine.sqlite",
    "personas/notes.txt",
    "personas/1/a.txt",
)


def killed_at(function, *arguments):
    """Run a command in a process that dies as it reaches `module:function`."""
    module, _, name = function.partition(":")
    program = (
        f"import os, {module}; {module}.{name} = lambda *_, **__: os._exit(9)\n"
        "from desktop_chat.cli.main import run; run()"
    )
    assert subprocess.run([sys.executable, "-c", program, *map(str, arguments)]).returncode == 9


@pytest.fixture
def holding(home, snapshot):
    return lambda word: [name for name, data in snapshot(home).items() if word in data.lower()]


@pytest.fixture
def secret(command):
    """The id of a fact of Pat's, who also has weights."""
    command("persona", "new", "Pat", "--fact", "I live in Zorbleton.")
    paths.persona_folder(4).mkdir(parents=True)
    (paths.persona_folder(4) / "subwords.json").write_text("zorb")
    listed = command("facts", "--persona", "Pat", "--search", "Zorbleton", "--json").stdout
    return json.loads(listed.splitlines()[0])["id"]


def test_a_killed_forget_is_finished_at_the_next_start(secret, command, holding):
    killed_at("desktop_chat.store.files.cleanup:_clear_copies", "forget", secret)
    assert holding(b"zorbleton")
    command("history")
    assert holding(b"zorbleton") == []


def test_a_forget_on_a_full_disk_says_so_and_is_finished_later(
    secret, command, holding, monkeypatch
):
    def no_room(db):
        error = sqlite3.OperationalError()
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    with monkeypatch.context() as full:
        full.setattr(cleanup, "_purge", no_room)
        result = command("forget", secret)
        assert "Zorbleton" in result.stdout and "next start" in result.stderr and result.exit_code
        assert command("history").exit_code == 0
    command("history")
    assert holding(b"zorbleton") == []


def test_a_persona_whose_folder_is_held_open_is_purged_all_the_same(
    secret, command, holding, monkeypatch
):
    def held_open(folder):
        raise PermissionError(errno.EACCES, "in use", str(folder))

    with monkeypatch.context() as windows:
        windows.setattr(own_files, "delete_persona_folder", held_open)
        assert "next start" in command("persona", "delete", "Pat", "--yes").stderr
    assert holding(b"zorbleton") == [] and holding(b"zorb")
    command("history")
    assert not paths.persona_folder(4).exists()


def test_deleting_a_persona_needs_a_yes_even_from_a_pipe(secret, command):
    assert command("persona", "delete", "Pat", input="").exit_code == 1
    assert "Pat" in command("persona", "list").stdout


def test_a_killed_erase_of_everything_is_finished_at_the_next_start(secret, command, holding, home):
    with sole_use(home):
        pass  # This process now lets go of the folder.
    killed_at("desktop_chat.store.files.own_files:_prune", "erase", "--yes")
    assert holding(b"zorb")
    assert command("history").exit_code == 0
    assert holding(b"zorb") == []


@pytest.mark.parametrize("moment", ["zipfile:ZipFile.close", "pathlib:Path.replace"])
def test_a_killed_backup_leaves_no_copy(moment, write, command, tmp_path):
    write("private")
    (out := tmp_path / "out").mkdir()
    killed_at(moment, "backup", out / "b.zip")
    if sys.platform != "linux" or moment.endswith("replace"):
        command("history")
    assert list(out.iterdir()) == []


def test_a_running_jobs_scratch_file_is_not_swept(db, tmp_path):
    with replacing(tmp_path / "file") as scratch:
        sweep_scratch()
        assert scratch.exists()


def test_nothing_removes_or_moves_a_file_of_the_users(write, command, home, tmp_path, snapshot):
    chat = write("hello")
    for name in MINE:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text("mine")
    user_data.back_up(tmp_path / "b.zip")
    user_data.restore(tmp_path / "b.zip")
    with closing(open_store()) as db:
        user_data.delete_conversation(db, chat)
    user_data.restore_automatic_backup()
    command("persona", "delete", "Mira", "--yes")
    user_data.start_afresh()
    write("again")
    user_data.move_data_folder(tmp_path / "away")
    user_data.erase_everything()
    (home / "moved-to.txt").unlink()
    user_data.erase_everything()
    assert sorted(name.as_posix() for name in snapshot(home)) == sorted(MINE)
    assert not snapshot(tmp_path / "away")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_met_by_a_native_library_is_no_bug():
    from tokenizers import Tokenizer, models

    with pytest.raises(Exception, match="os error") as failure:
        Tokenizer(models.BPE()).save("/dev/full")
    assert "is full" in explain(failure.value)
