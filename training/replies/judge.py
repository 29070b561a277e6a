"""Train the judge on the labelled candidates: `python -m training.replies.judge`."""

import hashlib
import random
import sys
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as entropy
from torch.nn.functional import softplus

from desktop_chat.chat.writing.evidence import gather
from desktop_chat.chat.writing.loading import shipped_writer
from desktop_chat.core import paths
from desktop_chat.models.encoders.fine_tuned import tuned_file
from desktop_chat.models.scorers.judge_network import Judge
from training.replies.judged import JUDGED, read_judged
from training.replies.labelling import WORK

EPOCHS, BATCH = 9, 16
_HELD_OUT_ONE_IN = 8
_FOLDER = paths.resource("reply_model")


class Case(NamedTuple):
    """A conversation's candidates: the evidence for each, then its label."""

    signs: Tensor
    replies: Tensor
    messages: Tensor
    phrases: Tensor
    labels: Tensor


def read_cases(file: Path) -> list[Case]:
    """The evidence depends on the other networks, and is kept until they change."""
    sources = (file, tuned_file("listener"), _FOLDER / "weights.safetensors")
    cache = WORK / hashlib.sha256(b"".join(map(Path.read_bytes, sorted(sources)))).hexdigest()[:16]
    if not cache.exists():
        tensors: dict[str, Tensor] = {}
        for number, one in enumerate(read_judged(file)):
            seen = gather(shipped_writer(one.voice), one.turns, one.facts, one.candidates)
            parts = map(torch.tensor, (*seen, one.labels))
            tensors |= {f"{number}/{n}": part for n, part in enumerate(parts)}
        WORK.mkdir(parents=True, exist_ok=True)
        save_file(tensors, cache)
    tensors, size = load_file(cache), len(Case._fields)
    return [Case(*(tensors[f"{c}/{n}"] for n in range(size))) for c in range(len(tensors) // size)]


def loss_of(judge: Judge, cases: Sequence[Case]) -> Tensor:
    """For the two chances, and for the order within each conversation."""
    *seen, labels = map(torch.cat, zip(*cases, strict=True))
    sensible, specific = judge(*seen).T
    case_of = torch.repeat_interleave(torch.tensor([len(case.labels) for case in cases]))
    good = labels > 0
    pairs = good[:, None] & ~good & (case_of[:, None] == case_of)
    loss = entropy(sensible, good.float())
    loss += entropy(specific, (labels > 1).float(), weight=good.float())
    return loss + softplus(sensible - sensible[:, None])[pairs].sum() / (pairs.sum() + 1)


def train(cases: list[Case]) -> Judge:
    torch.manual_seed(0)
    judge, rng = Judge(), random.Random(0)
    rest = [p for name, p in judge.named_parameters() if not name.startswith("from_signs")]
    signs: dict[str, Any] = {"params": judge.from_signs.parameters(), "lr": 1e-2, "weight_decay": 0}
    optimizer = torch.optim.AdamW([signs, {"params": rest}], lr=1e-3, weight_decay=0.3)
    order = [case for _ in range(EPOCHS) for case in rng.sample(cases, len(cases))]
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: 1 - n * BATCH / len(order))
    for start in range(0, len(order), BATCH):
        optimizer.zero_grad()
        loss_of(judge, order[start : start + BATCH]).backward()
        optimizer.step()
        schedule.step()
    return judge.eval()


def main() -> None:
    learned: list[Case] = []
    held_out: list[Case] = []
    for file in sorted(JUDGED.glob("*.jsonl")):
        for one, case in zip(read_judged(file), read_cases(file), strict=True):
            apart = zlib.crc32(one.turns[-1].encode()) % _HELD_OUT_ONE_IN == 0
            (held_out if apart and len(one.turns) > 1 else learned).append(case)
    trial = train(learned)
    picks = Counter(int(case.labels[trial(*case[:-1])[:, 0].argmax()]) for case in held_out)
    chance = torch.cat([case.labels > 0 for case in held_out]).float().mean()
    chosen = 1 - picks[0] / len(held_out)
    print(f"Held out: {chance:.1%} are sensible; of its picks, {chosen:.1%}", file=sys.stderr)
    save_file(train([*learned, *held_out]).state_dict(), _FOLDER / "judge.safetensors")


if __name__ == "__main__":
    main()
