"""Tell the companion things, ask about them, and score its answers.

python -m training.knowledge.questions dev|test|loose

A line is `told || told | question | expected`, where `> text` is said by the persona. The reply
needs each expected word (`a/b`: either) and none that has a `!`; `?` means "I don't know".
"""

import argparse
from collections import Counter
from pathlib import Path

from training.trial import mentions, trial


def is_right(reply: str, expected: list[str]) -> bool:
    admits = "don't know" in reply
    wanted = [word for word in expected if word[0] not in "!?"]
    unwanted = [word[1:] for word in expected if word[0] == "!"]
    if admits != ("?" in expected) and (wanted or not admits):
        return False
    return all(mentions(reply, w) for w in wanted) and not any(mentions(reply, w) for w in unwanted)


def evaluate(split: str, show_misses: bool) -> None:
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    invented = 0
    for line in Path(__file__).with_name(f"questions_{split}.txt").read_text("utf-8").splitlines():
        if line.startswith("@"):
            kind = line[1:]
            continue
        told, question, expected = line.split(" | ")
        with trial() as chat:
            for text in told.split(" || "):
                chat.hear(text[2:]) if text.startswith("> ") else chat.say(text)
            reply = chat.say(question).text
            stored = [
                fact.text
                for fact in chat.companion.knowledge.facts(chat.persona)
                if fact.persona_id is None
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
