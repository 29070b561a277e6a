"""Kill the app at random moments and check what is left: `python -m tests.promises.kills N FOLDER`.

Each victim is a fork of this process with the models already loaded, so a kill takes a fraction of
a second and lands in the app's own work instead of in imports.
"""

import json
import os
import random
import shutil
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import closing
from pathlib import Path

from sqlite_utils import Migrations

from desktop_chat.chat.personas.manage import find_persona, persona_named
from desktop_chat.chat.turn.companion import Companion
from desktop_chat.chat.writing.loading import writer_for
from desktop_chat.core import paths
from desktop_chat.core.records import SavedMessage
from desktop_chat.store.database import connect, make_data_folder, open_store, transaction
from desktop_chat.store.files import backups
from desktop_chat.store.messages import conversations, imports
from desktop_chat.store.migrations import m001_conversations
from desktop_chat.store.personas import add_persona, list_personas
from tests.tiny_app import EXPORT_MESSAGES, learn_runa, ship_tiny_reply_model

MESSAGES = ["I live in Bergen", "What a day!", "I moved to Lisbon", "Where do I live?"]
TRAINING_S = 0.15


class Chatting:
    def prepare(self, promise):
        self.work(promise)

    def work(self, promise):
        with closing(open_store()) as db:
            companion = Companion(db)
            chat = conversations.start_conversation(db, find_persona(db, None).id)
            for text in MESSAGES:
                turn = companion.say(chat.id, text, seed=0)
                promise(turn.message, turn.reply)
            backups.take_automatic_backup(db)

    def check(self, db):
        chat = conversations.start_conversation(db, find_persona(db, None).id)
        answer = Companion(db).say(chat.id, "Where do I live?").reply.text
        assert "Bergen" in answer or "Lisbon" in answer, answer


class Importing:
    def prepare(self, promise):
        Chatting().work(promise)

    def work(self, promise):
        learn_runa(max_seconds=0)

    def check(self, db):
        if runa := persona_named(db, "Runa"):
            assert len(imports.read_history(db, runa.id)) in (0, EXPORT_MESSAGES)
        resumed = learn_runa(max_seconds=0)
        assert len(imports.read_history(db, resumed.persona_id)) == EXPORT_MESSAGES


class Training:
    def prepare(self, promise):
        Chatting().work(promise)
        # Twice, so that a third version has an old one to delete.
        self.work(promise)
        self.work(promise)

    def work(self, promise):
        learn_runa(TRAINING_S)

    def check(self, db):
        runa = find_persona(db, "Runa")
        assert runa.version in (2, 3)
        assert len(imports.read_history(db, runa.id)) == EXPORT_MESSAGES


class Migrating:
    def prepare(self, promise):
        first_step = Migrations("desktop-chat")
        first_step(name="m001_conversations")(m001_conversations.apply)
        make_data_folder()
        with closing(connect(paths.store_file())) as db, transaction(db):
            first_step.apply(db)
            persona = add_persona(db, "Pia", kind="custom", voice="everyday")
            chat = conversations.start_conversation(db, persona.id)
            # By hand, since the app's own writing needs the columns of later steps.
            for text in MESSAGES * 250:
                row = {"conversation_id": chat.id, "role": "user", "sender": "Me", "text": text}
                saved_id = db["messages"].insert(row).last_pk
                promise(SavedMessage(saved_id, chat.id, "user", "Me", text, None))

    def work(self, promise):
        open_store().close()

    def check(self, db):
        assert conversations.count_messages(db, 1) == 1000


def run_forked(work, kill_after_s=None):
    """Returns whether the kill found it still running, and the messages it had shown as saved."""
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        try:
            work(lambda *saved: os.write(writing, f"{json.dumps(texts_by_id(saved))}\n".encode()))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(writing)
    if kill_after_s is not None:
        time.sleep(kill_after_s)
        os.kill(pid, signal.SIGKILL)
    with os.fdopen(reading) as lines:
        promised = [pair for line in lines for pair in json.loads(line)]
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert status in (0, -signal.SIGKILL), "it failed before it was killed"
    return status != 0, promised


def texts_by_id(messages):
    return [(message.id, message.text) for message in messages]


def check_what_is_left(scenario, promised):
    for backup in backups.automatic_backups():
        with closing(connect(backup)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with closing(open_store()) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert not db.execute("PRAGMA foreign_key_check").fetchall()
        db.execute("INSERT INTO message_words (message_words, rank) VALUES ('integrity-check', 1)")
        for message_id, text in promised:
            assert conversations.get_message(db, message_id).text == text
        for persona in list_personas(db):
            if persona.version:
                assert writer_for(persona, "cpu").fits(["Hello"], [], ["Hi"])
        scenario.check(db)


def kill_repeatedly(scenario, kills, folder, rng):
    """Every run starts from a copy of the same data folder."""

    def use(home, copy_of=None):
        if copy_of:
            shutil.copytree(copy_of, home)
        os.environ["DESKTOP_CHAT_HOME"] = str(home)

    template, before = folder / "template", []
    use(template)
    scenario.prepare(lambda *saved: before.extend(texts_by_id(saved)))
    use(folder / "whole", template)
    started = time.monotonic()
    run_forked(scenario.work)
    span_s = time.monotonic() - started
    tally = Counter(kills=0, during_a_write=0)
    while tally["kills"] < kills:
        home = folder / f"run-{rng.getrandbits(64):x}"
        use(home, template)
        delay_s = rng.uniform(0, span_s)
        killed, promised = run_forked(scenario.work, delay_s)
        if killed:
            tally.update(kills=1, during_a_write=(home / "store.sqlite-journal").exists())
            check_what_is_left(scenario, before + promised)
        else:
            span_s *= 0.9
        shutil.rmtree(home)
    return tally


def main(kills, folder):
    imports.CHUNK_MESSAGES = 10  # So that a small import takes several transactions too.
    ship_tiny_reply_model(folder / "model")
    scenarios, rng = (Chatting(), Importing(), Training(), Migrating()), random.Random(0)
    for index, scenario in enumerate(scenarios):
        name, share = type(scenario).__name__.lower(), len(range(index, kills, len(scenarios)))
        tally = kill_repeatedly(scenario, share, folder / name, rng)
        print(json.dumps({"while": name, **tally}), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
