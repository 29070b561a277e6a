"""`say`: chat from the command line."""

import sys
from pathlib import Path

import click

from desktop_chat.chat.app import App
from desktop_chat.cli.common import emit, existing_file, json_option, note, persona_option
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import checked_message


@click.command()
@click.argument("text", required=False)
@click.option("--new", is_flag=True, help="Start a new conversation.")
@click.option(
    "--context",
    type=existing_file,
    metavar="FILE",
    help="Start a new conversation with FILE's lines as its earlier turns, yours first.",
)
@click.option("--seed", type=int, help="Make the replies repeatable.")
@persona_option
@json_option
def say(
    text: str | None,
    new: bool,
    context: Path | None,
    seed: int | None,
    persona_name: str | None,
    as_json: bool,
) -> None:
    """Reply to TEXT, or to each line of standard input.

    A blank line starts a new conversation.
    """
    app = App()
    persona, earlier = app.persona(persona_name), _turns_in(context) if context else []
    latest = [] if new or context else app.conversations.with_persona(persona.id)
    conversation_id = latest[0].id if latest else None
    for line in sys.stdin if text is None else [text]:
        if text is None and not line.strip():
            conversation_id = None
            continue
        message = checked_message(line.rstrip("\r\n"))
        conversation_id = conversation_id or app.conversations.start(persona, context=earlier)
        turn = app.companion.say(conversation_id, message, seed=seed)
        if turn.notice:
            note(turn.notice)
        why = turn.reply.why
        record = {
            "reply": turn.reply.text,
            "source": why and why.source,
            "suggestions": turn.suggestions,
        }
        emit(as_json, record, turn.reply.text)
        for reminder in () if as_json else app.greetings.take_reminders():
            click.echo(reminder, err=True)


def _turns_in(file: Path) -> list[str]:
    try:
        return list(filter(str.strip, file.read_text("utf-8-sig").split("\n")))
    except UnicodeDecodeError as error:
        raise UserError(f"{file} is not UTF-8 text. Save it as UTF-8 and try again.") from error
