"""Tokenised dialogues on disk, shuffled across shards so that training holds one at a time."""

import json
import random
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from desktop_chat.models.reply.dialogue import Dialogue, to_dialogues
from desktop_chat.models.reply.trainable import Generator
from training.corpora.records import Chat

SHARD_DIALOGUES = 2000


def tokenise(generator: Generator, chats: Iterable[Chat]) -> Iterator[Dialogue]:
    rows = {voice: row for row, voice in enumerate(generator.voices)}
    for chat in chats:
        voices = (rows[chat.voices[0]], rows[chat.voices[1]])
        yield from to_dialogues(generator.subwords, chat.turns, voices=voices, facts=chat.facts)


def write_shards(folder: Path, dialogues: Iterable[Dialogue], rng: random.Random) -> None:
    """Deal the dialogues out at random. The folder appears only once it is complete."""
    scratch = folder.with_suffix(".partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    pile = scratch / "all"
    with pile.open("w") as file:
        count = sum(bool(file.write(json.dumps(dialogue) + "\n")) for dialogue in dialogues)
    shards = max(1, round(count / SHARD_DIALOGUES))
    with pile.open() as file:
        for line in file:
            with (scratch / f"{rng.randrange(shards):07}.jsonl").open("a") as shard:
                shard.write(line)
    pile.unlink()
    scratch.rename(folder)


def read_shard(path: Path) -> list[Dialogue]:
    return [Dialogue(*json.loads(line)) for line in path.read_text().splitlines()]
