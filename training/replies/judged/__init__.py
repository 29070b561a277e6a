"""Candidates with their labels. README.md has the format."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from desktop_chat.chat.writing.candidate import Candidate
from training.corpora.cleaning import turns_at

JUDGED = Path(__file__).parent


class Judged(NamedTuple):
    turns: Sequence[str]
    voice: str
    facts: list[str]
    candidates: list[Candidate]
    labels: list[int]


def read_judged(file: Path) -> Iterator[Judged]:
    for case in map(json.loads, file.read_text("utf-8").splitlines()):
        turns = case["turns"]
        yield Judged(
            turns_at(turns) if isinstance(turns, str) else turns,
            case["voice"],
            case["facts"],
            [
                Candidate(one, "sampled") if isinstance(one, str) else Candidate(*one)
                for one in case["replies"]
            ],
            list(map(int, case["labels"])),
        )
