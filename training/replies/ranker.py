"""Train the ranker: `python -m training.replies.ranker`, after pretraining.

It first learns against other replies in the batch. That stage is kept, and a short second one adds
the starters' own conversations, wrong moods and the generator's near misses.
"""

import argparse
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import cross_entropy

from desktop_chat.models.reply.trainable import Generator
from desktop_chat.models.scorers.ranker_network import Ranker
from training.corpora.cleaning import cleaned
from training.data import RUNS
from training.replies.hard_negatives import Negatives, near_misses, wrong_moods
from training.replies.ranker_data import Examples, examples_of

BROAD = {
    "persona_chat": 4.0,
    "empathetic_dialogues": 3.0,
    "commonsense_dialogues": 3.0,
    "multi_session_chat": 3.0,
}
FRIENDLY = {
    "persona_chat": 0.8,
    "empathetic_dialogues": 0.3,
    "commonsense_dialogues": 0.5,
    "everyday": 4.0,
}
NEAR_MISSES = {"empathetic_dialogues": 500, "everyday": 700}
BATCH = 128

Step = Callable[[Ranker], Tensor]


def batch_loss(examples: Examples, chosen: Tensor, ranker: Ranker) -> Tensor:
    scores = ranker(examples.context_vectors(chosen), examples.reply_vectors(chosen))
    return cross_entropy(scores, torch.arange(len(chosen)))


def hard_loss(negatives: Negatives, cases: Tensor, ranker: Ranker) -> Tensor:
    examples, chosen = negatives.examples, negatives.chosen[cases]
    replies = torch.cat([examples.reply_vectors(chosen)[:, None], negatives.wrong[cases]], 1)
    return cross_entropy(ranker(examples.context_vectors(chosen), replies), torch.zeros_like(cases))


def batches(count: int, passes: float, size: int) -> Iterator[Tensor]:
    order = torch.cat([torch.randperm(count) for _ in range(int(passes) + 1)])
    return iter(order[: int(count * passes)].split(size)[:-1])


def plain_steps(passes: dict[str, float]) -> tuple[dict[str, Examples], list[Step]]:
    corpora = {name: examples_of(list(cleaned(name))) for name in passes}
    return corpora, [
        partial(batch_loss, examples, chosen)
        for name, examples in corpora.items()
        for chosen in batches(len(examples.places), passes[name], BATCH)
    ]


def fit(ranker: Ranker, steps: list[Step], rate: float) -> None:
    random.shuffle(steps)
    optimizer = torch.optim.AdamW(ranker.parameters(), weight_decay=0.1, fused=True)
    ranker.train()
    for number, step in enumerate(steps):
        optimizer.param_groups[0]["lr"] = rate * min((number + 1) / 100, 1 - number / len(steps))
        optimizer.zero_grad()
        step(ranker).backward()
        optimizer.step()
    ranker.eval()
    for name in BROAD:
        hits = hits_at_1(ranker, examples_of(list(cleaned(name, held_out=True))))
        print(f"{name}: hits@1 {hits:.1f} on validation", file=sys.stderr)


@torch.no_grad()
def hits_at_1(ranker: Ranker, examples: Examples) -> float:
    """Against 19 other replies from the same set."""
    hits = [
        ranker(examples.context_vectors(part), examples.reply_vectors(part)).argmax(1)
        == torch.arange(20)
        for part in batches(len(examples.places), 1, 20)
    ]
    return 100 * torch.cat(hits).float().mean().item()


def train_broadly(path: Path) -> None:
    ranker = Ranker()
    fit(ranker, plain_steps(BROAD)[1], 1.5e-3)
    save_file(ranker.state_dict(), path)


def finish(ranker: Ranker, generator: Generator, seed: int) -> None:
    corpora, steps = plain_steps(FRIENDLY)
    hard = [wrong_moods(corpora["empathetic_dialogues"])]
    hard += [near_misses(generator, corpora[name], n, seed) for name, n in NEAR_MISSES.items()]
    for negatives in hard:
        cases = batches(len(negatives.chosen), 1, BATCH // 2)
        steps += [partial(hard_loss, negatives, some) for some in cases]
    fit(ranker, steps, 4e-4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=RUNS / "replies")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_flush_denormal(True)
    broad, best = options.folder / "broad-ranker.safetensors", options.folder / "best"
    if not broad.exists():
        seed_everything(options.seed)
        train_broadly(broad)
    seed_everything(options.seed)
    ranker = Ranker()
    ranker.load_state_dict(load_file(broad))
    finish(ranker, Generator.load(best), options.seed)
    save_file({k: v.half() for k, v in ranker.state_dict().items()}, best / "ranker.safetensors")


def seed_everything(seed: int) -> None:
    random.seed(seed)
    torch.manual_seed(seed)


if __name__ == "__main__":
    main()
