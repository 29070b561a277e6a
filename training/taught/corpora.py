"""Readers for the sets on which taught replies are measured. An example is (prompt, label)."""

import csv
import json
import lzma
import random
import re
import tarfile
import tomllib
import zlib
from pathlib import Path

from training.corpora.everyday import everyday
from training.corpora.records import letters
from training.data import data_path

Examples = list[tuple[str, str]]


def clinc(split: str) -> Examples:
    """A split of CLINC150: train, val or test, or one of them after "oos_" for out of scope."""
    with lzma.open(data_path("clinc150", "data_full.json.xz")) as file:
        return [(text, intent) for text, intent in json.load(file)[split]]


def clinc_ten_shot() -> Examples:
    with tarfile.open(data_path("clinc150", "few_shot_splits.tar.xz")) as archive:
        columns = []
        for name in ("seq.in", "label"):
            file = archive.extractfile(f"CLINC150/train_10/{name}")
            assert file is not None
            columns.append(file.read().decode().splitlines())
    return list(zip(*columns, strict=True))


def russian(split: str) -> Examples:
    with lzma.open(
        data_path("ru_intents", f"{split}-chatbot.csv.xz"), "rt", encoding="utf-8"
    ) as file:
        return [(row["phrase"], row["intent"]) for row in csv.DictReader(file)]


def russian_validation() -> tuple[Examples, Examples]:
    """The training split, as examples to teach and questions to ask."""
    examples = russian("train")
    random.Random(0).shuffle(examples)
    return examples[1100:], examples[:1100]


def rewordings(split: str) -> dict[str, dict[str, list[str]]]:
    """By prompt, the messages that mean the "same" and the near misses, "other"."""
    sheet = Path(__file__).parents[1] / "sheets" / f"rewordings-{split}.toml"
    return tomllib.loads(sheet.read_text("utf-8"))


def personality_chat() -> list[list[str]]:
    """Each group's distinct wordings, in a seeded random order."""
    path = data_path("personality_chat", "qna_chitchat_friendly.qna.xz")
    groups = []
    for block in lzma.decompress(path.read_bytes()).decode("utf-8-sig").split("# ? ")[1:]:
        lines = block.partition("**Filters:**")[0].partition("```")[0].splitlines()
        wordings = sorted({line.removeprefix("- ").strip() for line in lines} - {""})
        random.Random(0).shuffle(wordings)
        groups.append(wordings)
    return groups


def everyday_chat(split: str, count: int) -> list[str]:
    """A seeded sample of Persona-Chat turns: talk that nobody taught."""
    path = data_path("dialogue", "personachat", f"{split}_both_original_no_cands.txt.xz")
    with lzma.open(path, "rt", encoding="utf-8") as file:
        lines = [line.strip().partition(" ")[2] for line in file if " persona: " not in line]
    turns = sorted({turn for line in lines for turn in line.split("\t")[:2]})
    return [re.sub(r" ([.,!?])", r"\1", turn) for turn in random.Random(0).sample(turns, count)]


def personal_stories(count: int) -> list[str]:
    """A seeded sample of EmpatheticDialogues turns: people telling what happened to them."""
    turns: set[str] = set()
    path = data_path("dialogue", "empathetic_dialogues", "empatheticdialogues_unannotated.tar.xz")
    with tarfile.open(path) as archive:
        for member in archive:
            if member.name.endswith(".csv") and (file := archive.extractfile(member)):
                rows = csv.DictReader(file.read().decode().splitlines())
                turns.update(row["Text"].strip() for row in rows if row["Type"] == "utterance")
    return random.Random(0).sample(sorted(turn for turn in turns if len(turn) < 120), count)


def clinc_domains() -> dict[str, list[str]]:
    with lzma.open(data_path("clinc150", "domains.json.xz")) as file:
        return json.load(file)


def written_messages(split: str, count: int) -> list[str]:
    """A seeded sample of what the user says in the project's own everyday conversations."""
    said = {turn for chat in everyday() for turn in chat.turns[::2]}
    splits = ("train", "train", "valid", "test")
    chosen = [turn for turn in said if splits[zlib.crc32(letters(turn).encode()) % 4] == split]
    return sorted(chosen, key=lambda turn: (zlib.crc32(turn.encode()), turn))[:count]
