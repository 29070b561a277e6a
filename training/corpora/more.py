"""The corpora that come as JSON Lines of turns and their speakers."""

import json
import lzma
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from training.corpora.records import Chat
from training.data import data_path


def records(name: str) -> Iterator[dict[str, Any]]:
    with lzma.open(data_path("more", f"{name}.jsonl.xz"), "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _runs(record: dict[str, Any]) -> tuple[str, ...]:
    """Each speaker's consecutive turns as one. Nothing, if more than two people talk."""
    spoken = groupby(zip(record["speakers"], record["turns"], strict=True), key=lambda one: one[0])
    turns = tuple(" ".join(text.strip() for _, text in run) for _, run in spoken)
    return turns if len(set(record["speakers"])) == 2 else ()


def _chats(voice: str, *names: str) -> Iterator[Chat]:
    return (Chat(_runs(record), (voice, voice)) for name in names for record in records(name))


def more_synthetic_persona_chat() -> Iterator[Chat]:
    for part in ("train", "new_personas"):
        for record in records(f"synthetic_persona_chat/{part}"):
            first, second = map(tuple, record["personas"])
            if record["speakers"] and record["speakers"][0] == min(record["speakers"]):
                yield Chat(_runs(record), ("synthetic", "synthetic"), (first, second))


def emotional_support() -> Iterator[Chat]:
    for record in records("esconv/dialogues"):
        seeker_opens = record["speakers"][0] == "usr"
        voices = ("confiding", "everyday") if seeker_opens else ("everyday", "confiding")
        yield Chat(_runs(record), voices)


def gap_chat() -> Iterator[Chat]:
    return _chats("catching-up", "gapchat/sessions")


def knowledge_chats() -> Iterator[Chat]:
    return _chats(
        "fan", "knowledge_chats/wizard_of_wikipedia", "knowledge_chats/wizard_of_internet"
    )


def exam_dialogues() -> Iterator[Chat]:
    return _chats("textbook", "dream/dialogues", "dialogsum/dialogues")
