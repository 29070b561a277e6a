"""The real turns that labels/ is about, drawn from the corpora the same way each time.

python -m training.knowledge.tagger.sheets FOLDER
"""

import json
import lzma
import random
import re
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from training.corpora.records import read_tables, read_text
from training.data import data_path

SHEETS, TURNS = 24, 500
TEST_SHEET, TUNING_SHEET = 1, 2
_SHARES = {"msc": 170, "chitchat": 160, "gapchat": 50, "personachat": 50, "empathetic": 70}
_STRETCH, _MOST_WORDS = 8, 55
_PERSONAL = re.compile(r"\b(i|im|my|we|our)\b", re.IGNORECASE)

Stretch = list[str]
"""Turns that follow each other. The first is only there as the turn before the second."""


def conversations(corpus: str) -> Iterator[list[str]]:
    if corpus == "msc":
        for session in range(1, 5):
            name = f"msc/msc_personasummary/session_{session}/test.txt.xz"
            for line in read_text(name).splitlines():
                yield [turn["text"] for turn in json.loads(line)["dialog"]]
    elif corpus == "chitchat":
        for chat in json.loads(read_text("chitchat/dataset.json.xz")).values():
            yield ["\n".join(one["text"] for one in run) for run in chat["messages"] if run]
    elif corpus == "gapchat":
        with lzma.open(data_path("more/gapchat/sessions.jsonl.xz"), "rt") as lines:
            for session in map(json.loads, lines):
                runs = groupby(zip(session["speakers"], session["turns"], strict=True), _first)
                yield ["\n".join(text for _, text in run) for _, run in runs]
    elif corpus == "personachat":
        text = read_text("personachat/train_both_original_no_cands.txt.xz")
        for episode in re.split(r"\n(?=1 )", text):
            rows = [row.partition(" ")[2] for row in episode.splitlines() if "\t" in row]
            turns = [turn for row in rows for turn in row.split("\t")[:2]]
            yield [re.sub(r" ([.,!?])", r"\1", turn).replace("__SILENCE__", "") for turn in turns]
    else:
        for _, table in read_tables("empathetic_dialogues/empatheticdialogues_unannotated.tar.xz"):
            for _, dialogue in groupby(table, key=lambda row: row["Dialog_ID"]):
                yield [row["Text"] for row in dialogue if row["Type"] == "utterance"]


def _first(pair: tuple[str, str]) -> str:
    return pair[0]


def shuffled(corpus: str) -> list[list[str]]:
    """Sheets take conversations from the front, so that those at the back are unseen."""
    found = [[turn.strip() for turn in turns] for turns in conversations(corpus)]
    random.Random(corpus).shuffle(found)
    return found


def _stretches(corpus: str) -> Iterator[Stretch]:
    """One from each conversation: of two drawn, that in which people say more of themselves."""
    rng = random.Random(corpus)
    for conversation in shuffled(corpus):
        turns = ["", *conversation]
        starts = range(max(1, len(turns) - _STRETCH))
        fit = [
            stretch
            for stretch in (turns[at : at + _STRETCH + 1] for at in starts)
            if len(stretch) > 3 and all(0 < len(t.split()) <= _MOST_WORDS for t in stretch[1:])
        ]
        if fit:
            yield max(rng.choices(fit, k=2), key=lambda s: len(_PERSONAL.findall(" ".join(s[1:]))))


def sheets() -> list[list[Stretch]]:
    sources = {corpus: _stretches(corpus) for corpus in _SHARES}
    found: list[list[Stretch]] = [[] for _ in range(SHEETS)]
    for sheet in found:
        for corpus, wanted in _SHARES.items():
            while wanted:
                sheet.append(next(sources[corpus])[: wanted + 1])
                wanted -= len(sheet[-1]) - 1
    return found


def as_text(sheet: list[Stretch]) -> str:
    lines, number = [], 0
    for before, *turns in sheet:
        lines.append(f"-- {' '.join(before.split()[-25:])}")
        for turn in turns:
            number += 1
            lines.append(f"{number} " + " // ".join(" ".join(p.split()) for p in turn.splitlines()))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for index, one in enumerate(sheets(), 1):
        Path(sys.argv[1], f"facts-{index:02}.txt").write_text(as_text(one), encoding="utf-8")
