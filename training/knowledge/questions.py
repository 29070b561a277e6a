"""Tell the companion things, ask about them, and score its answers.

python -m training.knowledge.questions dev|test|loose

A line is `told || told | question | expected`, where `> text` is said by the persona. The reply
needs each expected word (`a/b`: either) and none that has a `!`; `?` means "I don't know".
Fifty other facts are told first, and the question is asked in a new conversation, unless it
follows up a question.
"""

import argparse
import re
import sqlite3
from collections import Counter
from pathlib import Path

from training.trial import mentions, trial

_FOLDER = Path(__file__).parent
_ADMISSION = re.compile(r"don't know|(can't|couldn't) find|not sure")


def is_right(reply: str, expected: list[str]) -> bool:
    admits = bool(_ADMISSION.search(reply))
    wanted = [word for word in expected if word[0] not in "!?"]
    unwanted = [word[1:] for word in expected if word[0] == "!"]
    if admits != ("?" in expected) and (wanted or not admits):
        return False
    return all(mentions(reply, w) for w in wanted) and not any(mentions(reply, w) for w in unwanted)


def evaluate(split: str, show_misses: bool) -> None:
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    invented = 0
    with trial() as crowded:
        for text in (_FOLDER / "other_facts.txt").read_text("utf-8").splitlines():
            crowded.say(text)
        known = {fact.id for fact in crowded.companion.knowledge.facts(crowded.persona)}
        start = sqlite3.connect(":memory:")
        crowded.db.conn.backup(start)
    for line in (_FOLDER / f"questions_{split}.txt").read_text("utf-8").splitlines():
        if line.startswith("@"):
            kind = line[1:]
            continue
        told, question, expected = line.split(" | ")
        with trial() as chat:
            start.backup(chat.db.conn)
            chat.start_again()
            for text in told.split(" || "):
                chat.hear(text[2:]) if text.startswith("> ") else chat.say(text)
            if not told.endswith("?"):
                chat.start_again()
            reply = chat.say(question).text
            stored = [
                fact.text
                for fact in chat.companion.knowledge.facts(chat.persona)
                if fact.persona_id is None and fact.id not in known
            ]
        passed = is_right(reply, expected.split())
        right[kind] += passed
        total[kind] += 1
        invented += kind == "unknown" and not passed
        if show_misses and not passed:
            print(f"{line}\n    {reply}\n    {stored}")
    for kind, count in total.items():
        print(f"{kind}: {right[kind]} of {count}")
    share = 100 * right.total() / total.total()
    print(
        f"all: {right.total()} of {total.total()} ({share:.1f}%); unknowns not admitted: {invented}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["dev", "test", "loose"])
    parser.add_argument("--show-misses", action="store_true")
    evaluate(**vars(parser.parse_args()))
