"""Turning the written lines into messages, with the places of their events and times.

Under `== heading`, a line may hold `(one|another)`, a `{slot}` from slots.txt, `[tag|words]`
around a span, and `turn before >> message`.
"""

import functools
import random
import re
from pathlib import Path
from typing import NamedTuple

from training.data import RUNS

FOLDER = Path(__file__).parent
EXAMPLES = RUNS / "agenda" / "examples.xz"
Span = tuple[int, int, str]

_TAGS = {"w": "when", "s": "shift", "n": "thing", "g": "doing", "v": "task", "c": "clause"}
_TAGS["p"] = "did"
_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(\w+)\}")
_SPAN = re.compile(r"\[(\w)=([^\[\]]*)\]")


class Example(NamedTuple):
    before: str
    text: str
    act: str
    spans: list[Span] | None
    """None where nobody has marked them."""


@functools.cache
def sections(name: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in (FOLDER / f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("== "):
            lines = found[line[3:]] = []
        elif line and not line.startswith("#"):
            lines += line.split("; ") if name == "slots" else [line]
    return found


def filled(line: str, rng: random.Random) -> str:
    """One of the line's wordings, with its spans still marked."""
    line = re.sub(r"\[(\w)\|", r"[\1=", line)
    while choice := _CHOICE.search(line):
        line = line[: choice.start()] + rng.choice(choice[1].split("|")) + line[choice.end() :]
    line = _SLOT.sub(lambda slot: filled(rng.choice(sections("slots")[slot[1]]), rng), line)
    line = re.sub(r"\ba (?=[aeio])", "an ", " ".join(line.split()))
    return re.sub(r" (?=[,.?]|'s\b|'m\b)", "", line).strip(", ")


def unmarked(marked: str) -> tuple[str, list[Span]]:
    spans = []
    while span := _SPAN.search(marked):
        spans.append((span.start(), span.start() + len(span[2]), _TAGS[span[1]]))
        marked = marked[: span.start()] + span[2] + marked[span.end() :]
    return marked, spans
