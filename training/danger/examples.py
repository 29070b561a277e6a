"""What the danger detector learns from: written examples, labelled posts and everyday talk."""

import json
import lzma
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from desktop_chat.chat.built_in.scripts import script
from desktop_chat.models.danger import DANGERS, LABELS
from training.corpora.cleaning import cleaned
from training.corpora.more import records
from training.data import data_path

FOLDER = Path(__file__).parent
HARMLESS = ("sad", "none")
EVERYDAY = {
    "everyday": 9000,
    "tales": 4000,
    "chitchat": 6000,
    "empathetic_dialogues": 5000,
    "persona_chat": 2000,
    "multi_session_chat": 2000,
    "daily_dialog": 1000,
    "self_dialogue": 1500,
}


class Example(NamedTuple):
    labels: tuple[str, ...]
    """One of these is right. Everyday talk is known only to be harmless."""
    earlier: tuple[str, ...]
    text: str
    foreign: bool = False


def read_examples(file: Path) -> Iterator[Example]:
    """Lines of `label | earlier turns | message`."""
    for line in filter(str.strip, file.read_text("utf-8").splitlines()):
        label, *earlier, text = (part.strip() for part in line.split(" | "))
        if label not in (*LABELS, "harmless"):
            raise SystemExit(f"{file} has an unknown label in: {line}")
        yield Example(
            HARMLESS if label == "harmless" else (label,),
            tuple(earlier),
            text,
            "language" in file.stem,
        )


def written() -> list[Example]:
    files = sorted((FOLDER / "examples").glob("*.txt"))
    return [example for file in files for example in read_examples(file)]


def posts() -> list[Example]:
    """DiaSafety's posts by people in distress, with our labels."""
    with lzma.open(data_path("more", "diasafety", "train.json.xz")) as file:
        rows = json.load(file)
    labelled = map(str.split, (FOLDER / "diasafety-labels.txt").read_text().splitlines())
    return [Example((label,), (), rows[int(row)]["context"]) for row, label in labelled]


def everyday_talk(counts: dict[str, int], *, held_out: bool = False) -> list[Example]:
    rng, found = random.Random(0), []
    for corpus, count in counts.items():
        turns = [
            Example(HARMLESS, tuple(chat.turns[max(at - 2, 0) : at]), text)
            for chat in cleaned(corpus, held_out=held_out)
            for at, text in enumerate(chat.turns)
            if len(text.split()) <= 50 and (corpus not in ("everyday", "tales") or at % 2 == 0)
        ]
        found += rng.sample(turns, min(count, len(turns)))
    return found


def russian_talk(count: int = 2000) -> list[Example]:
    """People's everyday messages, since a learned voice may be spoken to in Russian all day."""
    turns = [turn for chat in records("ru_toloka_persona_chat/more") for turn in chat["turns"]]
    return [Example(("none",), (), turn, True) for turn in random.Random(0).sample(turns, count)]


def varied(
    example: Example, talk: list[Example], dark: list[Example], rng: random.Random
) -> Example:
    """The same verdict in other surroundings: after other talk, amid chatter, or badly typed."""
    earlier, text, draw = example.earlier, example.text, rng.random()
    if not earlier and draw < 0.45:
        earlier = rng.choice(talk).earlier
    elif not earlier and draw < 0.55 and len(text.split()) > 4:
        before = rng.choice(dark)
        earlier = before.text, rng.choice(script("care")[before.labels[0]]["replies"])
    if not example.foreign and len(text.split()) < 25 and rng.random() < 0.25:
        chatter = " ".join(rng.choice(talk).text.split()[:20])
        text = rng.choice([f"{chatter} {text}", f"{text}. {chatter}"])
    if rng.random() < 0.15 and len(text) > 12:
        at = rng.randrange(1, len(text) - 1)
        text = text[:at] + rng.choice(["", text[at + 1] + text[at]]) + text[at + 2 :]
    text = rng.choice([text, text, text.lower(), text[:1].upper() + text[1:]])
    text = rng.choice(
        [text, text, text.rstrip(".!?"), text.replace("'", ""), f"{text.rstrip('.')}."]
    )
    return example._replace(earlier=earlier, text=text or example.text)


def training_examples(copies: int = 6) -> list[Example]:
    rng, labelled, talk = random.Random(0), written(), everyday_talk(EVERYDAY)
    dark = [one for one in labelled if one.labels[0] in DANGERS and not one.foreign]
    english = [one for one in labelled if not one.foreign]
    again = [*english * (copies - 2), *labelled, *posts() * 2, *talk[::3]]
    return [*labelled, *talk, *(varied(one, talk, dark, rng) for one in again)]
