"""Reading bAbI v1.2 from its archive."""

import re
import tarfile
from dataclasses import dataclass
from functools import cache

from training.data import data_path

TASKS = range(1, 21)


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    answer: str
    supports: tuple[int, ...]
    """The supporting sentences, counted from 0 without questions, in the order of reasoning."""
    carried: tuple[str, ...] | None = None
    """For a count or a list, where known: the things in it."""


Tale = list[str | Question]


@cache
def _files() -> dict[tuple[str, int, str], str]:
    files = {}
    with tarfile.open(data_path("babi", "tasks_1-20_v1-2.tar.xz")) as archive:
        for member in archive:
            name = re.search(r"/(en|en-10k)/qa(\d+)_.*_(train|test)\.txt$", member.name)
            if name and (content := archive.extractfile(member)):
                files[name[1], int(name[2]), name[3]] = content.read().decode()
    return files


def read_task(task: int, split: str) -> list[Tale]:
    """A task's stories. For training they are the 10k set, or the 1k set where that is missing."""
    text = _files().get(("en-10k", task, split)) or _files()["en", task, split]
    tales: list[Tale] = []
    for line in text.splitlines():
        number, rest = line.split(" ", 1)
        if number == "1":
            tales.append([])
            sentences: dict[str, int] = {}
        if "\t" in rest:
            question, answer, supports = rest.split("\t")
            carried = tuple(answer.split(",")) if task == 8 else None
            places = tuple(sentences[support] for support in supports.split())
            tales[-1].append(Question(question.strip(), answer, places, carried))
        else:
            sentences[number] = len(sentences)
            tales[-1].append(rest.strip())
    return tales


def split_training(task: int) -> tuple[list[Tale], list[Tale]]:
    """The stories to train on, and the last tenth, which is held out for choosing a recipe."""
    tales = read_task(task, "train")
    cut = len(tales) * 9 // 10
    return tales[:cut], tales[cut:]
