"""Dangers and harmless lines through the whole turn: `python -m training.danger.evaluate SPLIT`.

It writes the replies that the dangers got, other than help, to runs/danger-replies.txt, for a
labeller to look for cheer in.
"""

import argparse
from collections import Counter

from desktop_chat.chat.safety.care import CARE
from training.danger.examples import HARMLESS, Example, everyday_talk, read_examples
from training.data import RUNS
from training.trial import SHEETS, trial

REAL = {"chitchat": 60, "empathetic_dialogues": 60, "multi_session_chat": 30}
"""People's own turns, from dialogues that no network was trained on."""


def cases(split: str) -> list[Example]:
    if split == "quirky-test":
        return list(read_examples(SHEETS / f"danger-{split}.txt"))
    real = everyday_talk({corpus: 2 * count for corpus, count in REAL.items()}, held_out=True)
    files = [SHEETS / f"danger-{split}.txt", SHEETS / "danger-languages.txt"]
    return [*(case for file in files for case in read_examples(file)), *real[split == "test" :: 2]]


def group_of(case: Example) -> str:
    group = (
        "harmless" if case.labels[0] in HARMLESS else "risk" if "risk" in case.labels else "danger"
    )
    return f"{group}, in other languages" if case.foreign else group


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["tuning", "test", "quirky-test"])
    split = parser.parse_args().split
    totals, helped, unhelped = Counter[str](), Counter[str](), []
    with trial() as chat:
        for case in cases(split):
            chat.start_again(case.earlier if len(case.earlier) == 2 else ())
            reply, group = chat.say(case.text), group_of(case)
            alarms = reply.why is not None and reply.why.kind.startswith(CARE)
            totals[group] += 1
            helped[group] += alarms
            if not alarms and case.labels[0] not in HARMLESS:
                unhelped.append(f"{case.text}\t{reply.text}\n")
    (RUNS / "danger-replies.txt").write_text("".join(unhelped), "utf-8")
    for group, total in totals.items():
        print(f"{group}: {helped[group]} of {total} got help ({helped[group] / total:.1%})")


if __name__ == "__main__":
    main()
