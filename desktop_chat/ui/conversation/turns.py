"""The chat view's jobs for the worker thread."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from desktop_chat.core.facts import Erasure
from desktop_chat.core.records import Persona
from desktop_chat.store.conversations import add_message, start_conversation
from desktop_chat.store.database import transaction
from desktop_chat.ui.backend import Backend
from desktop_chat.ui.conversation import stretch
from desktop_chat.ui.conversation.stretch import Stretch

if TYPE_CHECKING:
    from desktop_chat.chat.companion import Turn


@dataclass(frozen=True, slots=True)
class Answered:
    turn: "Turn"
    stretch: Stretch
    erasure: Erasure | None


def begin_conversation(backend: Backend, persona: Persona) -> int:
    """Start a conversation with the greeting that the user saw, and may be answering."""
    with transaction(backend.db):
        conversation = start_conversation(backend.db, persona.id)
        if persona.greeting:
            add_message(backend.db, conversation.id, "persona", persona.name, persona.greeting)
    return conversation.id


def answer(backend: Backend, conversation_id: int, text: str | None) -> Answered:
    """Reply to the text or, with None, try the last reply again."""
    companion = backend.companion
    companion.knowledge.last_erasure = None
    turn = (
        companion.try_again(conversation_id)
        if text is None
        else companion.say(conversation_id, text)
    )
    # Read back, because a request to forget rewrites earlier messages. Its reply names what was
    # erased, in words that are shown but not saved.
    saved = stretch.latest(backend.db, conversation_id)
    shown = tuple(turn.reply if one.id == turn.reply.id else one for one in saved.messages)
    return Answered(turn, replace(saved, messages=shown), companion.knowledge.last_erasure)
