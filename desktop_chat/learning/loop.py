"""The one training step, for pretraining and fine-tuning, in one process or many."""

import json
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import distributed, nn

from desktop_chat.core.files import replacing
from desktop_chat.learning.batches import make_batches
from desktop_chat.learning.optimizer import Group, RotatedAdam
from desktop_chat.learning.precision import suits_bf16
from desktop_chat.models.reply import Dialogue, ReplyModel, target_replies


@dataclass(frozen=True)
class Recipe:
    """Peak learning rates and regularisation. Parameters that need no gradient are left alone."""

    rate: float = 2.5e-3
    embedding_rate: float = 1.2e-3
    voice_rate: float = 4e-3
    weight_decay: float = 0.08
    dropout: float = 0.0
    blind_share: float = 0.03
    """The share of replies learned without context, for ranking by mutual information."""
    rivals: int | None = 1024
    """How many other words each step's softmax samples; None for all."""
    rotate: bool = True


class Trainer:
    def __init__(self, model: ReplyModel, recipe: Recipe, *, seed: int = 0) -> None:
        self.model, self.recipe, self.seed = model, recipe, seed
        self.steps = 0
        self.mixed: bool | None = None
        """Whether it computes in bf16. The first step finds out."""
        self._pieces = 1
        self._optimizer = RotatedAdam(_parameter_groups(model, recipe))
        shared = distributed.is_available() and distributed.is_initialized()
        self._rank, self._world = (
            (distributed.get_rank(), distributed.get_world_size()) if shared else (0, 1)
        )
        self._parallel = nn.parallel.DistributedDataParallel(model) if shared else None
        torch.set_flush_denormal(True)

    def step(self, batch: Sequence[Dialogue], rate_scale: float) -> tuple[float, int]:
        """Learn from a batch. Returns its mean loss and its count of reply tokens.

        Under torchrun every process passes the same batch and computes its own share.
        """
        tokens = sum(len(reply.tokens) for reply in target_replies(batch))
        self.model.train()
        self.model.dropout.p = self.recipe.dropout
        if self.mixed is None:
            self.mixed = suits_bf16(self.model, lambda: self._loss(self.model, batch))
        # Seeding each step makes a resumed run repeat an unbroken one.
        torch.manual_seed(hash((self.seed, self.steps, self._rank)))
        loss = self._backward_in_memory(batch, tokens)
        if self._parallel:
            distributed.all_reduce(loss)
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self._optimizer.step(rate_scale)
        self.steps += 1
        return loss.item(), tokens

    def _backward_in_memory(self, batch: Sequence[Dialogue], tokens: int) -> torch.Tensor:
        """When the GPU's memory runs out, go on with the batch in twice as many pieces."""
        share = batch[self._rank :: self._world]
        # A process with no share still has to join the others' exchange of gradients.
        weight = 1 / tokens if share else 0.0
        share = share or batch[:1]
        while True:
            self.model.zero_grad()
            try:
                return self._backward(share, weight)
            except torch.OutOfMemoryError:
                if self._pieces >= len(share):
                    raise
                self._pieces *= 2

    def _backward(self, share: Sequence[Dialogue], weight: float) -> torch.Tensor:
        total = torch.zeros((), device=self.model.device)
        pieces = min(self._pieces, len(share))
        for index in range(pieces):
            piece = share[index::pieces]
            waits = self._parallel.no_sync() if self._parallel and index < pieces - 1 else None
            with waits or nullcontext():
                with torch.autocast(self.model.device.type, torch.bfloat16, bool(self.mixed)):
                    loss = self._loss(self._parallel or self.model, piece) * weight
                # DistributedDataParallel averages the gradients, where we want their sum.
                (loss * self._world).backward()
            total += loss.detach()
        return total

    def _loss(self, network: nn.Module, dialogues: Sequence[Dialogue]) -> torch.Tensor:
        replies = target_replies(dialogues)
        blind = (torch.rand(len(replies)) < self.recipe.blind_share).tolist()
        replies = [reply._replace(blind=flag) for reply, flag in zip(replies, blind, strict=True)]
        return -network(dialogues, replies, self.recipe.rivals).sum()

    def save(self, path: Path, notes: dict[str, Any]) -> None:
        """Write a checkpoint, with the caller's own notes on where it was."""
        tensors = {f"model/{name}": value for name, value in self.model.state_dict().items()}
        for index, state in enumerate(self._optimizer.states):
            tensors |= {f"{index}/{name}": value for name, value in state.items()}
        with replacing(path) as scratch:
            save_file(
                {name: value.cpu().contiguous() for name, value in tensors.items()},
                scratch,
                {"steps": str(self.steps), "notes": json.dumps(notes)},
            )

    def restore(self, path: Path) -> dict[str, Any]:
        """Continue from a checkpoint, and return the notes saved with it."""
        parts: dict[str, dict[str, torch.Tensor]] = {}
        for key, value in load_file(path).items():
            owner, _, name = key.partition("/")
            parts.setdefault(owner, {})[name] = value.to(self.model.device, copy=True)
        self.model.load_state_dict(parts.pop("model"))
        for index, state in parts.items():
            self._optimizer.states[int(index)] = state
        with safe_open(path, "pt") as file:
            metadata = file.metadata()
        self.steps = int(metadata["steps"])
        notes: dict[str, Any] = json.loads(metadata["notes"])
        return notes


@torch.no_grad()
def measure(model: ReplyModel, dialogues: Iterable[Dialogue]) -> tuple[float, int]:
    """The exact loss of the target turns, in nats, and their count of tokens."""
    model.eval()
    loss, tokens = 0.0, 0
    for batch in make_batches(dialogues, batch_tokens=1500):
        likelihoods = model(batch, target_replies(batch))
        loss -= likelihoods.sum().item()
        tokens += len(likelihoods)
    return loss, tokens


def _parameter_groups(model: ReplyModel, recipe: Recipe) -> list[Group]:
    inner = [p for name, p in model.named_parameters() if name not in ("embeddings", "voices")]
    return [
        Group([p for p in inner if p.ndim == 2], recipe.rate, recipe.weight_decay, recipe.rotate),
        Group([p for p in inner if p.ndim < 2], recipe.rate),
        Group([model.embeddings], recipe.embedding_rate),
        Group([model.voices], recipe.voice_rate),
    ]
