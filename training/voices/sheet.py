"""The blind sheet on which learned voices' replies stand beside the people's real ones."""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from training.trial import SHEETS

INSTRUCTIONS = """\
Each case is the end of a text chat between A and B, then two possible replies by B. " / " separates
the messages of a run. Label each reply on its own:
0: does not make sense here. It is ungrammatical, has the wrong mood, dodges a direct question, asks
   what was just said, mentions details of A's that A never gave, or mixes up who is who.
1: makes sense, but would fit many messages.
2: makes sense and is specific; a friend could have written it.
Put the labels in a file of this name ending .labels, a line for each case: its number, a space, and
a digit for each reply in order, as in "7 02".
"""


class Case(NamedTuple):
    name: str
    turns: Sequence[str]
    replies: dict[str, str]
    """By source: `real`, or where the app's came from."""


def write_sheet(path: Path, cases: Sequence[Case]) -> None:
    lines = [INSTRUCTIONS]
    for number, (case, sources) in enumerate(_shuffled(cases)):
        turns = [f"{'AB'[at % 2]}: {turn}" for at, turn in enumerate(case.turns)]
        replies = [f"  ({at}) {case.replies[one]}" for at, one in enumerate(sources, 1)]
        lines += [f"#{number}", *(line.replace("\n", " / ") for line in turns + replies), ""]
    path.write_text("\n".join(lines), "utf-8")


def score_sheet(labels: Path, cases: Sequence[Case]) -> dict[str, dict[str, float]]:
    """Also keeps the labels, without the corpus's text, in training/sheets."""
    digits = dict(line.split() for line in labels.read_text("utf-8").splitlines() if line.strip())
    rows = [
        (case.name, source, int(label))
        for number, (case, sources) in enumerate(_shuffled(cases))
        for source, label in zip(sources, digits[str(number)], strict=True)
    ]
    kept = (json.dumps({"case": c, "source": s, "label": n}) + "\n" for c, s, n in sorted(rows))
    (SHEETS / "voices-labelled.jsonl").write_text("".join(kept), "utf-8")
    groups = {"ours": [label for _, source, label in rows if source != "real"]}
    for _, source, label in rows:
        groups.setdefault(source, []).append(label)
    return {
        name: {
            "replies": len(some),
            "sensible": round(fmean(label >= 1 for label in some), 3),
            "specific": round(fmean(label == 2 for label in some), 3),
        }
        for name, some in groups.items()
    }


def _shuffled(cases: Sequence[Case]) -> list[tuple[Case, list[str]]]:
    rng = random.Random(0)
    return [(case, rng.sample(list(case.replies), 2)) for case in rng.sample(cases, len(cases))]
