"""Pretrain the reply model: `python -m training.replies.pretrain`. Run it again to resume."""

import argparse
import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from desktop_chat.learning.loop import Recipe
from desktop_chat.models.reply.dialogue import MAX_TURNS, Dialogue
from desktop_chat.models.reply.trainable import Generator
from training.corpora.cleaning import cleaned
from training.corpora.records import Chat
from training.data import RUNS
from training.replies.run import Run, Stage, join_processes, once
from training.replies.shards import tokenise, write_shards
from training.replies.start import untrained_generator

STAGES = (
    Stage(
        "broad",
        {
            "persona_chat": 1,
            "multi_session_chat": 1,
            "synthetic_persona_chat": 0.7,
            "empathetic_dialogues": 0.8,
            "commonsense_dialogues": 1,
            "daily_dialog": 0.6,
            "self_dialogue": 0.15,
            "cornell_movie": 0.15,
            "chitchat": 0.4,
        },
        first_rate=1.0,
        last_rate=0.7,
        batch_tokens=1600,
    ),
    Stage(
        "friendly",
        {
            "persona_chat": 0.45,
            "multi_session_chat": 0.2,
            "empathetic_dialogues": 0.4,
            "commonsense_dialogues": 0.7,
            "daily_dialog": 0.05,
            "chitchat": 0.1,
            "everyday": 3,
        },
        first_rate=0.65,
        last_rate=0.08,
        batch_tokens=2000,
        dropout=0.05,
    ),
    Stage(
        "starters",
        {"persona_chat": 0.08, "empathetic_dialogues": 0.06, "chitchat": 0.02, "everyday": 1},
        first_rate=0.08,
        last_rate=0.0,
        batch_tokens=2000,
        dropout=0.05,
    ),
)
JOINED_SHARE = 0.6
VALIDATED_ON = ("persona_chat", "empathetic_dialogues", "everyday")


def mixture(
    generator: Generator, stage: Stage, scale: float, rng: random.Random
) -> Iterator[Dialogue]:
    for corpus, passes in stage.passes.items():
        chats = (c for c in cleaned(corpus) for _ in range(int(passes * scale + rng.random())))
        yield from tokenise(generator, joined(chats, rng) if corpus == "everyday" else chats)


def joined(chats: Iterable[Chat], rng: random.Random) -> Iterator[Chat]:
    """Short conversations of one voice end to end, which teaches leaving an old subject behind."""
    shuffled, pending = list(chats), dict[str, Chat]()
    rng.shuffle(shuffled)
    for chat in shuffled:
        if (earlier := pending.pop(chat.voices[1], None)) is not None:
            if len(earlier.turns) + len(chat.turns) <= MAX_TURNS and rng.random() < JOINED_SHARE:
                chat = replace(chat, turns=earlier.turns + chat.turns)
            else:
                yield earlier
        pending[chat.voices[1]] = chat
    yield from pending.values()


def prepare(folder: Path, stage: Stage, scale: float, seed: int, start: Path | None) -> None:
    """Make the starting model and the stage's shards, unless an earlier attempt has."""
    if not (folder / "start").exists():
        first = Generator.load(start) if start else untrained_generator(STAGES[0].passes, seed)
        first.save(folder / "start")
    if not (folder / stage.name).exists():
        rng = random.Random(f"{seed}/{stage.name}")
        generator = Generator.load(folder / "start")
        write_shards(folder / stage.name, mixture(generator, stage, scale, rng), rng)


def validation_sets(generator: Generator) -> dict[str, list[Dialogue]]:
    return {
        corpus: list(tokenise(generator, islice(cleaned(corpus, held_out=True), 60)))
        for corpus in VALIDATED_ON
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=RUNS / "replies")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every stage's length")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=Path, help="a trained model to go on from")
    options = parser.parse_args()
    device = join_processes()
    for stage in STAGES:
        once(partial(prepare, options.folder, stage, options.scale, options.seed, options.start))
    generator = Generator.load(options.folder / "start", device)
    run = Run(
        options.folder, generator, validation_sets(generator), seed=options.seed, recipe=Recipe()
    )
    for stage in STAGES:
        for _ in run.train(stage):
            pass
    print(f"The best model is in {options.folder / 'best'}.")


if __name__ == "__main__":
    main()
