"""Renaming, deleting and exporting a conversation."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from desktop_chat.chat.private import is_private
from desktop_chat.chat.user_data import folder as user_data
from desktop_chat.chat.user_data import transcripts
from desktop_chat.core.records import Conversation
from desktop_chat.ui.kit import ask_line, confirm, pick_target
from desktop_chat.ui.preferences import draft_key
from desktop_chat.ui.services import Services

_NOT_IF_PRIVATE = "A private conversation is never saved, so it cannot be renamed or exported."


def rename(parent: QWidget, services: Services, conversation: Conversation) -> None:
    def save(title: str) -> None:
        services.worker.do(
            lambda app: app.conversations.rename(conversation.id, title),
            lambda _: services.changed.emit(),
        )

    if is_private(conversation.id):
        services.banner.warn(_NOT_IF_PRIVATE)
        return
    advice = "The name shows in the sidebar and in exports."
    ask_line(parent, "Rename conversation", advice, "Rename", save, conversation.title)


def delete(parent: QWidget, services: Services, conversation: Conversation) -> None:
    def erase() -> None:
        services.worker.do(
            lambda app: user_data.delete_conversation(app.db, conversation.id),
            lambda _: services.deleted(draft_key(conversation.persona_id, conversation.id)),
        )

    if is_private(conversation.id):
        close = partial(close_private, services, conversation.persona_id, conversation.id)
        confirm(
            parent, "Close this private conversation?", "Nothing of it is kept.", "Close it", close
        )
        return
    text = (
        f"“{conversation.title}” will be deleted for good, from the automatic backups too. "
        "Facts learned from it stay until you erase them under Memory."
    )
    confirm(parent, "Delete this conversation?", text, "Delete", erase)


def close_private(services: Services, persona_id: int, conversation_id: int) -> None:
    def closed(_: None) -> None:
        services.preferences.drop_drafts(draft_key(persona_id, conversation_id))
        services.private_closed.emit(conversation_id)
        services.changed.emit()
        services.banner.tell("The private conversation is gone.")

    services.worker.do(lambda _: services.worker.private.close(conversation_id), closed)


def export_markdown(parent: QWidget, services: Services, conversation: Conversation) -> None:
    _export(parent, services, conversation, "md", "Markdown")


def export_json(parent: QWidget, services: Services, conversation: Conversation) -> None:
    _export(parent, services, conversation, "json", "JSON")


def _export(
    parent: QWidget, services: Services, conversation: Conversation, suffix: str, kind: str
) -> None:
    def save(path: Path) -> None:
        services.report(
            lambda app: transcripts.export_conversation(app.db, conversation.id, path),
            f"The conversation is saved as {path}.",
        )

    if is_private(conversation.id):
        services.banner.warn(_NOT_IF_PRIVATE)
        return
    name = f"Conversation {conversation.updated:%Y-%m-%d}.{suffix}"
    pick_target(parent, "Export conversation", name, f"{kind} (*.{suffix})", save)
