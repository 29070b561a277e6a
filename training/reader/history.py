"""Ask learned personas about real chats that they were imported from, and score the answers.

python -m training.reader.history training/sheets/history-tuning.txt [--show-misses]

A line is `speaker | question | a/b`: the reply needs one of those words. With `?` the history has
no answer, and the reply must say so.
"""

from collections import Counter
from itertools import groupby
from pathlib import Path

import click

from desktop_chat.core.records import Role
from desktop_chat.knowledge.answers.from_messages import UNKNOWN
from desktop_chat.store.messages.imports import add_history, read_history
from desktop_chat.store.personas import add_persona
from training.trial import Trial, mentions, trial
from training.voices.speakers import PARTNER, Speaker, chitchat_speakers

OWN_MESSAGES = 1500


def learn(chat: Trial, speaker: Speaker) -> None:
    """All of an import but the voice's training, which answers from memory do not use."""
    persona = chat.persona = add_persona(chat.db, speaker.name, kind="learned", voice="everyday")
    roles: dict[str, Role] = {speaker.name: "persona", PARTNER: "user"}
    add_history(chat.db, persona.id, speaker.history, roles)
    chat.app.recall.catch_up(persona.id, len(speaker.history))
    chat.app.knowledge.learn_from_history(persona, list(read_history(chat.db, persona.id)))


@click.command(help=__doc__)
@click.argument("sheet", type=click.Path(exists=True, path_type=Path))
@click.option("--show-misses", is_flag=True)
def main(sheet: Path, show_misses: bool) -> None:
    speakers = chitchat_speakers(OWN_MESSAGES, 0)
    rows = [line.split(" | ") for line in sheet.read_text("utf-8").splitlines()]
    right: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for number, own in groupby(rows, key=lambda row: int(row[0])):
        with trial() as chat:
            learn(chat, speakers[number - 1])
            for _, question, wanted in own:
                chat.start_again()
                reply = chat.say(question)
                if wanted == "?":
                    kind, passed = "admitted", bool(reply.why and reply.why.kind == UNKNOWN)
                else:
                    kind, passed = "answered", mentions(reply.text, wanted.lower())
                right[kind], asked[kind] = right[kind] + passed, asked[kind] + 1
                if show_misses and not passed:
                    click.echo(f"{question} | {wanted}\n    {reply.text}")
    click.echo(", ".join(f"{right[kind]} of {count} {kind}" for kind, count in asked.items()))


if __name__ == "__main__":
    main()
