"""A turn with 100,000 stored messages, for us and for ChatterBot."""

import statistics
from contextlib import closing

from benchmarks.contests.rounds import KEPT, Side, seconds
from benchmarks.homes import LARGE, PERSON, filled_home, history


def ours() -> Side:
    from benchmarks.contests.turns import timed_chat
    from desktop_chat.chat.turn.companion import Companion
    from desktop_chat.store.database import open_store

    with filled_home(LARGE), closing(open_store()) as db:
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
        trainer.train([text for _, _, text in history(LARGE)])
    bot.get_response("Hello")
    told = yield {}
    while True:
        texts = [text for text, _, counts in told["transcript"] if counts][::3]
        told = yield {"cost": 1000 * statistics.median(seconds(bot.get_response, t) for t in texts)}
