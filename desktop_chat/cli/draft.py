"""`draft`: replies in a persona's voice, to choose from."""

import sys

import click

from desktop_chat.chat.app import App
from desktop_chat.cli.common import emit, json_option, note, persona_option


@click.command()
@click.argument("text", required=False)
@click.option("--seed", type=int, help="Make the drafts repeatable.")
@persona_option
@json_option
def draft(text: str | None, seed: int | None, persona_name: str | None, as_json: bool) -> None:
    """Draft three replies to TEXT, or to each line of standard input.

    They are in the persona's voice, and nothing is saved.
    """
    from desktop_chat.chat.drafts import draft_replies
    from desktop_chat.chat.larger import larger_model

    app = App()
    persona = app.persona(persona_name)
    for line in filter(str.strip, sys.stdin) if text is None else [text]:
        drafts = draft_replies(app.companion, persona, line, seed)
        if notice := larger_model.take_notice():
            note(notice)
        listed = (f"{n}. " + one.replace("\n", "\n   ") for n, one in enumerate(drafts, 1))
        emit(as_json, {"drafts": drafts}, "\n".join(listed) + "\n" * (text is None))
