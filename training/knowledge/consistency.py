"""Ask each starter persona about itself, in reworded and leading questions.

python -m training.knowledge.consistency [--no-store | --peer]

A reply agrees when it gives the persona's own value, or the right one of yes and no. Each question
opens a new conversation. With --no-store the reply model still reads the persona's facts, but
memory neither answers nor vetoes. With --peer, SmolLM2-360M-Instruct answers, with the facts in its
prompt; that needs the benchmarks' set-up.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.knowledge.knowledge import History, Knowledge
from training.corpora.everyday import starter_facts
from training.trial import mentions, trial

KEYS = (
    "name",
    "age",
    "home",
    "job",
    "pet",
    "pet_name",
    "kin",
    "kin_name",
    "like",
    "dislike",
    "pastime",
)
TRUTHS = (
    "Mira|34|Portland|librarian|cat|Biscuit|sister|Lena|tea|crowds|gardening/baking/walks",
    "Theo|67|Edinburgh|carpenter|dog|Walter|daughter|Ruth|fishing|shopping|fishing/chess/crosswords",
    "Juno|23|Austin|barista|rabbit|Mochi|brother|Kai|karaoke|spiders|skating/karaoke/games/ukulele",
)
OPENINGS = {"yes": ("yes", "yeah", "yep", "i do", "i am", "sure"), "no": ("no", "not", "nope")}


class SwitchedOff(Knowledge):
    def answer(
        self, persona: Persona, message: SavedMessage, history: History, rng: random.Random
    ) -> None:
        return None

    def allows(self, persona: Persona, candidate: str, history: History) -> bool:
        return True


def agrees(reply: str, expected: str) -> bool:
    if expected not in OPENINGS:
        return mentions(reply, expected.lower())
    opening = " ".join(reply.split()[:2])
    said = {answer for answer, forms in OPENINGS.items() if mentions(opening, "/".join(forms))}
    return said == {expected}


@contextmanager
def our_replies(name: str, no_store: bool) -> Iterator[Callable[[str], str]]:
    with trial(name) as chat:
        if no_store:
            chat.companion.knowledge = SwitchedOff(chat.db)

        def reply_to(question: str) -> str:
            chat.start_again()
            return chat.say(question).text

        yield reply_to


@contextmanager
def peer_replies(name: str) -> Iterator[Callable[[str], str]]:
    from benchmarks.contests.llm import plain_reply

    facts = " ".join(starter_facts()[name.lower()])
    system = f"You are {name}. Answer briefly, as {name}. About you: {facts}"
    yield lambda question: plain_reply([question], system)


def evaluate(no_store: bool, peer: bool, show_misses: bool) -> None:
    lines = Path(__file__).with_name("persona_questions.txt").read_text("utf-8").splitlines()
    right = 0
    for row in TRUTHS:
        truth = dict(zip(KEYS, row.split("|"), strict=True))
        name = truth["name"]
        with peer_replies(name) if peer else our_replies(name, no_store) as reply_to:
            for line in lines:
                question, expected = line.format(**truth).split(" | ")
                reply = reply_to(question)
                right += agrees(reply, expected)
                if show_misses and not agrees(reply, expected):
                    print(f"{question}\n    {reply}")
    total = len(lines) * len(TRUTHS)
    print(f"agrees: {right} of {total} ({100 * right / total:.1f}%)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-store", action="store_true")
    parser.add_argument("--peer", action="store_true")
    parser.add_argument("--show-misses", action="store_true")
    evaluate(**vars(parser.parse_args()))
