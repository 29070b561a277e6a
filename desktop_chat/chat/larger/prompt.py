"""Putting what a turn gathered into chat messages, for the model's own template to frame.

What seldom changes comes first, and what was found for this turn comes near the end, so that the
model reads again only the end of the conversation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from desktop_chat.core.records import Persona
from desktop_chat.knowledge.english import sentence
from desktop_chat.models.larger import Role, Said

_DESCRIPTION_CHARACTERS = 1600
_MESSAGE_CHARACTERS = 1200
_NOTE_CHARACTERS = 240
_SIDES: tuple[Role, Role] = ("user", "assistant")
_PARTS = {
    "starter": "You are {name}, a warm, curious person chatting with a close friend.",
    "custom": "You are {name}. Stay in character.",
    "learned": "You are {name}, a person texting with a friend.",
}
_TASKS = {
    "starter": (
        "If your friend asks something, give a direct, concrete answer. Otherwise react briefly to "
        "the exact thing they told you, naming it, and ask one short question about it."
    ),
    "custom": "Reply in two short sentences, to the very thing that they have just said.",
    "learned": "Reply with one short, casual text, in the style of your earlier ones.",
}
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
    """The persona's facts that bear on the message."""
    remembered: Sequence[str] = ()
    """The user's facts and old messages that bear on it, in their tellers' words."""
    exchanges: Sequence[tuple[str, str]] = ()
    """Like messages that a learned person got, with their real replies."""

    @property
    def evidence(self) -> tuple[str, ...]:
        real = (f"{asked} → {replied}" for asked, replied in self.exchanges)
        return (*self.own_facts, *self.remembered, *real)


def for_talk(briefing: Briefing) -> tuple[Said, ...]:
    """What was found goes before the last exchange, which "it" and "why?" refer to."""
    turns = [Said(role, shortened(text)) for role, text in briefing.turns]
    if turns[0].role == "assistant":
        turns.insert(0, Said("user", "Hi"))
    turns = _alternating(turns)
    return Said("system", _role(briefing)), *turns[:-3], *_as_turns(_found(briefing)), *turns[-3:]


def for_memory(question: str, answer: str) -> tuple[Said, ...]:
    """No conversation is given, so that the answer can come from what memory found alone."""
    task = "Answer your friend's question in one short sentence, using only the note."
    asked = Said("user", f"(Note: {answer})\n{shortened(question)}")
    return Said("system", task), *_as_turns(_WORDINGS), asked


def _role(briefing: Briefing) -> str:
    """It is short, since a small model drags into its replies whatever it is told here."""
    persona, today, name = briefing.persona, briefing.today, briefing.persona.name
    lines = [_PARTS[persona.kind].format(name=name)]
    if persona.kind == "custom" and persona.description:
        lines.append(f"{name}'s character: {persona.description[:_DESCRIPTION_CHARACTERS]}")
    if briefing.identity:
        lines.append(f"In {name}'s own words: {' '.join(briefing.identity)}")
    lines.append(f"Today is {today:%A}, {today.day} {today:%B %Y}.")
    if briefing.user_name:
        lines.append(f"You are talking to {briefing.user_name}.")
    return "\n".join([*lines, _TASKS[persona.kind]])


def _found(briefing: Briefing) -> list[tuple[str, str]]:
    """As earlier exchanges. Given a note instead, a small model answers the note."""
    found = list(reversed(briefing.exchanges))
    if briefing.remembered:
        found.append((_joined(briefing.remembered), "I'll remember that."))
    if briefing.own_facts:
        found.append(("Tell me about yourself.", _joined(briefing.own_facts)))
    return found


def _as_turns(exchanges: Sequence[tuple[str, str]]) -> list[Said]:
    return [Said(role, text) for pair in exchanges for role, text in zip(_SIDES, pair, strict=True)]


def _joined(texts: Sequence[str]) -> str:
    return " ".join(sentence(" ".join(text[:_NOTE_CHARACTERS].split())) for text in texts)


def shortened(text: str) -> str:
    """A long message's opening gives its subject, and its end what is asked."""
    half = _MESSAGE_CHARACTERS // 2
    return text if len(text) <= _MESSAGE_CHARACTERS else f"{text[:half]} … {text[-half:]}"


def _alternating(turns: Sequence[Said]) -> list[Said]:
    """Many templates refuse a conversation unless the user begins and the sides take turns."""
    runs = groupby(turns, key=lambda said: said.role)
    return [Said(role, "\n".join(said.text for said in run)) for role, run in runs]
