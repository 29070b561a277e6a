"""Forgetting, as a turn, the Memory panel and the commands ask for it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlite_utils import Database

from desktop_chat.core.facts import Erasure, Fact
from desktop_chat.core.records import Persona, Proposal, SavedMessage
from desktop_chat.knowledge.erasure.erase import Erased, erase
from desktop_chat.knowledge.erasure.request import forget_request
from desktop_chat.knowledge.reader.referents import Referents
from desktop_chat.store.facts_erasure import erasure_count

History = Sequence[SavedMessage]


class Forgetting:
    """Call its erasing methods outside any transaction."""

    def __init__(self, db: Database, referents: Callable[[Persona, History], Referents]) -> None:
        self._db, self._referents = db, referents
        self._erased = erasure_count(db), Erased(db)

    def request(self, persona: Persona, message: SavedMessage, history: History) -> Proposal | None:
        """Answer a request to forget, which may erase."""
        found = forget_request(self._referents(persona, history), message)
        if found is None:
            return None
        proposal, erasure = found
        why = replace(proposal.why, kind="erasure") if erasure else proposal.why
        return replace(proposal, why=why, erasure=erasure)

    def erase(self, facts: Sequence[Fact]) -> Erasure:
        """Erase the facts and their words from every file."""
        return erase(self._db, facts)

    def is_erased(self, text: str) -> bool:
        """Whether the text would bring back something that was erased."""
        if self._erased[0] != (count := erasure_count(self._db)):
            self._erased = count, Erased(self._db)
        return self._erased[1].holds(text)
