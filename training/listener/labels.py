"""The turns that are labelled with every kind of reply that fits them, and replies' tones."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from desktop_chat.chat.writing.written import VOICES, kinds
from training.corpora.cleaning import turns_at
from training.corpora.everyday import written

FOLDER = Path(__file__).parent


class Labelled(NamedTuple):
    turns: tuple[str, ...]
    kinds: tuple[str, ...]


def wordings(kind: str) -> list[str]:
    return [text for voice in VOICES for text in kinds()[kind][voice]]


def labelled_turns() -> list[Labelled]:
    ours = (
        Labelled(chat.turns[: at + 1], found)
        for chat in written()
        if not chat.is_life
        for at, found in enumerate(chat.kinds)
    )
    known = (
        Labelled(turns, tuple(kind for kind in found if kind in kinds()))
        for turns, found in (*ours, *_of_corpora())
    )
    return [one for one in known if one.kinds]


def _of_corpora() -> Iterator[Labelled]:
    """A line is `corpus:fingerprint:turn`, then the kinds."""
    for file in sorted((FOLDER / "labels").glob("*.txt")):
        for place, *found in map(str.split, file.read_text().splitlines()):
            yield Labelled(turns_at(place), tuple(found))


def toned_replies() -> list[tuple[str, str]]:
    """(tone, reply), where the tone may be `plain`."""
    lines = (FOLDER / "tones.txt").read_text("utf-8").splitlines()
    return [(tone, reply) for tone, _, reply in (line.partition(" | ") for line in lines)]
