"""A resumable run over stages of shards, in one process or under torchrun."""

import math
import os
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import torch
from torch import distributed
from torch.utils.tensorboard import SummaryWriter

from desktop_chat.learning.batches import make_batches
from desktop_chat.learning.loop import Recipe, Trainer, measure
from desktop_chat.models.devices import pick_device
from desktop_chat.models.reply.dialogue import Dialogue
from desktop_chat.models.reply.trainable import Generator
from training.replies.shards import read_shard

WARM_UP_STEPS = 60


@dataclass(frozen=True)
class Stage:
    name: str
    passes: dict[str, float]
    """How many times each corpus is seen."""
    first_rate: float
    last_rate: float
    batch_tokens: int
    dropout: float = 0.0
    epochs: float = 1


def join_processes() -> torch.device:
    """Join the other processes if torchrun started this one, and return its device."""
    device = pick_device()
    if "RANK" in os.environ:
        if device.type == "cuda":
            device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
            torch.cuda.set_device(device)
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    return device


def leads() -> bool:
    return not distributed.is_initialized() or distributed.get_rank() == 0


def once(work: Callable[[], object]) -> None:
    """Do it in the leading process while the others wait."""
    if leads():
        work()
    if distributed.is_initialized():
        distributed.barrier()


class Run:
    """Checkpoints after every shard, and keeps the model that is best on validation in best/."""

    def __init__(
        self,
        folder: Path,
        generator: Generator,
        validation: dict[str, list[Dialogue]],
        *,
        seed: int,
        recipe: Recipe,
    ) -> None:
        self._folder, self._generator, self._validation = folder, generator, validation
        self._checkpoint = folder / "checkpoint.safetensors"
        self._trainer = Trainer(generator.model, recipe, seed=seed)
        self.notes: dict[str, Any] = {"done": [], "tokens": 0, "best": math.inf}
        if self._checkpoint.exists():
            self.notes = self._trainer.restore(self._checkpoint)
        self._log = SummaryWriter(folder / "logs") if leads() else None

    def train(self, stage: Stage) -> Iterator[float]:
        """Go through the stage's remaining shards, yielding the training loss of each."""
        self._trainer.recipe = replace(self._trainer.recipe, dropout=stage.dropout)
        files = sorted((self._folder / stage.name).glob("*.jsonl"))
        shards = list(product(range(math.ceil(stage.epochs)), files))
        shards = shards[: math.ceil(stage.epochs * len(files))]
        for index, (epoch, shard) in enumerate(shards):
            name = f"{stage.name}/{epoch}/{shard.stem}"
            if name in self.notes["done"]:
                continue
            rng = random.Random(f"{self._trainer.seed}/{name}")
            batches = make_batches(read_shard(shard), batch_tokens=stage.batch_tokens, rng=rng)
            shares = [(index + n / len(batches)) / len(shards) for n in range(len(batches))]
            rates = [stage.first_rate * (1 - share) + stage.last_rate * share for share in shares]
            loss = self._learn(name, batches, rates)
            self.notes["done"].append(name)
            once(self._validate_and_save)
            yield loss

    def _learn(self, name: str, batches: Sequence[list[Dialogue]], rates: Sequence[float]) -> float:
        started, total, count = time.monotonic(), 0.0, 0
        for batch, rate in zip(batches, rates, strict=True):
            warmth = min(1, (self._trainer.steps + 1) / WARM_UP_STEPS)
            loss, tokens = self._trainer.step(batch, rate * warmth)
            total, count = total + loss * tokens, count + tokens
        self.notes["tokens"] += count
        speed = count / (time.monotonic() - started)
        self._report(name, {"training loss": total / count, "tokens a second": speed})
        return total / count

    def _validate_and_save(self) -> None:
        losses = {}
        for corpus, dialogues in self._validation.items():
            loss, tokens = measure(self._generator.model, dialogues)
            losses[corpus] = loss / tokens
        self._report("validation", losses)
        mean = sum(losses.values()) / len(losses)
        if mean < self.notes["best"]:
            self.notes["best"] = mean
            self._generator.save(self._folder / "best")
        self._trainer.save(self._checkpoint, self.notes)

    def _report(self, label: str, figures: dict[str, float]) -> None:
        if self._log:
            for name, value in figures.items():
                self._log.add_scalar(name, value, self.notes["tokens"])
            self._log.flush()
            listed = ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
            print(f"{self.notes['tokens']:,} tokens, {label}: {listed}", file=sys.stderr)
