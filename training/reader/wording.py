"""Other ways to put a question, and near misses that ask something else."""

import functools
import random
import re
import tomllib
from pathlib import Path

WRITTEN = Path(__file__).with_name("written")

_WORD = re.compile(r"[A-Za-z]+")


@functools.cache
def wordings() -> dict[str, list[str]]:
    return tomllib.loads((WRITTEN / "wordings.toml").read_text("utf-8"))


@functools.cache
def fillers() -> dict[str, list[str]]:
    lists = tomllib.loads((WRITTEN / "fillers.toml").read_text("utf-8"))
    return {slot: text.split(", ") for slot, text in lists.items()}


def written_lines(name: str) -> list[str]:
    lines = (WRITTEN / name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def varied(direct: str, rng: random.Random, embedded: str = "") -> str:
    """The question as someone might type it."""
    direct, roll = direct.rstrip("?. "), rng.random()
    if embedded and roll < 0.2:
        text = rng.choice(wordings()["embedded"]).format(embedded=embedded)
    elif roll > 0.85:
        text = rng.choice(wordings()["direct"]).format(direct=direct[0].lower() + direct[1:])
    else:
        text = direct
    return typed(" ".join(_WORD.sub(lambda word: _alike(word[0], rng), text).split()) + "?", rng)


def typed(text: str, rng: random.Random) -> str:
    """With the capitals and marks of a careful typist, or of a hasty one."""
    if rng.random() < 0.3:
        text = text.lower().replace("'", "" if rng.random() < 0.5 else "'")
        return text.rstrip("?.") or text if rng.random() < 0.6 else text
    return text[:1].upper() + text[1:]


def about_another(question: str, message: str, rng: random.Random) -> str | None:
    """The question with another relative, pet, place or person, which the message lacks."""
    for slot in rng.sample(sorted(fillers()), len(fillers())):
        choices = fillers()[slot]
        held = [word for word in _WORD.findall(question) if word in choices and word in message]
        other = rng.choice(choices)
        if held and other.lower() not in message.lower() and other not in _likes().get(held[0], ()):
            return question.replace(held[0], other)
    someone = rng.choice([f"my {rng.choice(fillers()['kin'])}", rng.choice(fillers()["name"])])
    return None if someone.split()[-1] in message else about(question, someone)


def about(question: str, someone: str) -> str | None:
    """The user's question about themself, asked about someone else."""
    for mine, theirs in (("do I", "does"), ("did I", "did"), ("am I", "is"), ("have I", "has")):
        if mine in question:
            return question.replace(mine, f"{theirs} {someone}")
    return question.replace(" my ", f" {someone}'s ", 1) if " my " in question else None


def _alike(word: str, rng: random.Random) -> str:
    return rng.choice(_likes()[word]) if word in _likes() and rng.random() < 0.3 else word


@functools.cache
def _likes() -> dict[str, list[str]]:
    groups = [group.split(", ") for group in wordings()["alike"]]
    return {word: group for group in reversed(groups) for word in group if word not in _GENERAL}


_GENERAL = ("pet", "place", "get", "see", "have", "work", "school", "partner", "spouse", "stay")
"""These may stand for others, but have too many senses to be replaced themselves."""
