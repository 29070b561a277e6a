"""Fit the classifiers that tell a chat app's own prompts from what a person says.

python -m training.endpoint.chores
"""

import tomllib
from pathlib import Path

from desktop_chat.chat.remote.chores import is_chore
from desktop_chat.chat.remote.transcript import Speaker, Transcript
from training.taught.corpora import clinc, everyday_chat
from training.taught.detectors import fit
from training.trial import SHEETS


def main() -> None:
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    labels, summaries, talk = written["labels"], written["summaries"], written["talk"]
    commands = [text for text, _ in clinc("train")[::25]]
    fit("chore", labels + summaries, talk, commands + everyday_chat("train", 60), recall=0.88)
    fit("summary_chore", summaries, labels, talk, recall=0.85)
    unseen = {
        "Persona-Chat": everyday_chat("valid", 1500),
        "CLINC150": [t for t, _ in clinc("val")],
    }
    for corpus, texts in unseen.items():
        taken = sum(is_chore(Transcript.of([("user", text)])) for text in texts)
        print(f"{corpus}: {taken} of {len(texts):,} validation messages are taken for chores")
    count_on_the_sheet()


def count_on_the_sheet() -> None:
    """A system prompt comes with a first message, and an app's own prompt after an exchange."""
    message: tuple[Speaker, str] = ("user", "The bus was late again")
    taken: dict[str, list[bool]] = {"system": [], "chore": []}
    for line in (SHEETS / "endpoint-prompts.txt").read_text("utf-8").splitlines():
        kind, _, text = line.partition(": ")
        sent: list[tuple[Speaker, str]] = [("system", text), message]
        if kind == "chore":
            sent = [message, ("assistant", "What a nuisance."), ("user", text)]
        taken[kind].append(is_chore(Transcript.of(sent)))
    for kind, some in taken.items():
        print(f"{sum(some)} of {len(some)} {kind} prompts are taken for chores")


if __name__ == "__main__":
    main()
