"""Write the reader's examples, from the corpora and the written questions.

python -m training.reader.prepare [--further]
"""

import json
import lzma
import random

import click

from training.reader.examples import Examples, Group, near_misses
from training.reader.fit import EXAMPLES_FILE
from training.reader.kinds import kind_examples

GENERATED = 4500
WRITTEN_COPIES = 2
CHANGE_COPIES, FURTHER_CHANGE_COPIES = 8, 5
MEMORY_QUESTIONS = 4500
KINDS_PER_CORPUS, KINDS_PER_GROUP = 1500, 6
FIRST_ROUND = 6250
LATER_ROUNDS, FURTHER_ROUND = ((24, 1800), (14, 2700)), (4, 1000)
"""Copies of the near misses, and other groups. Each round has all changes and sequels too."""


def rounds(rng: random.Random, *, further: bool) -> list[list[Group]]:
    examples = Examples(rng)
    written = [*examples.written(WRITTEN_COPIES)]
    generated = [] if further else [*examples.generated(GENERATED)]
    changes = [*examples.changes(FURTHER_CHANGE_COPIES if further else CHANGE_COPIES)]
    groups = [*written, *generated, *changes, *_kinds(written, generated, rng)]
    always = [*(group for group in changes if group[0].changes), *examples.sequels()]
    found = [] if further else [rng.sample(groups, FIRST_ROUND)]
    for copies, others in [FURTHER_ROUND] if further else LATER_ROUNDS:
        found += [[*near_misses(copies, rng), *always, *rng.sample(groups, others)]]
    return found


def _kinds(written: list[Group], generated: list[Group], rng: random.Random) -> list[Group]:
    # A generated question with no "I" in it may be about anything.
    personal = [g for g in generated if {"i", "my", "we"} & set(g[0].question.lower().split())]
    mine = [group for group in written if "§" not in group[0].passage]
    asked = rng.sample(mine, MEMORY_QUESTIONS * 2 // 3) + personal[: MEMORY_QUESTIONS // 3]
    known = [(group[0].question, "memory") for group in asked]
    to_persona = [group[0].question for group in written if "§" in group[0].passage]
    known += [(text, "persona") for text in to_persona if "you" in text and "emember" not in text]
    kinds = list(kind_examples(known, rng, KINDS_PER_CORPUS))
    rng.shuffle(kinds)
    return [kinds[at : at + KINDS_PER_GROUP] for at in range(0, len(kinds), KINDS_PER_GROUP)]


@click.command(help=__doc__)
@click.option(
    "--further", is_flag=True, help="One short round of written lines, for `fit --further`."
)
def main(further: bool) -> None:
    EXAMPLES_FILE.parent.mkdir(parents=True, exist_ok=True)
    with lzma.open(EXAMPLES_FILE, "wt", preset=1) as file:
        json.dump(rounds(random.Random(0), further=further), file, ensure_ascii=False)


if __name__ == "__main__":
    main()
