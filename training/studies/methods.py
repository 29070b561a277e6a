"""Compare encodings and training methods on the taught-reply task: a table and a plot.

python -m training.studies.methods
"""

import random
from dataclasses import dataclass
from pathlib import Path

import torch
from matplotlib.figure import Figure

from training.studies.encodings import ENCODINGS, Encoding, word2vec
from training.studies.trainers import TRAINERS, Trainer, network
from training.taught import corpora
from training.taught.evaluate import Taught, percent

SIZES = (15, 100, 200)
REWORDINGS = 3
SECONDS = 0.5
PLOT = Path("docs", "images", "why-these-methods.png")

Scores = tuple[float, float]
"""Percent right on the taught phrases, and on their rewordings."""


@dataclass(frozen=True)
class Task:
    """Each phrase has a reply of its own. Its rewordings follow one another."""

    phrases: list[str]
    rewordings: list[str]

    def score(self, guesses: list[int | None]) -> Scores:
        count = len(self.phrases)
        return (
            percent(guess == row for row, guess in enumerate(guesses[:count])),
            percent(guess == row // REWORDINGS for row, guess in enumerate(guesses[count:])),
        )


def make_tasks() -> list[Task]:
    intents: dict[str, list[str]] = {}
    small_talk = corpora.clinc_domains()["small_talk"]
    for text, intent in corpora.clinc("val"):
        if intent not in small_talk:
            intents.setdefault(intent, []).append(text)
    groups = [*intents.values(), *corpora.personality_chat()]
    rng = random.Random(0)
    groups = [rng.sample(group, 1 + REWORDINGS) for group in groups if len(group) > REWORDINGS]
    rng.shuffle(groups)
    return [
        Task([one[0] for one in groups[:size]], [text for one in groups[:size] for text in one[1:]])
        for size in SIZES
    ]


def with_network(task: Task, encoding: Encoding, trainer: Trainer) -> Scores:
    count = len(task.phrases)
    inputs = torch.tensor(encoding(task.phrases, task.phrases + task.rewordings))
    inputs = (inputs - inputs[:count].mean(dim=0)) / inputs[:count].var(dim=0).mean().sqrt()
    model = network(inputs.shape[1], count)
    trainer(model, inputs[:count], torch.arange(count), SECONDS)
    return task.score(model(inputs).argmax(dim=1).tolist())


def with_matcher(task: Task) -> Scores:
    """The app's best guess, without its threshold, since the networks have none."""
    matcher = Taught([(phrase, str(row)) for row, phrase in enumerate(task.phrases)]).matcher
    found = map(matcher.closest, task.phrases + task.rewordings)
    return task.score([match.lesson if match else None for match in found])


def print_table(heading: str, results: dict[str, list[Scores]]) -> None:
    print(f"\n| {heading} | " + " | ".join(f"{size} phrases" for size in SIZES) + " |")
    print("|---" * (1 + len(SIZES)) + "|")
    for name, scores in results.items():
        print(f"| {name} | " + " | ".join(f"{a:.0f} / {b:.0f}" for a, b in scores) + " |")


def plot(encodings: dict[str, list[Scores]], trainers: dict[str, list[Scores]]) -> None:
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    panels = (
        ("Encodings: rewordings understood", encodings, 1),
        (f"Training for {SECONDS} s: phrases memorised", trainers, 0),
    )
    for axes, (title, results, column) in zip(figure.subplots(1, 2), panels, strict=True):
        for place, (name, scores) in enumerate(results.items()):
            middles = [group + (place - 2) * 0.17 for group in range(len(SIZES))]
            axes.bar(middles, [score[column] for score in scores], width=0.16, label=name)
        axes.set(title=title, ylabel="% right", ylim=(0, 102))
        axes.set_xticks(range(len(SIZES)), [f"{size} phrases" for size in SIZES])
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.08), ncols=2, frameon=False)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PLOT, dpi=90)


def main() -> None:
    torch.set_num_threads(1)
    tasks = make_tasks()
    encodings = {
        name: [with_network(task, encoding, TRAINERS["Adam"]) for task in tasks]
        for name, encoding in ENCODINGS.items()
    }
    encodings["the app's matcher"] = [with_matcher(task) for task in tasks]
    print_table("Encoding", encodings)
    trainers = {
        name: [with_network(task, word2vec, trainer) for task in tasks]
        for name, trainer in TRAINERS.items()
    }
    print_table("Training", trainers)
    plot(encodings, trainers)


if __name__ == "__main__":
    main()
