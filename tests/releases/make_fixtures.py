"""Write this release's fixtures, once: `python -m tests.releases.make_fixtures`."""

import json
import os
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from desktop_chat.chat.personas.files import export_persona
from desktop_chat.chat.personas.manage import create_persona, find_persona
from desktop_chat.chat.turn.companion import Companion
from desktop_chat.chat.user_data import folder as user_data
from desktop_chat.chat.writing.loading import writer_for
from desktop_chat.store.database import open_store
from desktop_chat.store.messages.conversations import all_messages, start_conversation
from tests.releases.full_width import REPLY, TURNS
from tests.tiny_app import learn_runa, ship_tiny_reply_model

HERE = Path(__file__).parent
MESSAGES = ["My name is Ingrid", "I live in Oslo", "I moved to Bergen", "Takk 🙏🏽 שלום <b>"]


def fluency(persona):
    """One number that changes if the same weights are ever read or run differently."""
    (each,) = writer_for(persona, "cpu").log_likelihoods(TURNS, [], [REPLY])
    return sum(each) / len(each)


def main(folder, scratch):
    folder.mkdir()  # A released version's fixtures are never made again.
    os.environ["DESKTOP_CHAT_HOME"] = str(scratch / "home")
    with closing(open_store()) as db:
        companion = Companion(db)
        pia = create_persona(db, "Pia", ["I keep bees."])
        chat = start_conversation(db, pia.id)
        for text in MESSAGES:
            companion.say(chat.id, text, seed=0)
        reply = companion.say(chat.id, "Knock knock", seed=0).reply
        companion.correct(chat.id, reply.id, "Who is there?")
        ship_tiny_reply_model(scratch / "model")
        learn_runa(max_seconds=60)
        runa = find_persona(db, "Runa")
        export_persona(db, runa, folder / "runa.persona")
        texts = [message.text for message in all_messages(db, chat.id)]
    user_data.back_up(folder / "backup.zip")
    expected = {"messages": texts, "fluency": fluency(runa)}
    (folder / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")


if __name__ == "__main__":
    project = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as scratch:
        main(HERE / project["project"]["version"], Path(scratch))
