"""Derive the built-in is-a links and word forms from WordNet 3.0.

apt-get install wordnet-base && python -m training.knowledge.wordnet
"""

import json
import lzma
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from desktop_chat.core import paths

ANIMAL, FOOD, PLANT = 5, 13, 20  # WordNet's lexicographer files
COMMON_COUNT = 2
PIECE = 5000


@dataclass(frozen=True)
class Synset:
    file: int
    words: list[str]
    parents: list[str]
    is_instance: bool
    wholes: list[str]


def records(path: Path) -> Iterator[list[str]]:
    for line in path.read_text("utf-8").splitlines():
        if not line.startswith(" "):
            yield line.partition(" | ")[0].split()


def read_synsets(folder: Path) -> dict[str, Synset]:
    synsets = {}
    for row in records(folder / "data.noun"):
        end = 4 + 2 * int(row[3], 16)
        pointers = list(zip(row[end + 1 :: 4], row[end + 2 :: 4], strict=False))
        parents = [target for symbol, target in pointers if symbol in ("@", "@i")]
        instance = any(symbol == "@i" for symbol, _ in pointers)
        wholes = [target for symbol, target in pointers if symbol == "#p" and instance]
        synsets[row[0]] = Synset(int(row[1]), row[4:end:2], parents, instance, wholes)
    return synsets


def usual_senses(
    lemma: str, senses: list[str], synsets: dict[str, Synset], counts: Counter[tuple[str, int]]
) -> list[str]:
    """The senses meant in conversation: with all of them, a dog would be a person and a food."""
    kept = [senses[0]]
    for rank, sense in enumerate(senses[1:4], start=2):
        file, taken = synsets[sense].file, {synsets[known].file for known in kept}
        frequent = counts[lemma, rank] >= max(1, counts[lemma, 1] / 4)
        untagged = rank == 2 and not counts[lemma, 1]
        natural = rank <= 3 and file in (ANIMAL, FOOD, PLANT) and taken & {ANIMAL, FOOD, PLANT}
        if frequent or untagged or (natural and file not in taken):
            kept.append(sense)
    return kept


def derive(folder: Path) -> dict[str, Any]:
    synsets = read_synsets(folder)
    noun_counts: Counter[tuple[str, int]] = Counter()
    word_counts: Counter[str] = Counter()
    for key, rank, count in records(folder / "cntlist.rev"):
        lemma, _, kind = key.partition("%")
        word_counts[lemma] += int(count)
        if kind[0] == "1":
            noun_counts[lemma, int(rank)] = int(count)

    numbers: dict[str, int] = {}
    parents: list[str] = []
    inside: dict[int, list[int]] = {}

    def number(sense: str) -> int:
        if sense not in numbers:
            above = " ".join(str(number(parent)) for parent in synsets[sense].parents)
            numbers[sense] = len(parents)
            parents.append(above)
            if synsets[sense].wholes:
                inside[numbers[sense]] = [number(whole) for whole in synsets[sense].wholes]
        return numbers[sense]

    nouns, proper = {}, set()
    for row in records(folder / "index.noun"):
        lemma, senses = row[0], row[-int(row[2]) :]
        first = synsets[senses[0]]
        if lemma not in first.words:
            proper.add(lemma)
        # Famous people would make every first name a writer or a saint.
        senses = [s for s in senses if not (synsets[s].is_instance and synsets[s].file == 18)]
        latin = lemma in proper and first.file in (ANIMAL, PLANT) and "_" in lemma
        latin = latin and not lemma.endswith(("dog", "cat", "terrier", "shepherd", "retriever"))
        if senses and not latin and re.fullmatch(r"[a-z]{2,}([_-][a-z]+)?", lemma):
            kept = usual_senses(lemma, senses, synsets, noun_counts)
            nouns[lemma.replace("_", " ")] = " ".join(str(number(sense)) for sense in kept)

    def plain(name: str) -> list[str]:
        return [row[0] for row in records(folder / name) if row[0].isalpha()]

    def irregular(name: str) -> dict[str, str]:
        return {row[0]: row[1] for row in records(folder / name) if (row[0] + row[1]).isalpha()}

    common = [w for w, n in word_counts.items() if n >= COMMON_COUNT and w not in proper]
    return {
        "nouns": nouns,
        "parents": parents,
        "inside": inside,
        "proper": sorted(word for word in proper if word in nouns),
        "verbs": plain("index.verb"),
        "modifiers": plain("index.adj") + plain("index.adv"),
        "common": [word for word in common if word.isalpha()],
        "plurals": irregular("noun.exc"),
        "verb_forms": irregular("verb.exc"),
    }


def pieces(tables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Parsing one large JSON value would hold the interpreter's lock, and freeze the window."""
    for name, table in tables.items():
        rows = list(table.items()) if isinstance(table, dict) else table
        for start in range(0, len(rows), PIECE):
            yield name, type(table)(rows[start : start + PIECE])


if __name__ == "__main__":
    source = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/wordnet")
    lines = (json.dumps(piece, separators=(",", ":")) for piece in pieces(derive(source)))
    packed = lzma.compress("\n".join(lines).encode())
    paths.resource("ontology", "wordnet.jsonl.xz").write_bytes(packed)
