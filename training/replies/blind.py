"""Blind judging beside SmolLM2-360M-Instruct: `python -m training.replies.blind write|sheet|score`.

`write ours` and `write peer` answer the 200 test messages. `sheet` prints both sides' replies
shuffled and numbered. The labeller puts a line for each in runs/blind/labels.txt: its number, then
0 (makes no sense here), 1 (sensible) or 2 (sensible, and specific to the message).
"""

import argparse
import json
import random

from training.corpora.everyday import messages
from training.data import RUNS

FOLDER = RUNS / "blind"
SIDES = ("ours", "peer")


def our_replies(texts: list[str]) -> list[str]:
    from training.replies.conversing import converse

    return [converse([text])[0].text for text in texts]


def peer_replies(texts: list[str]) -> list[str]:
    from benchmarks.contests.llm import SYSTEM, chat_turn, load, prompt_for

    llm = load("HuggingFaceTB/SmolLM2-360M-Instruct", "Q8_0")
    prompts = (chat_turn("system", SYSTEM) + prompt_for(text) for text in texts)
    answers = (llm(prompt, max_tokens=60, temperature=0.2, top_p=0.9, seed=0) for prompt in prompts)
    return [answer["choices"][0]["text"].strip() for answer in answers]


def sheet() -> list[tuple[str, str, str]]:
    """(side, message, reply), always in the same shuffled order."""
    rows = [
        (side, text, reply)
        for side in SIDES
        for text, reply in zip(
            messages("test"), json.loads((FOLDER / f"{side}.json").read_bytes()), strict=True
        )
    ]
    random.Random(0).shuffle(rows)
    return rows


def score() -> None:
    lines = (FOLDER / "labels.txt").read_text().splitlines()
    labels = {int(number): int(label) for number, label in map(str.split, lines)}
    for side in SIDES:
        own = [labels[number] for number, row in enumerate(sheet()) if row[0] == side]
        sensible, specific = (sum(label >= least for label in own) / len(own) for least in (1, 2))
        print(f"{side}: {sensible:.1%} sensible, {specific:.1%} specific")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["write", "sheet", "score"])
    parser.add_argument("side", nargs="?", choices=SIDES, default="ours")
    options = parser.parse_args()
    FOLDER.mkdir(parents=True, exist_ok=True)
    if options.step == "write":
        write = our_replies if options.side == "ours" else peer_replies
        (FOLDER / f"{options.side}.json").write_text(json.dumps(write(messages("test"))))
    elif options.step == "sheet":
        for number, (_, text, reply) in enumerate(sheet()):
            print(f"{number}\t{text}\t{' '.join(reply.split())}")
    else:
        score()


if __name__ == "__main__":
    main()
