"""Blind judging of the suggested replies: `python -m training.replies.suggestions STEP SPLIT`.

`sheet` answers each conversation, clicks one suggestion at random, and prints what followed. The
labeller writes a line for each in runs/blind/SPLIT/clicks.txt: its number, then 1 if the suggestion
fits and 0 if not, then the answer's mark. `score` keeps the labelled sheet in training/sheets.
"""

import argparse
import json
import random
from collections.abc import Iterator

from training.data import RUNS
from training.replies.blind import cases
from training.trial import SHEETS, trial

ONE_IN = 2


def clicks(split: str) -> Iterator[dict[str, str]]:
    rng = random.Random(0)
    for number, case in enumerate(cases(split)[::ONE_IN]):
        with trial() as chat:
            chat.start_again(case.turns[:-1])
            turn = chat.turn(case.turns[-1])
            clicked = rng.choice(turn.suggestions)
            answer = chat.say(clicked).text
        before = (f"({' '.join(text.split())})" for text in (*case.turns[-3:], turn.reply.text))
        print(f"#{number}", *before, f"\n clicked: {clicked}\n answer: {answer}")
        yield {"case": case.name, "reply": turn.reply.text, "clicked": clicked, "answer": answer}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["sheet", "score"])
    parser.add_argument("split", choices=["tuning", "test"])
    options = parser.parse_args()
    kept = RUNS / "blind" / options.split / "clicks.jsonl"
    if options.step == "sheet":
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text("\n".join(map(json.dumps, clicks(options.split))))
        return
    labels = dict(map(str.split, kept.with_suffix(".txt").read_text().splitlines()))
    rows = [
        json.loads(line) | {"fits": int(labels[str(at)][0]), "label": int(labels[str(at)][1])}
        for at, line in enumerate(kept.read_text().splitlines())
    ]
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (SHEETS / f"suggestions-{options.split}-labelled.jsonl").write_text("".join(lines), "utf-8")
    fit, sensible = (sum(row[key] > 0 for row in rows) for key in ("fits", "label"))
    print(f"Of {len(rows)} suggestions, {fit} fit, and {sensible} got a sensible answer.")


if __name__ == "__main__":
    main()
