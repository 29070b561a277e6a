"""A turn with 100,000 stored messages, for us and for ChatterBot."""

import csv
import os
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from benchmarks.contests.rounds import KEPT, Side, seconds
from training.corpora.general import empathetic_dialogues

MESSAGES = 100_000
PERSON = "Robin"


def history(count: int) -> list[tuple[int, str, str]]:
    """(conversation, sender, text), from EmpatheticDialogues."""
    rows = (
        (number, ("Me", PERSON)[place % 2], text)
        for number, chat in enumerate(empathetic_dialogues())
        for place, text in enumerate(chat.turns)
    )
    return list(islice(rows, count))


@contextmanager
def home_with_history(count: int) -> Iterator[None]:
    """Use a scratch copy of a data folder in which that many messages are imported and indexed."""
    kept = KEPT / f"history-{count}"
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        os.environ["DESKTOP_CHAT_HOME"] = str(home)
        if kept.exists():
            shutil.copytree(kept, home)
        else:
            _import(Path(scratch, "export.csv"), count)
            shutil.copytree(home, kept)
        yield


def _import(export: Path, count: int) -> None:
    from desktop_chat.chat.voice_learning import learn_voice
    from desktop_chat.chat.voice_records import VoiceRequest
    from desktop_chat.knowledge.recall import Recall
    from desktop_chat.store.database import open_store

    with export.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("conversation", "sender", "text"), *history(count)])
    done = learn_voice(VoiceRequest((export,), (PERSON,), ("Me",), max_seconds=0), lambda _: None)
    with closing(open_store()) as db:
        recall = Recall(db)
        while recall.catch_up(done.persona_id):
            pass


def ours() -> Side:
    from benchmarks.contests.turns import timed_chat
    from desktop_chat.chat.companion import Companion
    from desktop_chat.store.database import open_store

    with home_with_history(MESSAGES), closing(open_store()) as db:
        companion = Companion(db)
        yield {}
        while True:
            yield timed_chat(companion, PERSON)


def peer() -> Side:
    """ChatterBot with its indexed SQLite store, learning nothing, on every third turn."""
    from chatterbot import ChatBot
    from chatterbot.trainers import ListTrainer

    KEPT.mkdir(parents=True, exist_ok=True)
    bot = ChatBot("peer", database_uri=f"sqlite:///{KEPT / 'chatterbot.sqlite'}", read_only=True)
    if not bot.storage.count():
        trainer = ListTrainer(bot, show_training_progress=False)
        trainer.train([text for _, _, text in history(MESSAGES)])
    bot.get_response("Hello")
    told = yield {}
    while True:
        texts = [text for text, _, counts in told["transcript"] if counts][::3]
        told = yield {"cost": 1000 * statistics.median(seconds(bot.get_response, t) for t in texts)}
