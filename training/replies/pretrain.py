"""Pretrain the reply model: `python -m training.replies.pretrain`. Run it again to resume."""

import argparse
import os
import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from desktop_chat.chat.built_in.starters import style_of
from desktop_chat.learning.loop import Recipe
from desktop_chat.models.reply.dialogue import MAX_TURNS, Dialogue
from desktop_chat.models.reply.trainable import Generator
from training.corpora.cleaning import cleaned
from training.corpora.everyday import OWN_VOICES
from training.corpora.records import Chat
from training.data import RUNS
from training.replies.run import Run, Stage, join_processes, once
from training.replies.shards import tokenise, write_shards
from training.replies.start import untrained_generator
from training.replies.steering import STEERED, steered

STAGES = (
    Stage(
        "broad",
        {
            "persona_chat": 1,
            "multi_session_chat": 1,
            "synthetic_persona_chat": 1,
            "more_synthetic_persona_chat": 0.6,
            "empathetic_dialogues": 1,
            "commonsense_dialogues": 1,
            "daily_dialog": 1,
            "self_dialogue": 0.6,
            "cornell_movie": 0.6,
            "chitchat": 1,
            "emotional_support": 1,
            "gap_chat": 1,
            "knowledge_chats": 1,
            "exam_dialogues": 1,
            "everyday": 1,
            "tales": 1,
        },
        first_rate=1.2,
        last_rate=0.15,
        batch_tokens=1600,
        dropout=0.05,
        epochs=8,
    ),
    Stage(
        "friendly",
        {
            "persona_chat": 1,
            "multi_session_chat": 0.5,
            "empathetic_dialogues": 0.5,
            "commonsense_dialogues": 0.7,
            "emotional_support": 0.2,
            "daily_dialog": 0.1,
            "chitchat": 0.2,
            "everyday": 1.5,
            "uptake": 1.5,
        },
        first_rate=0.3,
        last_rate=0.08,
        batch_tokens=1000,
        dropout=0.1,
        epochs=2,
    ),
    Stage(
        "starters",
        {
            "persona_chat": 0.6,
            "empathetic_dialogues": 0.1,
            "chitchat": 0.05,
            "everyday": 0.9,
            "uptake": 0.6,
        },
        first_rate=0.08,
        last_rate=0.0,
        batch_tokens=1000,
        dropout=0.1,
    ),
)
JOINED_SHARE = 0.4
SHARD_BATCHES = 200
VALIDATED_ON = ("persona_chat", "empathetic_dialogues", *STEERED)


def mixture(start: Path, stage: Stage, seed: int) -> Iterator[Dialogue]:
    """The corpora are tokenised side by side, since that is slow next to training on a GPU."""
    parts = [(start, *part, f"{seed}/{stage.name}/{part[0]}") for part in stage.passes.items()]
    with get_context("spawn").Pool(min(len(parts), os.cpu_count() or 1)) as pool:
        for dialogues in pool.imap(_part, parts):
            yield from dialogues


def _part(part: tuple[Path, str, float, str]) -> list[Dialogue]:
    start, corpus, passes, seed = part
    rng = random.Random(seed)
    chats = (chat for chat in _chats(corpus) for _ in range(int(passes + rng.random())))
    mixed = joined(chats, rng) if corpus in STEERED else chats
    return list(tokenise(Generator.load(start), mixed))


def _chats(corpus: str, *, held_out: bool = False) -> Iterator[Chat]:
    chats = cleaned(corpus, held_out=held_out)
    return steered(corpus, chats) if corpus in STEERED else chats


def joined(chats: Iterable[Chat], rng: random.Random) -> Iterator[Chat]:
    """Short conversations of one voice end to end, which teaches leaving an old subject behind."""
    shuffled, pending = list(chats), dict[str, Chat]()
    rng.shuffle(shuffled)
    for chat in shuffled:
        if (earlier := pending.pop(chat.voices[1], None)) is not None:
            if len(earlier.turns) + len(chat.turns) <= MAX_TURNS and rng.random() < JOINED_SHARE:
                steering = earlier.steering + chat.steering
                chat = replace(chat, turns=earlier.turns + chat.turns, steering=steering)
            else:
                yield earlier
        pending[chat.voices[1]] = chat
    yield from pending.values()


def prepare(folder: Path, stage: Stage, seed: int, start: Path | None) -> None:
    """Make the starting model and the stage's shards, unless an earlier attempt has."""
    if not (folder / "start").exists():
        first = Generator.load(start) if start else untrained_generator(STAGES[0].passes, seed)
        for voice in sorted(set(OWN_VOICES) - set(first.voices)):
            first.model.add_voice(like=first.voices.index(style_of(voice)))
            first.voices.append(voice)
        first.save(folder / "start")
    if not (folder / stage.name).exists():
        dialogues = mixture(folder / "start", stage, seed)
        size = SHARD_BATCHES * stage.batch_tokens
        write_shards(folder / stage.name, dialogues, size, random.Random(f"{seed}/{stage.name}"))


def validation_sets(generator: Generator) -> dict[str, list[Dialogue]]:
    return {
        corpus: list(tokenise(generator, islice(_chats(corpus, held_out=True), 200)))
        for corpus in VALIDATED_ON
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=RUNS / "replies")
    parser.add_argument("--stages", nargs="+", default=[stage.name for stage in STAGES])
    parser.add_argument("--epochs", type=float, help="of each stage, in place of its own count")
    parser.add_argument("--batch-scale", type=int, default=1, help="8 suits a large GPU")
    parser.add_argument("--rate-scale", type=float, default=1, help="0.5 suits a trained --start")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=Path, help="a trained model to go on from")
    options = parser.parse_args()
    device = join_processes()
    stages = [
        replace(
            stage,
            first_rate=stage.first_rate * options.rate_scale,
            epochs=options.epochs or stage.epochs,
            batch_tokens=stage.batch_tokens * options.batch_scale,
        )
        for stage in STAGES
        if stage.name in options.stages
    ]
    for stage in stages:
        once(partial(prepare, options.folder, stage, options.seed, options.start))
    # Sampling the softmax saves time only on a processor.
    recipe = Recipe(rivals=None) if device.type == "cuda" else Recipe()
    generator = Generator.load(options.folder / "start", device)
    run = Run(
        options.folder, generator, validation_sets(generator), seed=options.seed, recipe=recipe
    )
    for stage in stages:
        for _ in run.train(stage):
            pass
    print(f"The best model is in {options.folder / 'best'}.")


if __name__ == "__main__":
    main()
