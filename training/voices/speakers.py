"""People whom pretraining has not seen, each as an export and as later messages kept from it."""

import json
import lzma
import random
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from desktop_chat.core.records import Message, SavedMessage
from desktop_chat.learning.sessions import Session, make_sessions
from training.corpora.general import chitchat_runs, unseen_senders
from training.data import data_path

PARTNER = "Partner"


class Exchange(NamedTuple):
    turns: list[str]
    """Up to three, the partner's first and last."""
    reply: str


@dataclass(frozen=True)
class Speaker:
    name: str
    history: list[Message]
    later: list[Message]
    """What came after the export. The app never sees it."""

    def write_export(self, path: Path) -> Path:
        """The history as WhatsApp exports it."""
        lines = (f"[{m.time:%Y-%m-%d, %H:%M:%S}] {m.sender}: {m.text}\n" for m in self.history)
        path.write_text("".join(lines), "utf-8")
        return path

    def later_exchanges(self, count: int) -> list[Exchange]:
        """Messages of three words or more that the person was sent, with their real replies."""
        found = [
            Exchange([turn.text for turn in session[at - (3 if at >= 3 else 1) : at]], reply.text)
            for session in self.sessions(self.later)
            for at, reply in enumerate(session)
            if at and reply.own and len(session[at - 1].text.split()) >= 3
        ]
        return random.Random(0).sample(found, min(count, len(found)))

    def sessions(self, messages: list[Message]) -> list[Session]:
        return make_sessions(
            SavedMessage(
                0, 0, "persona" if m.sender == self.name else "user", m.sender, m.text, m.time
            )
            for m in messages
        )


def chitchat_speakers(messages: int, later: int, *, skip: int = 0) -> list[Speaker]:
    """Each sender's two-person chats in order of time, from their message number `skip` on."""
    everything = chitchat_runs()
    chats = [[message for run in chat for message in run] for chat in everything]
    chats = [chat for chat in chats if len({message["sender"] for message in chat}) == 2]
    chats.sort(key=lambda chat: chat[0]["timestamp"])
    return [
        _speaker(
            f"Chitchat {number}",
            [
                [(message["sender"] == sender, message["text"]) for message in chat]
                for chat in chats
                if any(message["sender"] == sender for message in chat)
            ],
            (skip, messages, later),
        )
        for number, sender in enumerate(unseen_senders(everything), 1)
    ]


def toloka_speaker(messages: int, later: int, *, skip: int = 0) -> Speaker:
    """The sample names no writers, so this "person" is the second side of many dialogues."""
    path = data_path("dialogue", "ru_toloka_persona_chat", "TolokaPersonaChat_test.jsonl.xz")
    with lzma.open(path) as file:
        dialogues = [json.loads(line)["dialog"] for line in file]
    chats = [[(turn["person"] == 1, turn["text"]) for turn in turns] for turns in dialogues]
    return _speaker("Toloka", chats, (skip, messages, later))


def _speaker(
    name: str, chats: list[list[tuple[bool, str]]], sizes: tuple[int, int, int]
) -> Speaker:
    """Lay the chats end to end, a day apart, as one export would hold them."""
    skip, wanted, later = sizes
    parts: tuple[list[Message], list[Message]] = ([], [])
    own = 0
    for day, chat in enumerate(chats):
        for place, (is_own, text) in enumerate(chat):
            if text := " ".join(text.split()):
                own += is_own
                if skip < own + (not is_own) <= skip + wanted + later:
                    time = datetime(2020, 1, 1) + timedelta(days=day, seconds=10 * place)
                    parts[own + (not is_own) > skip + wanted].append(
                        Message(name if is_own else PARTNER, text, time)
                    )
    return Speaker(name, *parts)
