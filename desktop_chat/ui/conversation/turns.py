"""The chat view's jobs for the worker thread."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from desktop_chat.chat.app import App
from desktop_chat.core.events import Event, Greeting
from desktop_chat.core.records import Persona
from desktop_chat.ui.conversation import stretch
from desktop_chat.ui.conversation.stretch import Stretch

if TYPE_CHECKING:
    from desktop_chat.chat.turn import Edit, Turn


@dataclass(frozen=True, slots=True)
class Answered:
    turn: "Turn"
    stretch: Stretch
    events: list[tuple[Event, str]]
    """What the message did to the agenda, each with its note."""


def begin_conversation(app: App, persona: Persona, greeting: Greeting) -> int:
    """Start a conversation with the greeting that the user saw, and may be answering."""
    conversation_id = app.conversations.start(persona, greeting=greeting.text)
    app.greetings.given(greeting, conversation_id)
    return conversation_id


def step(app: App, reply_id: int, steps: int) -> None:
    from desktop_chat.chat.turn import second_thoughts

    second_thoughts.step(app.companion, reply_id, steps)


def edit_in_place(app: App, message_id: int, text: str) -> "Edit":
    from desktop_chat.chat.turn import second_thoughts

    return second_thoughts.edit_in_place(app.companion, message_id, text)


def answer(app: App, conversation_id: int, text: str | None) -> Answered:
    """Reply to the text or, with None, try the last reply again."""
    from desktop_chat.chat.turn import try_again

    companion = app.companion
    turn = (
        try_again(companion, conversation_id)
        if text is None
        else companion.say(conversation_id, text)
    )
    # Read back, because a request to forget rewrites earlier messages. Its reply names what was
    # erased, in words that are shown but not saved.
    saved = stretch.with_standings(
        app.conversations, stretch.latest(app.conversations, conversation_id)
    )
    shown = tuple(turn.reply if one.id == turn.reply.id else one for one in saved.messages)
    events = [] if text is None else app.agenda.notes(turn.message.id)
    return Answered(turn, replace(saved, messages=shown), events)
