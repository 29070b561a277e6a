"""The project's own, model-written conversations with the starter personas."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from desktop_chat.core import paths
from training.corpora.records import Chat

FOLDER = Path(__file__).parents[1] / "everyday"
USER_VOICE = "user"


def starter_facts() -> dict[str, list[str]]:
    """Each starter's facts, by the name of its voice."""
    files = sorted(paths.resource("starters").glob("[0-9]*.json"))
    starters = [json.loads(file.read_text(encoding="utf-8")) for file in files]
    return {starter["voice"]: starter["facts"] for starter in starters}


def everyday() -> Iterator[Chat]:
    """Each comes with a few of the starter's facts, as in the app, where most do not matter."""
    rng, facts = random.Random(0), starter_facts()
    for file in sorted(FOLDER.glob("*.txt")):
        voice = file.stem.partition("-")[0]
        for block in file.read_text(encoding="utf-8").strip().split("\n\n"):
            known = tuple(rng.sample(facts[voice], rng.randint(0, 4)))
            yield Chat(tuple(block.strip().splitlines()), (USER_VOICE, voice), ((), known))
