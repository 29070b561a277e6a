"""Adapting the shipped reply model to one person, by an amount of work that the history sets."""

import hashlib
import json
import math
import random
import time
from collections.abc import Callable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import torch

from desktop_chat.learning import plans
from desktop_chat.learning.batches import make_batches
from desktop_chat.learning.loop import Trainer, measure
from desktop_chat.learning.plans import Plan
from desktop_chat.learning.sessions import Session, learned_texts
from desktop_chat.learning.versions import OWN_VOICE, START_VOICE
from desktop_chat.learning.vocabulary import Usage, grow_vocabulary
from desktop_chat.learning.voice_data import encode_sessions
from desktop_chat.models.reply import Dialogue, Generator

BATCH_TOKENS = 1000
MIN_STEPS = 40
ORDINARY_TURNS = 6000
"""About 10,000 of the person's messages. A longer history gets more steps, up to a point."""
MOST_GROWTH = 10
WARM_UP_STEPS = 4
CHECKS = 6
PATIENCE = 2
CHECKPOINT_EVERY_S = 10


class Step(NamedTuple):
    number: int
    fraction: float
    seconds_left: float
    loss: float
    held_out_loss: float | None


def fine_tune(
    generator: Generator,
    sessions: Sequence[Session],
    held_out: Sequence[Session],
    *,
    max_seconds: float = math.inf,
    checkpoints: Path | None = None,
    report: Callable[[Step], None] = lambda step: None,
) -> None:
    """Give the generator the person's subwords and the voice OWN_VOICE."""
    usage = grow_vocabulary(generator, learned_texts(sessions))
    plan = plans.NEW_LANGUAGE if usage.new_share > plans.NEW_LANGUAGE_SHARE else plans.NEW_VOICE
    tuning = Tuning(generator, sessions, held_out, plan, _row_rates(usage, plan))
    tuning.run(max_seconds, checkpoints, report)


def _row_rates(usage: Usage, plan: Plan) -> torch.Tensor:
    """(vocabulary, 1): each embedding's share of the learning rate.

    Adam moves a word that the history never uses as far as one that it does, always towards being
    less likely, and that is how a fine-tuned model loses its general vocabulary.
    """
    familiar = plan.familiar_share * usage.counts / (usage.counts + plan.settling_count)
    return torch.where(usage.unfamiliar, 1, familiar)[:, None]


class Tuning:
    def __init__(
        self,
        generator: Generator,
        sessions: Sequence[Session],
        held_out: Sequence[Session],
        plan: Plan,
        row_rates: torch.Tensor | float = 1.0,
    ) -> None:
        self._model = generator.model
        self._model.add_voice(like=generator.voices.index(START_VOICE))
        generator.voices.append(OWN_VOICE)
        for name, weight in self._model.named_parameters():
            weight.requires_grad_(not name.startswith(("from_steering", *plan.frozen)))
        dialogues = encode_sessions(generator, OWN_VOICE, sessions)
        self._held_out = encode_sessions(generator, OWN_VOICE, held_out)
        self._batches = _plan_batches(dialogues, plan)
        self._trainer = Trainer(self._model, plan.recipe)
        self._row_rates = row_rates
        sources = [list(generator.subwords.vocabulary), self._model.word_bias.tolist(), dialogues]
        self._signature = hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]

    def run(
        self,
        max_seconds: float = math.inf,
        checkpoints: Path | None = None,
        report: Callable[[Step], None] = lambda step: None,
    ) -> None:
        """End on the weights that did best on the held-out sessions.

        A checkpoint in the folder `checkpoints` is resumed if it came from the same data.
        """
        trainer, notes = self._trainer, {"fraction": 0.0, "loss": float("inf")}
        checkpoint = checkpoints and checkpoints / f"{self._signature}.safetensors"
        if checkpoint and checkpoint.exists():
            notes = trainer.restore(checkpoint)
        best_loss, best_weights = notes["loss"], self._copy_weights()
        resumed_at = fraction = notes["fraction"]
        started = saved = time.monotonic()
        checks, worse = int(fraction * CHECKS), 0
        while fraction < 1 and worse < PATIENCE:
            loss = self._step(min((trainer.steps + 1) / WARM_UP_STEPS, 1 - 0.95 * fraction))
            # The rate falls with whichever runs out first, the batches or the time.
            elapsed = time.monotonic() - started
            by_time = resumed_at + elapsed / max_seconds
            fraction = min(1, max(trainer.steps / len(self._batches), by_time))
            held_out_loss = None
            if int(fraction * CHECKS) > checks:
                nats, tokens = measure(self._model, self._held_out)
                checks, held_out_loss, worse = int(fraction * CHECKS), nats / tokens, worse + 1
            if held_out_loss is not None and held_out_loss < best_loss:
                best_loss, best_weights, worse = held_out_loss, self._copy_weights(), 0
                if checkpoint and fraction < 1 and time.monotonic() - saved > CHECKPOINT_EVERY_S:
                    trainer.save(checkpoint, {"fraction": fraction, "loss": best_loss})
                    saved = time.monotonic()
            seconds_left = elapsed * (1 - fraction) / max(fraction - resumed_at, 1e-9)
            report(Step(trainer.steps, fraction, seconds_left, loss, held_out_loss))
        self._model.load_state_dict(best_weights)
        self._model.eval()

    def _step(self, rate_scale: float) -> float:
        embeddings = self._model.embeddings.detach()
        before = embeddings.clone()
        loss, _ = self._trainer.step(self._batches[self._trainer.steps], rate_scale)
        embeddings.lerp_(before, 1 - self._row_rates)
        return loss

    def _copy_weights(self) -> dict[str, torch.Tensor]:
        return {name: value.clone() for name, value in self._model.state_dict().items()}


def _plan_batches(dialogues: Sequence[Dialogue], plan: Plan) -> list[list[Dialogue]]:
    """Seeded, so that a resumed run goes on where it was. Small histories get small batches."""
    tokens = plan.epochs * sum(dialogue.size for dialogue in dialogues)
    size, rng = max(1, min(BATCH_TOKENS, tokens // MIN_STEPS)), random.Random(0)
    passes = (make_batches(dialogues, batch_tokens=size, rng=rng) for _ in range(plan.epochs))
    turns = sum(len(dialogue.targets) for dialogue in dialogues)
    growth = min(max(1, turns / ORDINARY_TURNS) ** 0.7, MOST_GROWTH)
    return list(islice(chain.from_iterable(passes), round(plan.most_steps * growth)))
