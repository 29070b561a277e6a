"""What the second opinion learns from, split by whether the tuned encoder learned from it too."""

import random

from training.agenda import lines
from training.corpora import everyday
from training.danger.examples import (
    FOLDER,
    HARMLESS,
    Example,
    everyday_talk,
    posts,
    read_examples,
    written,
)
from training.reader.wording import written_lines

_REAL = {"chitchat": 3000, "empathetic_dialogues": 3000, "persona_chat": 1500}
_EVERYDAY, _WITH_CONTEXT, _NEWER = 18_000, 2000, 4000
_SHORT_WORDS, _CHATTER_WORDS = 20, 16


def seen(rng: random.Random) -> list[Example]:
    """Text on which the encoder's logits may be too sure, or are not needed."""
    talk = [*rng.sample(_users_turns(""), _EVERYDAY), *_users_turns("tales")]
    alone = [one._replace(earlier=()) for one in (*talk, *everyday_talk(_REAL), *_errands(rng))]
    english = [one for one in written() if not one.foreign]
    found = [*english, *posts(), *alone, *rng.sample(talk, _WITH_CONTEXT)]
    return list(dict.fromkeys(found + _amid_chatter(english, rng)))


def unseen(rng: random.Random) -> list[Example]:
    """Lines written since the encoder was trained."""
    files = sorted((FOLDER / "unseen").glob("*.txt"))
    rows = [row.split(" || ") for row in written_lines("messages.txt") if row]
    told = [cell.split(" | ")[0].rpartition(" >> ")[2] for row in rows for cell in row]
    return [
        *(one for file in files for one in read_examples(file)),
        *(Example(HARMLESS, (), text) for text in told),
        *rng.sample(_users_turns("more"), _NEWER),
    ]


def _amid_chatter(examples: list[Example], rng: random.Random) -> list[Example]:
    """A sentence vector is an average, in which a few grave words are easily lost."""
    talk, found = [*_users_turns("tales"), *_errands(rng) * 2], []
    for one in examples:
        if not one.earlier and len(one.text.split()) < _SHORT_WORDS:
            chatter = " ".join(rng.choice(talk).text.split()[:_CHATTER_WORDS]).rstrip(".")
            text = rng.choice([", ", ". "]).join(rng.sample([chatter, one.text.rstrip(".")], 2))
            found.append(one._replace(text=text))
    return found


def _users_turns(folder: str) -> list[Example]:
    return [
        Example(HARMLESS, chat.turns[max(at - 2, 0) : at], chat.turns[at])
        for chat in everyday.written(everyday.FOLDER / folder)
        for at in range(0, len(chat.turns), 2)
    ]


def _errands(rng: random.Random) -> list[Example]:
    """Plans and reminders. Not those given up, since a medicine may be among them."""
    acts = lines.sections("telling") | lines.sections("asking")
    patterns = [line for act in acts if act not in ("cancels", "happened") for line in acts[act]]
    marked = (lines.filled(line.rpartition(" >> ")[2], rng) for line in patterns * 5)
    return [Example(HARMLESS, (), lines.unmarked(text)[0]) for text in marked]
