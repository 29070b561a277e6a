import itertools
import random
from datetime import datetime, timedelta

import pytest

from desktop_chat.core.records import Message
from desktop_chat.knowledge.recall.search import Recall
from desktop_chat.store.messages.imports import add_history
from desktop_chat.store.personas import add_persona

START = datetime(2021, 5, 3, 18, 0)


@pytest.fixture
def persona(db):
    return add_persona(db, "Oda", kind="learned", voice="everyday")


@pytest.fixture
def imported(db, persona):
    """Store "Sender: text" lines as Oda's history with Kit. An empty line starts the next day."""

    def store(*lines, encode=True):
        messages, day = [], 0
        for minute, line in enumerate(lines):
            day += not line
            if line:
                time = START + timedelta(days=day, minutes=minute)
                messages.append(Message(*line.split(": ", 1), time))
        add_history(db, persona.id, messages, {"Oda": "persona", "Kit": "user"})
        if encode:
            Recall(db).catch_up(persona.id, len(lines))

    return store


@pytest.fixture
def export(tmp_path):
    """Write a WhatsApp export of invented exchanges between Kit and Oda, then any extra lines."""

    def write(exchanges, *extra, name="chat.txt"):
        rng = random.Random(1)
        things = ["soup", "weather", "match", "film", "garden", "market", "walk", "cake"]
        verdicts = ["proper lush", "bit naff", "well mint", "dead good"]
        lines = []
        for thing in itertools.islice(itertools.cycle(things), exchanges):
            lines.append(f"Kit: How was the {thing}?")
            lines.append(f"Oda: ohh the {thing} was {rng.choice(verdicts)} innit 🦊")
        path = tmp_path / name
        stamped = (
            f"[{START + timedelta(minutes=50 * number):%Y-%m-%d, %H:%M:%S}] {line}\n"
            for number, line in enumerate([*lines, *extra])
        )
        path.write_text("".join(stamped), "utf-8")
        return path

    return write
