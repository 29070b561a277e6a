"""Train one memory network on bAbI and invented stories: `python -m training.babi.train`."""

import argparse
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from desktop_chat.core.paths import resource
from desktop_chat.models.story.clauses import UNREAD, read_question
from desktop_chat.models.story.model import BLANK, StoryConfig, StoryModel
from desktop_chat.models.story.network import Output
from desktop_chat.models.story.slots import Story
from training.babi.examples import ANSWERS, Example, about_a_stranger, read_examples
from training.babi.invented import invent
from training.babi.tasks import TASKS, Tale, split_training

INVENTED = 0
# How often each task is drawn. The others have weight 1.
WEIGHTS = {INVENTED: 28, 2: 1.5, 3: 2, 14: 2, 16: 2, 17: 3, 18: 2, 19: 3}
STRANGERS = 0.03
BATCH_SIZE = 64
BATCHES_PER_POOL = 50


def find_patterns(tales: list[Tale]) -> list[str]:
    patterns = {BLANK, UNREAD}
    for tale in tales:
        story = Story()
        for line in tale:
            if isinstance(line, str):
                story.tell(line)
            elif question := read_question(line.text):
                patterns.add(question.pattern)
        patterns.update(memory.pattern for memory in story.memories)
    return sorted(patterns)


def draw_batches(examples: dict[int, list[Example]], rng: random.Random) -> Iterator[list[Example]]:
    """Endless batches, each of stories of about one length."""
    weights = [WEIGHTS.get(task, 1) for task in examples]
    while True:
        tasks = rng.choices(list(examples), weights, k=BATCH_SIZE * BATCHES_PER_POOL)
        pool = [rng.choice(examples[task]) for task in tasks]
        pool = [about_a_stranger(e) if e.task and rng.random() < STRANGERS else e for e in pool]
        # Jitter keeps a task whose stories all have one length from filling whole batches.
        pool.sort(key=lambda example: len(example.rows) * rng.uniform(0.7, 1.4))
        batches = [pool[at : at + BATCH_SIZE] for at in range(0, len(pool), BATCH_SIZE)]
        rng.shuffle(batches)
        yield from batches


def run(model: StoryModel, batch: list[Example]) -> Output:
    return model.network(model.batch([e.rows for e in batch], [e.query for e in batch]))


def loss_of(output: Output, batch: list[Example]) -> Tensor:
    """The answer's loss, with the supporting facts' on each hop and on each list's members."""
    allowed = np.zeros(output.attention.shape, dtype=bool)
    members = np.zeros(output.members.shape, dtype=np.float32)
    for at, example in enumerate(batch):
        for hop, rows in enumerate(example.hops):
            allowed[at, hop, rows] = True
        if example.members:
            members[at, example.members] = 1
    numbers = torch.tensor([example.number for example in batch])
    listing = torch.tensor([example.members is not None for example in batch])
    word = F.cross_entropy(output.words, torch.tensor([e.word for e in batch]), reduction="none")
    pointer = -(output.pointer.gather(1, numbers[:, None])[:, 0] + 1e-6).log() * (numbers > 0)
    hops = -output.attention.masked_fill(~torch.from_numpy(allowed), -1e4).logsumexp(2).mean(1)
    member = F.binary_cross_entropy_with_logits(
        output.members, torch.from_numpy(members), reduction="none"
    )
    return (word + pointer + hops + member.sum(1) * listing).mean()


@torch.inference_mode()
def held_out_errors(model: StoryModel, examples: list[Example]) -> dict[int, float]:
    wrong = defaultdict(list)
    examples = sorted(examples, key=lambda example: len(example.rows))
    for start in range(0, len(examples), 256):
        batch = examples[start : start + 256]
        output = run(model, batch)
        words, numbers = output.words.argmax(1).tolist(), output.pointer.argmax(1).tolist()
        for example, word, number, members in zip(
            batch, words, numbers, output.members > 0, strict=True
        ):
            right = word == example.word and example.number in (0, number)
            if example.members:
                right &= members.nonzero()[:, 0].tolist() == sorted(example.members)
            wrong[example.task].append(not right)
    return {task: round(100 * float(np.mean(wrong[task])), 1) for task in sorted(wrong)}


def train(*, steps: int, width: int, seed: int) -> StoryModel:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # Sharp attention is full of them, and they are slow.
    splits = {task: split_training(task) for task in TASKS}
    splits[INVENTED] = (invent(seed, 16_000), invent(seed + 1, 500))
    patterns = find_patterns([tale for tales, _ in splits.values() for tale in tales[:500]])
    model = StoryModel(StoryConfig(patterns, ANSWERS, width=width, hops=4))
    examples = {task: list(read_examples(model, task, splits[task][0])) for task in splits}
    held_out = [e for task in splits for e in read_examples(model, task, splits[task][1])]

    parameters = list(model.network.parameters())
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        4e-3,
        total_steps=steps,
        pct_start=0.05,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    batches = draw_batches(examples, random.Random(seed))
    for step, batch in zip(range(1, steps + 1), batches, strict=False):
        optimizer.zero_grad()
        loss_of(run(model, batch), batch).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        optimizer.step()
        schedule.step()
        if step % (max(1, steps // 2)) == 0:
            print(
                f"step {step}, held-out error by task:",
                held_out_errors(model, held_out),
                file=sys.stderr,
            )
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=5_000)
    parser.add_argument("--width", type=int, default=64)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=resource("story_model"))
    options = parser.parse_args()
    train(steps=options.steps, width=options.width, seed=options.seed).save(options.out)


if __name__ == "__main__":
    main()
