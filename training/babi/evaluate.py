"""Measure the shipped model on bAbI's test sets, through the code that `story` runs.

`python -m training.babi.evaluate` prints the table in docs/stories.md.
"""

import random
import re
import tempfile
from pathlib import Path
from typing import Any

from desktop_chat.chat.stories.files import answer_file
from training.babi.tasks import TASKS, Question, Tale, read_task

_NAMES = """antoine bernhard bill brian daniel emily fred gertrude greg jason jeff jessica john
julie julius lily mary sandra sumit winona yann"""
_NOUNS = """apple bathroom bedroom box chest chocolate cinema container football frog garden hallway
kitchen lion milk office pajamas park rectangle rhino school sphere square suitcase swan triangle"""
_ANIMALS = {"cat": "cats", "mouse": "mice", "wolf": "wolves", "sheep": "sheep"}
# Verbs that are in neither bAbI nor the invented stories. The last two of going are in no list.
_VERBS = {
    "went back|went|moved|journeyed|travelled": "hurried strolled crept drove sashayed moseyed",
    "picked up|grabbed|got|took": "fetched seized lifted collected snatched",
    "put down|dropped|discarded": "abandoned ditched dumped released",
    "gave|handed|passed": "lent sold delivered donated",
}


def rename(tale: Tale, rng: random.Random, *, verbs: bool) -> Tale:
    """The story with every name, place and thing replaced by a made-up word."""
    old = [*_NAMES.split(), *_NOUNS.split(), *_ANIMALS]
    made: dict[str, None] = {}
    while len(made) < len(old):
        made[
            "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))
            + rng.choice("bgkmnp")
        ] = None
    new = dict(zip(old, made, strict=True))
    new |= {many: new[one] + "s" for one, many in _ANIMALS.items() if many != one}
    new["chocolates"] = new["chocolate"] + "s"

    def swap(match: re.Match[str]) -> str:
        word = new.get(match[0].lower(), match[0])
        return word.capitalize() if match[0].istitle() else word

    def rewrite(text: str) -> str:
        for theirs, ours in _VERBS.items() if verbs and "?" not in text else ():
            text = re.sub(rf"\b({theirs})\b", rng.choice(ours.split()), text)
        return re.sub(r"\w+", swap, text)

    return [
        rewrite(line)
        if isinstance(line, str)
        else Question(rewrite(line.text), rewrite(line.answer), line.supports)
        for line in tale
    ]


def error_percent(tales: list[Tale]) -> float:
    """How many answers differ from bAbI's, letter for letter."""
    stories = ("\n".join(x if isinstance(x, str) else x.text for x in tale) for tale in tales)
    expected = [line.answer for tale in tales for line in tale if isinstance(line, Question)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "stories.txt")
        file.write_text("\n\n".join(stories), "utf-8")
        given = [answered.answer.text for answered in answer_file(file)]
    return 100 * sum(a != b for a, b in zip(given, expected, strict=True)) / len(expected)


def evaluate() -> dict[str, Any]:
    """Errors in percent: on the test sets, with unseen nouns, and with unseen verbs as well."""
    rng = random.Random(0)
    tests = {task: read_task(task, "test") for task in TASKS}
    errors = {task: error_percent(tales) for task, tales in tests.items()}
    figures: dict[str, Any] = {
        "mean_error": round(sum(errors.values()) / len(errors), 3),
        "errors": errors,
    }
    for name, verbs in (("unseen_words_errors", False), ("unseen_verbs_errors", True)):
        figures[name] = {
            task: error_percent([rename(tale, rng, verbs=verbs) for tale in tales])
            for task, tales in tests.items()
        }
    return figures


def main() -> None:
    figures = evaluate()
    columns = [figures[name] for name in ("errors", "unseen_words_errors", "unseen_verbs_errors")]
    print("| Task | Test set | Unseen nouns | Unseen nouns and verbs |\n|---|---|---|---|")
    for task in TASKS:
        print(f"| {task} |", *(f"{column[task]:.1f} |" for column in columns))
    print("| Mean |", *(f"{sum(column.values()) / len(column):.2f} |" for column in columns))


if __name__ == "__main__":
    main()
