"""Adapting the shipped reply model to one person, within a time limit."""

import hashlib
import json
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch

from desktop_chat.learning.batches import make_batches
from desktop_chat.learning.loop import Recipe, Trainer, measure
from desktop_chat.learning.sessions import Session, learned_texts
from desktop_chat.learning.versions import OWN_VOICE, START_VOICE
from desktop_chat.learning.voice_data import encode_sessions
from desktop_chat.models.dialogue import Dialogue
from desktop_chat.models.reply_files import Generator

CHECKS = 6
PATIENCE = 2
CHECKPOINT_EVERY_S = 10
WARM_UP_STEPS = 4
MAX_VOCABULARY_TURNS = 50_000

GENTLE = Recipe(
    rate=5e-4, embedding_rate=2e-3, voice_rate=2e-2, weight_decay=0, dropout=0.15, rotate=False
)


@dataclass(frozen=True)
class Plan:
    recipe: Recipe = GENTLE
    epochs: int = 3
    min_steps: int = 40
    batch_tokens: int = 1000
    new_subwords: int = 3000
    min_subword_count: int = 8
    frozen: tuple[str, ...] = ()
    """Names of the layers that stay as they were shipped."""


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
    max_seconds: float,
    checkpoints: Path | None = None,
    report: Callable[[Step], None] = lambda step: None,
    plan: Plan = Plan(),
) -> None:
    """Give the generator the voice OWN_VOICE, ending on the weights that did best on `held_out`.

    A checkpoint in the folder `checkpoints` is resumed if it was made from the same data.
    """
    _make_room(generator, sessions, plan)
    model = generator.model
    dialogues = encode_sessions(generator, OWN_VOICE, sessions)
    checked = encode_sessions(generator, OWN_VOICE, held_out)
    trainer = Trainer(model, plan.recipe)
    checkpoint = checkpoints and checkpoints / _checkpoint_name(generator, dialogues, checked)
    notes = {"fraction": 0.0, "loss": float("inf")}
    if checkpoint and checkpoint.exists():
        notes = trainer.restore(checkpoint)
    best_loss, best_weights = notes["loss"], _copy(model)
    resumed_at = fraction = notes["fraction"]

    batches = _plan_batches(dialogues, plan)
    started = saved = time.monotonic()
    checks, worse = int(fraction * CHECKS), 0
    while fraction < 1 and worse < PATIENCE:
        scale = min((trainer.steps + 1) / WARM_UP_STEPS, 1 - 0.95 * fraction)
        loss, _ = trainer.step(batches[trainer.steps], scale)
        # The rate falls with whichever runs out first, the batches or the time.
        elapsed = time.monotonic() - started
        fraction = min(1, max(trainer.steps / len(batches), resumed_at + elapsed / max_seconds))
        held_out_loss = None
        if int(fraction * CHECKS) > checks:
            checks = int(fraction * CHECKS)
            nats, tokens = measure(model, checked)
            held_out_loss, worse = nats / tokens, worse + 1
            if held_out_loss < best_loss:
                best_loss, best_weights, worse = held_out_loss, _copy(model), 0
                if checkpoint and fraction < 1 and time.monotonic() - saved > CHECKPOINT_EVERY_S:
                    trainer.save(checkpoint, {"fraction": fraction, "loss": best_loss})
                    saved = time.monotonic()
        seconds_left = elapsed * (1 - fraction) / max(fraction - resumed_at, 1e-9)
        report(Step(trainer.steps, fraction, seconds_left, loss, held_out_loss))
    model.load_state_dict(best_weights)
    model.eval()


def _make_room(generator: Generator, sessions: Sequence[Session], plan: Plan) -> None:
    """Add the person's vector and their own subwords."""
    model = generator.model
    model.add_voice(like=generator.voices.index(START_VOICE))
    generator.voices.append(OWN_VOICE)
    generator.subwords, parents = generator.subwords.grown(
        learned_texts(sessions)[-MAX_VOCABULARY_TURNS:],
        most=plan.new_subwords,
        min_count=plan.min_subword_count,
    )
    model.add_subwords(parents)
    for name, weight in model.named_parameters():
        weight.requires_grad_(not name.startswith(plan.frozen))


def _plan_batches(dialogues: Sequence[Dialogue], plan: Plan) -> list[list[Dialogue]]:
    """Seeded, so that a resumed run goes on where it was. Small histories get small batches."""
    tokens = plan.epochs * sum(dialogue.size for dialogue in dialogues)
    size = max(1, min(plan.batch_tokens, tokens // plan.min_steps))
    rng = random.Random(0)
    return [
        batch
        for _ in range(plan.epochs)
        for batch in make_batches(dialogues, batch_tokens=size, rng=rng)
    ]


def _checkpoint_name(generator: Generator, *data: Sequence[Dialogue]) -> str:
    digest = hashlib.sha256(json.dumps([list(generator.subwords.vocabulary), data]).encode())
    digest.update(generator.model.word_bias.detach().cpu().numpy().tobytes())
    return f"{digest.hexdigest()[:16]}.safetensors"


def _copy(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    return {name: value.clone() for name, value in model.state_dict().items()}
