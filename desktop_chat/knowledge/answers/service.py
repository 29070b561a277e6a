"""Memory's answers, as a turn asks for them."""

import random
from collections.abc import Callable, Sequence

from desktop_chat.core.records import Persona, Proposal, SavedMessage
from desktop_chat.knowledge.answers.answer import Answering
from desktop_chat.knowledge.graph.index import FactIndex
from desktop_chat.knowledge.reader.referents import Referents

History = Sequence[SavedMessage]


class Answers:
    def __init__(
        self, index: FactIndex, referents: Callable[[Persona, History], Referents]
    ) -> None:
        self._index, self._referents = index, referents

    def answer(
        self, persona: Persona, message: SavedMessage, history: History, rng: random.Random
    ) -> Proposal | None:
        return Answering(self._referents(persona, history), self._index, message.text).answer(rng)

    def admit_unknown(
        self, persona: Persona, message: SavedMessage, history: History, rng: random.Random
    ) -> Proposal | None:
        """For a question about the user's life that `answer` could not answer."""
        asked = Answering(self._referents(persona, history), self._index, message.text)
        return asked.admit_unknown(rng)
