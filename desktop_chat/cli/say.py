"""`say`: chat from the command line."""

import sys

import click

from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.cli.common import emit, json_option, persona_option
from desktop_chat.store.conversations import list_conversations, start_conversation
from desktop_chat.store.database import open_store


@click.command()
@click.argument("text", required=False)
@click.option("--new", is_flag=True, help="Start a new conversation.")
@click.option("--seed", type=int, help="Make the replies repeatable.")
@persona_option
@json_option
def say(
    text: str | None, new: bool, seed: int | None, persona_name: str | None, as_json: bool
) -> None:
    """Reply to TEXT, or to each line of standard input.

    A blank line starts a new conversation.
    """
    from desktop_chat.chat.companion import Companion, checked_message

    db = open_store()
    persona, companion = find_persona(db, persona_name), Companion(db)
    conversation = None if new else next(iter(list_conversations(db, persona.id)), None)
    for line in sys.stdin if text is None else [text]:
        if text is None and not line.strip():
            conversation = None
            continue
        message = checked_message(line.rstrip("\r\n"))
        conversation = conversation or start_conversation(db, persona.id)
        turn = companion.say(conversation.id, message, seed=seed)
        why = turn.reply.why
        record = {
            "reply": turn.reply.text,
            "source": why and why.source,
            "suggestions": turn.suggestions,
        }
        emit(as_json, record, turn.reply.text)
