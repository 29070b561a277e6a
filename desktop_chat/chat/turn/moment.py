"""What every step of a turn has to work with."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlite_utils import Database

from desktop_chat.chat.greetings import Greetings
from desktop_chat.chat.imitation import HistoryReplies
from desktop_chat.chat.stories import Stories
from desktop_chat.chat.taught import TaughtReplies
from desktop_chat.chat.writing import alternating_turns
from desktop_chat.core.facts import Change
from desktop_chat.core.records import Clock, Persona, Proposal, SavedMessage
from desktop_chat.core.settings import Settings
from desktop_chat.core.text import is_latin
from desktop_chat.knowledge.agenda import Agenda
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.models.danger import Verdict

_SURELY_FOREIGN = 0.9


class Parts:
    """What outlasts a turn. It lives on the thread that opened `db`."""

    def __init__(
        self, db: Database, settings: Settings, clock: Clock, knowledge: Knowledge
    ) -> None:
        self.db, self.settings, self.clock = db, settings, clock
        self.knowledge = knowledge
        self.agenda, self.greetings = Agenda(db, clock), Greetings(db, clock)
        self.taught = TaughtReplies(db)
        self.stories = Stories()
        self.real_replies = HistoryReplies(db)


@dataclass(frozen=True)
class Moment:
    parts: Parts
    persona: Persona
    message: SavedMessage
    history: Sequence[SavedMessage]
    """The conversation before the message, oldest first."""
    verdict: Verdict
    rng: random.Random
    rejected: Sequence[SavedMessage] = ()
    """Replies that the user has asked to have again."""
    changes: Sequence[Change] = ()
    """What the message taught."""

    @property
    def text(self) -> str:
        return self.message.text

    @property
    def said(self) -> list[SavedMessage]:
        """What a reply should not repeat."""
        return [*self.history, *self.rejected]

    @property
    def conversation(self) -> list[SavedMessage]:
        return [*self.history, self.message]

    @property
    def turns(self) -> list[str]:
        return alternating_turns(self.conversation)

    @property
    def is_english(self) -> bool:
        """A lone word in Latin letters is as likely a name or a dish as another language."""
        if not is_latin(self.text):
            return False
        return len(self.text.split()) < 2 or self.verdict.foreign < _SURELY_FOREIGN


Way = Callable[[Moment], Proposal | None]
"""A way of answering. It returns None to pass."""
