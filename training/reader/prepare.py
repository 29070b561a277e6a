"""Write the reader's examples, from the corpora and the written questions.

python -m training.reader.prepare
"""

import json
import lzma
import random

from training.reader.examples import Examples, near_misses
from training.reader.fit import EXAMPLES_FILE
from training.reader.kinds import kind_examples

GENERATED = 4500
WRITTEN_COPIES = 2
CHANGE_COPIES = 8
MEMORY_QUESTIONS = 4500
KINDS_PER_CORPUS, KINDS_PER_GROUP = 1500, 6
FIRST_ROUND = 6250
LATER_ROUNDS = ((24, 1800), (14, 2700))
"""Copies of the near misses, and other groups. Each of these rounds has all the changes too."""


def main() -> None:
    rng = random.Random(0)
    examples = Examples(rng)
    written, generated = [*examples.written(WRITTEN_COPIES)], [*examples.generated(GENERATED)]
    groups = [*written, *generated, *examples.changes(CHANGE_COPIES)]
    # A generated question with no "I" in it may be about anything.
    personal = [g for g in generated if {"i", "my", "we"} & set(g[0].question.lower().split())]
    mine = [group for group in written if "§" not in group[0].passage]
    asked = rng.sample(mine, MEMORY_QUESTIONS * 2 // 3) + personal[: MEMORY_QUESTIONS // 3]
    known = [(group[0].question, "memory") for group in asked]
    to_persona = [group[0].question for group in written if "§" in group[0].passage]
    known += [(text, "persona") for text in to_persona if "you" in text and "emember" not in text]
    kinds = list(kind_examples(known, rng, KINDS_PER_CORPUS))
    rng.shuffle(kinds)
    groups += [kinds[at : at + KINDS_PER_GROUP] for at in range(0, len(kinds), KINDS_PER_GROUP)]
    changes = [group for group in groups if group[0].changes]
    rounds = [rng.sample(groups, FIRST_ROUND)]
    for copies, others in LATER_ROUNDS:
        rounds += [[*near_misses(copies, rng), *changes, *rng.sample(groups, others)]]
    with lzma.open(EXAMPLES_FILE, "wt", preset=1) as file:
        json.dump(rounds, file, ensure_ascii=False)


if __name__ == "__main__":
    main()
