"""A conversation as another app sends it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from desktop_chat.core.records import MAX_MESSAGE_CHARACTERS, USER_NAME, Persona, SavedMessage

Speaker = Literal["system", "user", "assistant"]
UNSAVED = 0
"""The id of a message, or its conversation, that is in no store."""


class Exchange(NamedTuple):
    message: str
    """Empty before a greeting."""
    reply: str = ""


@dataclass(frozen=True, slots=True)
class Transcript:
    exchanges: tuple[Exchange, ...]
    instructions: tuple[str, ...] = ()
    """The app's system prompts. They are never saved or obeyed."""

    @classmethod
    def of(cls, lines: Iterable[tuple[Speaker, str]]) -> Self:
        exchanges: list[Exchange] = []
        instructions: list[str] = []
        for speaker, written in lines:
            if not (text := written.strip().encode(errors="replace").decode()):
                continue
            if speaker == "system":
                instructions.append(text)
            elif speaker == "user":
                exchanges.append(Exchange(text))
            else:
                message, reply = exchanges.pop() if exchanges else Exchange("")
                exchanges.append(Exchange(message, f"{reply}\n{text}".strip()))
        return cls(tuple(exchanges), tuple(instructions))

    @property
    def waiting(self) -> int:
        """The place of the first of the closing messages that have no reply."""
        return max((at + 1 for at, each in enumerate(self.exchanges) if each.reply), default=0)

    @property
    def awaits_reply(self) -> bool:
        return self.waiting < len(self.exchanges)

    def new_text(self, after: int = -1) -> str:
        """The waiting messages after that place, as one, less any refused as too long."""
        *others, last = (each.message for each in self.exchanges[max(self.waiting, after + 1) :])
        return "\n".join([*(text for text in others if len(text) <= MAX_MESSAGE_CHARACTERS), last])

    def earlier(self, persona: Persona, limit: int) -> list[SavedMessage]:
        """The last of the exchanges that have replies, for a turn to read but not to save."""
        messages = [
            each
            for message, reply in self.exchanges[: self.waiting][-limit:]
            for each in (unsaved(message), unsaved(reply, persona))
        ]
        return [each for each in messages if each.text][-limit:]


@dataclass(frozen=True, slots=True)
class Request:
    transcript: Transcript
    is_guest: bool
    is_retry: bool = False
    wants_json: bool = False
    seed: int | None = None


def unsaved(text: str, persona: Persona | None = None) -> SavedMessage:
    """The persona's message or, without one, the user's."""
    text = text[:MAX_MESSAGE_CHARACTERS]
    if persona:
        return SavedMessage(UNSAVED, UNSAVED, "persona", persona.name, text, None)
    return SavedMessage(UNSAVED, UNSAVED, "user", USER_NAME, text, None)
