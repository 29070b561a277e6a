"""Forgetting, as a turn, the Memory panel and the commands ask for it."""

from collections.abc import Callable, Collection, Mapping, Sequence

from sqlite_utils import Database

from desktop_chat.core.erasure import Erasure, Mention, Place
from desktop_chat.core.facts import Fact
from desktop_chat.core.records import Persona, Proposal, SavedMessage
from desktop_chat.knowledge.erasure import erase as erasing
from desktop_chat.knowledge.erasure import mistakes
from desktop_chat.knowledge.erasure.by_words import texts_with_words
from desktop_chat.knowledge.erasure.request import forget_request
from desktop_chat.knowledge.erasure.tombstones import Erased
from desktop_chat.knowledge.reader import Referents
from desktop_chat.store.facts_erasure import erasure_count, last_offer

History = Sequence[SavedMessage]


class Forgetting:
    """Call its erasing methods outside any transaction."""

    def __init__(self, db: Database, referents: Callable[[Persona, History], Referents]) -> None:
        self._db, self._referents = db, referents
        self._erased = erasure_count(db), Erased(db)

    def request(self, persona: Persona, message: SavedMessage, history: History) -> Proposal | None:
        """Answer a request to forget, which may erase."""
        return forget_request(self._referents(persona, history), message)

    def drop_wrong(self, facts: Sequence[Fact]) -> None:
        """The facts were misread: drop them, and change no text."""
        mistakes.drop_wrong(self._db, facts)

    def preview(self, facts: Sequence[Fact]) -> Erasure:
        """What `erase` would change, and what it would only list."""
        return erasing.preview(self._db, facts)

    def erase(self, facts: Sequence[Fact], agreed: Collection[Place] | None = ()) -> Erasure:
        """Erase the facts, with the further mentions at the `agreed` places, or with None all."""
        return erasing.erase(self._db, facts, agreed=agreed)

    def listed(self) -> list[Mention | None]:
        """The further mentions that the last erase left, with None for one changed since."""
        return last_offer(self._db)

    def erase_listed(self, mentions: Sequence[Mention]) -> Erasure:
        return erasing.erase_mentions(self._db, mentions)

    def texts_with(self, words: str) -> list[Mention]:
        return texts_with_words(self._db, words)

    def erase_texts(self, texts: Sequence[Mention], words: str) -> Erasure:
        """Erase, whole, what `texts_with` found for the words."""
        return erasing.erase_texts(self._db, texts, words)

    def delete_message(self, message_id: int, reworded: Mapping[int, str] | None = None) -> Erasure:
        """Delete a message of the user's, with the reply to it and what it taught."""
        return mistakes.delete_own_message(self._db, message_id, reworded or {})

    def is_erased(self, text: str) -> bool:
        """Whether the text would bring back something that was erased."""
        if self._erased[0] != (count := erasure_count(self._db)):
            self._erased = count, Erased(self._db)
        return self._erased[1].holds(text)
