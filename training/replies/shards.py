"""Tokenised dialogues on disk, shuffled across shards so that training holds one at a time."""

import json
import random
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from desktop_chat.models.reply.dialogue import Dialogue, to_dialogues
from desktop_chat.models.reply.trainable import Generator
from training.corpora.records import Chat


def tokenise(generator: Generator, chats: Iterable[Chat]) -> Iterator[Dialogue]:
    rows = {voice: row for row, voice in enumerate(generator.voices)}
    for chat in chats:
        voices = (rows[chat.voices[0]], rows[chat.voices[1]])
        yield from to_dialogues(
            generator.subwords, chat.turns, voices=voices, facts=chat.facts, steering=chat.steering
        )


def write_shards(
    folder: Path, dialogues: Iterable[Dialogue], shard_tokens: int, rng: random.Random
) -> None:
    """Deal the dialogues out at random. The folder appears only once it is complete."""
    scratch = folder.with_suffix(".partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    pile = scratch / "all"
    tokens = 0
    with pile.open("w") as file:
        for dialogue in dialogues:
            file.write(json.dumps(dialogue) + "\n")
            tokens += dialogue.size
    with pile.open() as file, ExitStack() as stack:
        count = max(1, round(tokens / shard_tokens))
        shards = [stack.enter_context((scratch / f"{n:07}.jsonl").open("w")) for n in range(count)]
        for line in file:
            rng.choice(shards).write(line)
    pile.unlink()
    scratch.rename(folder)


def read_shard(path: Path) -> list[Dialogue]:
    return [Dialogue(*json.loads(line)) for line in path.read_text().splitlines()]
