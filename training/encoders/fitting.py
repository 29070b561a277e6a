"""The one loop that fine-tunes every encoder."""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

import torch
from torch import Tensor

from desktop_chat.models.devices import pick_device
from training.encoders.network import Network

T = TypeVar("T")

_WARM_UP_SHARE = 0.06
_HEAD_RATE_FACTOR = 10
_BATCHES_SORTED_TOGETHER = 20
_REPORTS = 10


def fit(
    network: Network,
    examples: Sequence[T],
    loss: Callable[[Network, Sequence[T]], Tensor],
    *,
    length: Callable[[T], int],
    epochs: int,
    rate: float = 1e-4,
    batch_size: int = 32,
    seed: int = 0,
) -> Network:
    """AdamW on a linear schedule, in bf16 where the hardware has it. `loss` gets each batch."""
    device, rng = pick_device(), random.Random(seed)
    torch.manual_seed(seed)
    on_gpu = device.type == "cuda"
    mixed = on_gpu or any(has for k, has in torch.cpu.get_capabilities().items() if "bf16" in k)
    groups = [
        {
            "params": [w for name, w in network.named_parameters() if ("head" in name) == heads],
            "lr": rate * (_HEAD_RATE_FACTOR if heads else 1),
        }
        for heads in (False, True)
    ]
    network.to(device).train()
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    batches = list(chain(*(_batches(examples, length, batch_size, rng) for _ in range(epochs))))
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP_SHARE * steps), 1 - step / steps)
    )
    recent: list[Tensor] = []
    for step, batch in enumerate(batches, 1):
        with torch.autocast(device.type, torch.bfloat16, enabled=mixed):
            value = loss(network, batch)
        optimiser.zero_grad()
        value.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        recent.append(value.detach())
        if len(recent) >= steps / _REPORTS:
            print(f"step {step} of {steps}: loss {torch.stack(recent).mean():.4f}", file=sys.stderr)
            recent = []
    return network.eval()


def _batches(
    examples: Sequence[T], length: Callable[[T], int], size: int, rng: random.Random
) -> Iterator[list[T]]:
    """One epoch's, each of like lengths so that little is padding."""
    shuffled, pile = rng.sample(examples, len(examples)), size * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(shuffled), pile):
        alike = sorted(shuffled[start : start + pile], key=length)
        batches = [alike[first : first + size] for first in range(0, len(alike), size)]
        yield from rng.sample(batches, len(batches))
