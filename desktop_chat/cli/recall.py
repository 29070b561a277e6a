"""`recall`: search a persona's messages."""

import sys

import click

from desktop_chat.chat.app import App
from desktop_chat.cli.common import emit, json_option, persona_option
from desktop_chat.core.records import SavedMessage

# A large import is encoded a part at a time; the rest is found by its words meanwhile.
CATCH_UP_MESSAGES = 2000


@click.command()
@click.argument("question", required=False)
@click.option(
    "--top", type=click.IntRange(1, 1000), default=10, show_default=True, help="How many to show."
)
@persona_option
@json_option
def recall(question: str | None, top: int, persona_name: str | None, as_json: bool) -> None:
    """Search saved and imported messages for QUESTION, or for each line of standard input."""

    app = App()
    persona = app.persona(persona_name)
    search = app.recall
    search.catch_up(persona.id, CATCH_UP_MESSAGES)
    for asked in [question] if question is not None else filter(str.strip, sys.stdin):
        found = search.search(persona.id, asked.strip(), top)
        messages = [{"sender": m.sender, "text": m.text, "time": m.time} for m in found]
        text = "\n".join(map(_line, found)) or f"{persona.name} has no messages to match that."
        emit(as_json, {"messages": messages}, text + "\n" * (question is None))


def _line(message: SavedMessage) -> str:
    time = f"{message.time:%Y-%m-%d %H:%M}  " if message.time else ""
    return f"{time}{message.sender}: {message.text}"
