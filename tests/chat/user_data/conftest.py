from contextlib import closing

import pytest
from click.testing import CliRunner

from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.cli.main import cli
from desktop_chat.store.database import open_store
from desktop_chat.store.messages import conversations


@pytest.fixture
def command():
    """Run a command in this process."""

    def run(*arguments, **options):
        return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, **options)

    return run


@pytest.fixture
def write():
    """Save the texts as a new conversation with the first starter, and return its id."""

    def save(*texts):
        with closing(open_store()) as db:
            chat = conversations.start_conversation(db, find_persona(db, None).id)
            for text in texts:
                conversations.add_message(db, chat.id, "user", "You", text)
        return chat.id

    return save


@pytest.fixture
def saved_texts():
    def read():
        with closing(open_store()) as db:
            return [text for (text,) in db.execute("SELECT text FROM messages ORDER BY id")]

    return read


@pytest.fixture
def snapshot():
    """Every file under a folder, with its bytes. The log and the lock hold none of the data."""

    def read(folder):
        files = (file for file in folder.rglob("*") if file.suffix not in (".log", ".lock"))
        return {file.relative_to(folder): file.read_bytes() for file in files if file.is_file()}

    return read
