"""`history` and `export`: reading saved conversations."""

from pathlib import Path

import click

from desktop_chat.chat.app import App
from desktop_chat.chat.user_data import export_conversation, message_record
from desktop_chat.cli.common import (
    check_free,
    emit,
    force_option,
    json_option,
    new_file,
    note,
    persona_option,
)
from desktop_chat.core.errors import UserError


@click.command()
@persona_option
@json_option
def history(persona_name: str | None, as_json: bool) -> None:
    """Print the saved conversations with a persona, oldest first."""
    with App() as app:
        persona = app.persona(persona_name)
        conversations = sorted(app.conversations.with_persona(persona.id), key=lambda chat: chat.id)
        if not conversations:
            note(f"No conversations with {persona.name} yet. Start one with `desktop-chat say`.")
        for conversation in conversations:
            gap = "" if conversation is conversations[0] else "\n"
            heading = f"{gap}Conversation {conversation.id}: {conversation.title or 'untitled'}\n"
            for message in app.conversations.messages(conversation.id):
                text = message.text.replace("\n", "\n    ")
                line = f"{heading}  {message.time:%Y-%m-%d %H:%M}  {message.sender}: {text}"
                emit(as_json, message_record(message), line)
                heading = ""


@click.command()
@click.argument("file", type=new_file)
@click.option(
    "--conversation",
    "conversation_id",
    type=click.IntRange(1, 2**63 - 1),
    metavar="NUMBER",
    help="Its number in `history`; by default the persona's latest.",
)
@persona_option
@force_option
@json_option
def export(
    file: Path, conversation_id: int | None, persona_name: str | None, force: bool, as_json: bool
) -> None:
    """Save a conversation as Markdown, or as JSON or CSV if FILE ends in .json or .csv."""
    check_free(file, force)
    with App() as app:
        if conversation_id is None:
            persona = app.persona(persona_name)
            conversations = app.conversations.with_persona(persona.id)
            if not conversations:
                raise UserError(f"There is no conversation with {persona.name} to export.")
            conversation_id = conversations[0].id
        export_conversation(app.db, conversation_id, file)
    record = {"conversation": conversation_id, "file": str(file)}
    emit(as_json, record, f"Saved conversation {conversation_id} to {file}.")
