import re
from datetime import datetime, timedelta

import pytest

from desktop_chat.chat.voices.pipeline import learn_voice
from desktop_chat.chat.voices.records import VoiceRequest


@pytest.fixture
def on_disk(home):
    """The names of the files that hold a word, given in lower case."""

    def search(word):
        files = [file for file in home.rglob("*") if file.is_file()]
        # A timestamp's microseconds can spell a number by chance.
        held = {file: re.sub(rb":\d\d\.\d{6}", b"", file.read_bytes().lower()) for file in files}
        return [file.name for file in files if word.encode() in held[file]]

    return search


@pytest.fixture
def texts(db):
    return lambda: [text for (text,) in db.execute("SELECT text FROM messages ORDER BY id")]


@pytest.fixture
def import_chat(tmp_path):
    """Import "Sender: text" lines as Kit's chat with Oda, and return how many were added."""

    def run(*lines, month=3, **options):
        start, path = datetime(2024, month, 13), tmp_path / "chat.txt"
        stamped = (
            f"[{start + timedelta(hours=at):%Y-%m-%d, %H:%M:%S}] {line}\n"
            for at, line in enumerate(lines)
        )
        path.write_text("".join(stamped), "utf-8")
        me = ("Kit",) if any(line.startswith("Kit") for line in lines) else ()
        request = VoiceRequest((path,), ("Oda",), me, max_seconds=0, **options)
        return learn_voice(request, lambda event: None).added

    return run
