"""Train the screen and the judge on the labelled samples: `python -m training.replies.judge`."""

import hashlib
import json
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as entropy
from torch.nn.functional import softplus

from desktop_chat.chat.writing.sampling import Writer
from desktop_chat.core import paths
from desktop_chat.models.reply.decoding import Decoder
from desktop_chat.models.scorers.judge import Judge, Screen
from desktop_chat.models.scorers.scores import gather_evidence, glance
from training.replies.labelling import JUDGED, SHOWN, WORK

EPOCHS, BATCH = 4, 16


class Case(NamedTuple):
    """A message's SHOWN replies."""

    signs: Tensor
    sentences: Tensor
    messages: Tensor
    plain_signs: Tensor
    phrases: Tensor
    counts: Tensor
    """(SHOWN,): each reply's sentences."""
    labels: Tensor


def read_cases(file: Path, folder: Path) -> list[Case]:
    """The evidence depends on the generator and the ranker, and is kept until they change."""
    sources = (file, folder / "weights.safetensors", folder / "ranker.safetensors")
    cache = WORK / hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
    if not cache.exists():
        decoder = Decoder.load(folder)
        tensors: dict[str, Tensor] = {}
        for number, case in enumerate(map(json.loads, file.read_text("utf-8").splitlines())):
            context = case["turns"], case["facts"]
            drafts = Writer(decoder, case["voice"]).as_drafts(*context, case["replies"])
            counts, labels = list(map(len, drafts)), list(map(int, case["labels"]))
            seen = (*gather_evidence(*context, drafts), *glance(case["turns"][-1], drafts))
            parts = map(torch.tensor, (*seen, counts, labels))
            tensors |= {f"{number}/{n}": part for n, part in enumerate(parts)}
        WORK.mkdir(parents=True, exist_ok=True)
        save_file(tensors, cache)
    tensors, size = load_file(cache), len(Case._fields)
    return [Case(*(tensors[f"{c}/{n}"] for n in range(size))) for c in range(len(tensors) // size)]


def verdicts(judge: Judge | Screen, cases: Sequence[Case]) -> tuple[Tensor, Tensor, Tensor]:
    """Each (cases, SHOWN): the logits of sensible and of specific, and the labels."""
    *seen, counts, labels = map(torch.cat, zip(*cases, strict=True))
    each = judge(*seen[:3]) if isinstance(judge, Judge) else judge(*seen[3:])
    whole = torch.zeros(len(counts), 2).index_add(0, torch.repeat_interleave(counts), each)
    logits = (whole - (-whole.clamp(max=-1e-5).expm1()).log()).view(-1, SHOWN, 2)
    return logits[..., 0], -logits[..., 1], labels.view(-1, SHOWN)


def train(kind: type[Judge | Screen], cases: list[Case]) -> Judge | Screen:
    torch.manual_seed(0)
    judge, rng = kind(), random.Random(0)
    meaning = [p for name, p in judge.named_parameters() if not name.startswith("from_signs")]
    signs: dict[str, Any] = {"params": judge.from_signs.parameters(), "lr": 2e-2, "weight_decay": 0}
    optimizer = torch.optim.AdamW([signs, {"params": meaning}], lr=2e-3, weight_decay=0.3)
    order = [case for _ in range(EPOCHS) for case in rng.sample(cases, len(cases))]
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: 1 - n * BATCH / len(order))
    for start in range(0, len(order), BATCH):
        sensible, specific, labels = verdicts(judge, order[start : start + BATCH])
        good = labels > 0
        pairs = good[:, :, None] & ~good[:, None]
        loss = entropy(sensible, good.float())
        loss += entropy(specific, (labels > 1).float(), weight=good.float())
        loss += softplus(sensible[:, None] - sensible[:, :, None])[pairs].sum() / (pairs.sum() + 1)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return judge.eval()


def main() -> None:
    folder = paths.resource("reply_model")
    files = [read_cases(file, folder) for file in sorted(JUDGED.glob("*.jsonl"))]
    # Every round answers the same messages in the same order, so these are unseen in all of them.
    held_out = [case for cases in files for case in cases[-40:]]
    for kind in (Screen, Judge):
        name, trial = kind.__name__.lower(), train(kind, [c for some in files for c in some[:-50]])
        sensible, _, labels = verdicts(trial, held_out)
        picked = labels.gather(1, sensible.argmax(1, keepdim=True))
        chance, chosen = ((some > 0).float().mean() for some in (labels, picked))
        print(f"Held out: {chance:.0%} are sensible; {name}'s picks, {chosen:.0%}", file=sys.stderr)
        final = train(kind, [case for cases in files for case in cases])
        save_file(final.state_dict(), folder / f"{name}.safetensors")


if __name__ == "__main__":
    main()
