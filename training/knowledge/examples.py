"""A labelled clause, as the grammar and the parsed corpus both yield it."""

import json
import lzma
from collections.abc import Iterator
from dataclasses import dataclass, field

from training.data import data_path


@dataclass
class Span:
    start: int
    end: int
    relation: str = "none"
    mode: str = "yes"
    asked: bool = False
    subject: int = -1
    """The first word of the span that this one is about; -1 if that is left unsaid."""


@dataclass
class Clause:
    words: list[str]
    kind: str
    spans: list[Span] | None = field(default_factory=list)
    """None when only the kind is known."""


def msc_turns(split: str, session: int) -> Iterator[dict[str, str]]:
    name = f"dialogue/msc/msc_personasummary/session_{session}/{split}.txt.xz"
    with lzma.open(data_path(name), "rt", encoding="utf-8") as lines:
        for line in lines:
            yield from json.loads(line)["dialog"]
