"""Data folders to time things in: a small one, and one ten times the usual size."""

import csv
import os
import random
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from unittest import mock

import numpy as np
from sqlite_utils import Database

from benchmarks.contests.rounds import KEPT
from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.core.facts import USER, Fact
from desktop_chat.core.records import Role
from desktop_chat.knowledge.english.vocabulary import lexicon
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.models.encoders import minilm
from desktop_chat.store.database import open_store, transaction
from desktop_chat.store.facts import add_fact
from desktop_chat.store.messages.conversations import add_message, start_conversation
from desktop_chat.store.messages.vectors import add_vectors
from training.corpora.general import empathetic_dialogues

SMALL, LARGE = 1_000, 100_000
MESSAGES_A_FACT = 10
ENCODED = 5_000
PERSON = "Robin"


def history(count: int) -> list[tuple[int, str, str]]:
    """(conversation, sender, text), from EmpatheticDialogues."""
    rows = (
        (number, ("Me", PERSON)[place % 2], text)
        for number, chat in enumerate(empathetic_dialogues())
        for place, text in enumerate(chat.turns)
    )
    return list(islice(rows, count))


def write_table(path: Path, heading: tuple[str, ...], rows: list) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([heading, *rows])
    return path


def write_history(path: Path, count: int) -> Path:
    return write_table(path, ("conversation", "sender", "text"), history(count))


@contextmanager
def filled_home(count: int) -> Iterator[Path]:
    """Use a scratch data folder, and yield the folder around it.

    PERSON has `count` imported and indexed messages, the first starter has a conversation as long,
    and the user has a tenth as many facts. Past the latest ENCODED or so, vectors are random.
    """
    kept = KEPT / f"home-{count}"
    if not kept.exists():
        with _scratch_home() as home:
            with closing(open_store()) as db:
                _import(db, write_history(home.with_name("export.csv"), count))
                _converse(db, count)
                _tell(db, count // MESSAGES_A_FACT)
            shutil.copytree(home, kept)
    with _scratch_home() as home:
        shutil.copytree(kept, home)
        os.sync()  # Or the first write to be timed would wait for the whole copy.
        yield home.parent


@contextmanager
def _scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        with mock.patch.dict(os.environ, DESKTOP_CHAT_HOME=str(home)):
            yield home


def _import(db: Database, export: Path) -> None:
    from desktop_chat.chat.voices.pipeline import learn_voice
    from desktop_chat.chat.voices.records import VoiceRequest
    from desktop_chat.knowledge.recall.search import Recall

    done = learn_voice(VoiceRequest((export,), (PERSON,), ("Me",), max_seconds=0), lambda _: None)
    Recall(db).catch_up(done.persona_id, ENCODED)
    _fill_vectors(db)


def _fill_vectors(db: Database) -> None:
    """A random vector takes as long to load and search as a real one, and no time to make."""
    rng = np.random.default_rng(0)
    rows = db.execute(
        "SELECT id, text FROM messages WHERE id NOT IN (SELECT message_id FROM message_vectors)"
    ).fetchall()
    noise = rng.integers(-35, 36, (len(rows), minilm.WIDTH), dtype=np.int8)
    add_vectors(db, minilm.NAME, [(*row, v.tobytes()) for row, v in zip(rows, noise, strict=True)])


def _converse(db: Database, count: int) -> None:
    persona = find_persona(db, None)
    with transaction(db):
        chat = start_conversation(db, persona.id).id
        for number, (_, _, text) in enumerate(history(count)):
            role: Role = "persona" if number % 2 else "user"
            add_message(db, chat, role, persona.name if number % 2 else "Me", text)


def _tell(db: Database, count: int) -> None:
    """Half the facts are triples, and half are plain statements."""
    rng, nouns = random.Random(0), sorted(lexicon().common & lexicon().nouns.keys())
    with transaction(db):
        for _ in range(count // 2):
            one, other = rng.sample(nouns, 2)
            liked, left = f"I like {one}.", f"I left the {one} by the {other}."
            add_fact(db, Fact(text=liked, said=liked, node=USER, relation="likes", value=one), one)
            add_fact(db, Fact(text=left, said=left, node=USER))
    Knowledge(db).warm_up(find_persona(db, None))
