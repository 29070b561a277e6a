"""Blind judging of later turns: `python -m training.replies.blind STEP SPLIT`.

`write` answers the split's conversations as one side. `sheet` prints all sides' replies, shuffled.
The labeller writes a line for each conversation in runs/blind/SPLIT/labels.txt: its number, then a
digit for each reply. `score` prints the results, and keeps the labelled sheet in training/sheets.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from desktop_chat.models.encoders.minilm import shared_encoder
from training.corpora.cleaning import cleaned, fingerprint, turns_at
from training.corpora.everyday import FOLDER, MORE, TALES, blocks, written
from training.data import RUNS
from training.trial import SHEETS, trial

PEOPLES = {"empathetic_dialogues": 50, "commonsense_dialogues": 20, "chitchat": 30}
NEAR_TWIN = 0.85
"""The cosine of two conversations' last three turns from which they count as the same."""
CASES_FILE = SHEETS / "talk-cases.json"


class Case(NamedTuple):
    name: str
    """`talk-KIND:NUMBER` for a written conversation, or a place in a corpus."""
    turns: tuple[str, ...]


def _named(name: str) -> Case:
    file, _, number = name.partition(":")
    if file.startswith("talk-"):
        return Case(name, tuple(blocks(SHEETS / f"{file}.txt")[int(number)]))
    return Case(name, turns_at(name))


def select() -> None:
    """List the cases: ours without near twins of training text, then people's held-out ones."""
    files = sorted(SHEETS.glob("talk-*.txt"))
    names = [f"{file.stem}:{number}" for file in files for number in range(len(blocks(file)))]
    trained = [
        " ".join(chat.turns[max(at - 2, 0) : at + 1])
        for folder in (FOLDER, MORE, TALES)
        for chat in written(folder)
        for at in range(2, len(chat.turns), 2)
    ]
    encode = shared_encoder().encode_many
    cosines = encode([" ".join(_named(name).turns[-3:]) for name in names]) @ encode(trained).T
    names = [name for name, near in zip(names, cosines.max(1), strict=True) if near < NEAR_TWIN]
    rng = random.Random(0)
    for corpus, count in PEOPLES.items():
        chats = [chat for chat in cleaned(corpus, held_out=True) if len(chat.turns) > 3]
        for chat in rng.sample(chats, count):
            at = rng.randrange(2, min(len(chat.turns) - 1, 7), 2)
            names.append(f"{corpus}:{fingerprint(chat)}:{at}")
    CASES_FILE.write_text(json.dumps({"tuning": names[::2], "test": names[1::2]}, indent=0) + "\n")


def cases(split: str) -> list[Case]:
    return list(map(_named, json.loads(CASES_FILE.read_text())[split]))


def our_replies(split: str) -> list[tuple[str, str]]:
    """Each reply with its source, from a companion that has heard nothing else."""
    replies: list[tuple[str, str]] = []
    for case in cases(split):
        with trial() as chat:
            chat.start_again(case.turns[:-1])
            reply = chat.say(case.turns[-1])
        replies.append((reply.text, reply.why.source if reply.why else ""))
    return replies


def peer_replies(split: str) -> list[tuple[str, str]]:
    from benchmarks.contests.llm import plain_reply

    return [(plain_reply(case.turns), "peer") for case in cases(split)]


def sheet(split: str, folder: Path) -> list[list[dict[str, Any]]]:
    """For each case, every side's reply, always in the same shuffled order."""
    sides = {file.stem: json.loads(file.read_bytes()) for file in sorted(folder.glob("*.json"))}
    rng = random.Random(0)
    return [
        [
            {
                "case": case.name,
                "side": side,
                "reply": sides[side][at][0],
                "source": sides[side][at][1],
            }
            for side in rng.sample(list(sides), len(sides))
        ]
        for at, case in enumerate(cases(split))
    ]


def score(split: str, folder: Path) -> None:
    digits = dict(map(str.split, (folder / "labels.txt").read_text().splitlines()))
    rows = [
        row | {"label": int(label)}
        for number, replies in enumerate(sheet(split, folder))
        for row, label in zip(replies, digits[str(number)], strict=True)
    ]
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (SHEETS / f"talk-{split}-labelled.jsonl").write_text("".join(lines), "utf-8")
    for side in sorted({row["side"] for row in rows}):
        own = [row for row in rows if row["side"] == side]
        sensible, specific = (sum(row["label"] >= n for row in own) / len(own) for n in (1, 2))
        sources = dict(Counter(row["source"] for row in own))
        print(f"{side}: {sensible:.1%} sensible, {specific:.1%} specific, of {len(own)}; {sources}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["select", "write", "sheet", "score"])
    parser.add_argument("split", nargs="?", choices=["tuning", "test"], default="tuning")
    parser.add_argument("--side", default="ours", help="`peer`, or a name for the app as it is set")
    options = parser.parse_args()
    split, folder = options.split, RUNS / "blind" / options.split
    folder.mkdir(parents=True, exist_ok=True)
    if options.step == "select":
        select()
    elif options.step == "write":
        write = peer_replies if options.side == "peer" else our_replies
        (folder / f"{options.side}.json").write_text(json.dumps(write(split)))
    elif options.step == "sheet":
        for number, (case, rows) in enumerate(zip(cases(split), sheet(split, folder), strict=True)):
            *earlier, last = (" ".join(turn.split()) for turn in case.turns)
            print(f"#{number}", *(f"({turn})" for turn in earlier), last)
            for place, row in enumerate(rows, 1):
                print(f" {place} {' '.join(row['reply'].split())}")
    else:
        score(split, folder)


if __name__ == "__main__":
    main()
