"""Memory's answers, as a turn asks for them."""

import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from desktop_chat.core.records import Persona, Proposal, SavedMessage
from desktop_chat.core.text import is_latin
from desktop_chat.knowledge.graph import FactIndex
from desktop_chat.knowledge.reader import Referents

if TYPE_CHECKING:
    from desktop_chat.knowledge.answers.answer import Answering
    from desktop_chat.knowledge.answers.from_messages import MayQuote

History = Sequence[SavedMessage]


class Answers:
    """Its modules are imported on first use, so that listing facts loads no model."""

    def __init__(
        self, index: FactIndex, referents: Callable[[Persona, History], Referents]
    ) -> None:
        self._index, self._referents = index, referents

    def warm_up(self, persona: Persona) -> None:
        asking = SavedMessage(0, 0, "user", "", "Where do I live?", None)
        self.evidence(persona, asking, [], 1, _nothing)

    def keep(self, message: SavedMessage) -> None:
        """Let later questions find the user's message by its meaning as well as its words."""
        from desktop_chat.knowledge.recall import save_vectors

        save_vectors(self._index.db, [message])

    def answer(
        self,
        persona: Persona,
        message: SavedMessage,
        history: History,
        rng: random.Random,
        may_quote: "MayQuote",
    ) -> Proposal | None:
        if not is_latin(message.text):
            return None
        return self._answering(persona, message, history, may_quote).answer(rng)

    def admit_unknown(
        self, persona: Persona, message: SavedMessage, history: History, rng: random.Random
    ) -> Proposal | None:
        """For a question to memory that `answer` could not answer."""
        if not is_latin(message.text):
            return None
        return self._answering(persona, message, history, _nothing).admit_unknown(rng)

    def evidence(
        self,
        persona: Persona,
        message: SavedMessage,
        history: History,
        limit: int,
        may_quote: "MayQuote",
    ) -> list[SavedMessage]:
        """What people wrote that bears on the message, the most telling first. None is marked."""
        return self._answering(persona, message, history, may_quote).evidence(limit)

    def _answering(
        self, persona: Persona, message: SavedMessage, history: History, may_quote: "MayQuote"
    ) -> "Answering":
        from desktop_chat.knowledge.answers.answer import Answering

        return Answering(self._referents(persona, history), self._index, message, may_quote)


def _nothing(*_: object) -> bool:
    return False
