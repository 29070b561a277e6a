"""Putting what a turn gathered into chat messages, for the model's own template to frame.

What seldom changes comes first, and what was found for this turn comes last, so that the model
reads again only the end of the conversation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from desktop_chat.core.records import Persona
from desktop_chat.models.larger.records import Role, Said

_DESCRIPTION_CHARACTERS = 1600
_MESSAGE_CHARACTERS = 1200
_NOTE_CHARACTERS = 240
_SIDES: tuple[Role, Role] = ("user", "assistant")
_WORDINGS = (
    ("(Note: You told me that your aunt is a vet.)\nWhat's my aunt's job?", "Your aunt is a vet."),
    ("(Note: I grew up in Hull.)\nWhere are you from?", "I'm from Hull."),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Briefing:
    persona: Persona
    today: date
    turns: Sequence[Said]
    """They end with the message to answer."""
    identity: Sequence[str] = ()
    """The persona's main facts, in the first person."""
    user_name: str = ""
    own_facts: Sequence[str] = ()
    """Further facts of the persona's that bear on the message."""
    remembered: Sequence[str] = ()
    """The user's facts and old messages that bear on it, in their tellers' words."""
    exchanges: Sequence[tuple[str, str]] = ()
    """Like messages that a learned person got, with their real replies."""

    @property
    def evidence(self) -> tuple[str, ...]:
        real = (f"{asked} → {replied}" for asked, replied in self.exchanges)
        return (*self.own_facts, *self.remembered, *real)


def for_talk(briefing: Briefing, *, about_the_world: bool = False) -> tuple[Said, ...]:
    *earlier, last = (Said(role, shortened(text)) for role, text in briefing.turns)
    notes = _notes(briefing)
    if about_the_world:
        notes.append("Answer the question briefly. If you are not sure, say so.")
    text = f"({' '.join(notes)})\n\n{last.text}" if notes else last.text
    return _alternating([Said("system", _role(briefing)), *earlier, Said("user", text)])


def for_memory(question: str, answer: str) -> tuple[Said, ...]:
    """No conversation is given, so that the answer can come from what memory found alone."""
    task = "Answer your friend's question in one short sentence, using only the note."
    shown = [
        Said(role, text) for pair in _WORDINGS for role, text in zip(_SIDES, pair, strict=True)
    ]
    return Said("system", task), *shown, Said("user", f"(Note: {answer})\n{shortened(question)}")


def _role(briefing: Briefing) -> str:
    persona, today = briefing.persona, briefing.today
    name = persona.name
    lines = [f"You are {name}, texting with {briefing.user_name or 'a friend'}."]
    if persona.kind != "learned" and persona.description:
        lines.append(f"{name}'s character: {persona.description[:_DESCRIPTION_CHARACTERS]}")
    if briefing.identity:
        lines.append(f"In {name}'s own words: {' '.join(briefing.identity)}")
    lines.append(f"Today is {today:%A}, {today.day} {today:%B %Y}.")
    lines.append(
        f"Stay in character as {name}. Text back casually, in one or two short sentences. React "
        "to the very thing that your friend just said, and name it. If they ask something, give "
        "a straight answer or your honest opinion. Speak of your own life only when asked."
    )
    return "\n".join(lines)


def _notes(briefing: Briefing) -> list[str]:
    name, notes = briefing.persona.name, []
    if briefing.own_facts:
        notes.append(f"True of you, {name}: {_quoted(briefing.own_facts)}")
    if briefing.remembered:
        notes.append(f"Your friend once told you: {_quoted(briefing.remembered)}")
    if briefing.exchanges:
        real = " ".join(f'"{asked}" - "{replied}"' for asked, replied in briefing.exchanges)
        notes.append(f"How {name} has answered before: {real} Write in that style.")
    return notes


def _quoted(texts: Sequence[str]) -> str:
    return " ".join(f'"{" ".join(text[:_NOTE_CHARACTERS].split())}"' for text in texts)


def shortened(text: str) -> str:
    """A long message's opening gives its subject, and its end what is asked."""
    half = _MESSAGE_CHARACTERS // 2
    return text if len(text) <= _MESSAGE_CHARACTERS else f"{text[:half]} … {text[-half:]}"


def _alternating(messages: Sequence[Said]) -> tuple[Said, ...]:
    """Many templates refuse a conversation unless the user begins and the sides take turns."""
    system, *turns = messages
    opening = [Said("user", "Hi")] if turns[0].role == "assistant" else []
    runs = groupby([system, *opening, *turns], key=lambda said: said.role)
    return tuple(Said(role, "\n".join(said.text for said in run)) for role, run in runs)
