"""The project's own, model-written conversations with the starter personas."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from desktop_chat.core import paths
from training.corpora.records import Chat, letters

FOLDER = Path(__file__).parents[1] / "everyday"
USER_VOICE = "user"


def messages(name: str) -> list[str]:
    """One of the lists that replies are judged on: `tuning`, `test` or `long_chat`."""
    return (FOLDER.parent / "replies" / "messages" / f"{name}.txt").read_text("utf-8").splitlines()


def starter_facts() -> dict[str, list[str]]:
    """Each starter's facts, by the name of its voice."""
    files = sorted(paths.resource("starters").glob("[0-9]*.json"))
    starters = [json.loads(file.read_text(encoding="utf-8")) for file in files]
    return {starter["voice"]: starter["facts"] for starter in starters}


def everyday() -> Iterator[Chat]:
    """Each comes with a few of the starter's facts, as in the app, where most do not matter.

    A conversation that happens to hold a message that replies are judged on is left out.
    """
    judged = {letters(text) for name in ("tuning", "test", "long_chat") for text in messages(name)}
    rng, facts = random.Random(0), starter_facts()
    for file in sorted(FOLDER.glob("*.txt")):
        voice = file.stem.partition("-")[0]
        for block in file.read_text(encoding="utf-8").strip().split("\n\n"):
            known = tuple(rng.sample(facts[voice], rng.randint(0, 4)))
            turns = tuple(block.strip().splitlines())
            if judged.isdisjoint(map(letters, turns)):
                yield Chat(turns, (USER_VOICE, voice), ((), known))
