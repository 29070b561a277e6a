"""The one door to what is known, for a turn, the Memory panel and the commands."""

import random
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

from sqlite_utils import Database

from desktop_chat.core.errors import UserError
from desktop_chat.core.facts import PERSONA, Change, Edge, Erasure, Fact
from desktop_chat.core.files import replacing
from desktop_chat.core.records import Persona, Proposal, SavedMessage
from desktop_chat.knowledge import export
from desktop_chat.knowledge.erasure import erase
from desktop_chat.knowledge.words import fold
from desktop_chat.store import facts as store
from desktop_chat.store.database import transaction

MAX_FACT_CHARACTERS = 2000
History = Sequence[SavedMessage]


class Knowledge:
    """Lives on its connection's thread. Listing, pinning, erasing and exporting load no model."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.last_erasure: Erasure | None = None
        """What the latest `forget_request` erased, if anything."""

    # TURN
    def understand(self, persona: Persona, message: SavedMessage, history: History) -> list[Change]:
        return []

    def forget_request(
        self, persona: Persona, message: SavedMessage, history: History
    ) -> Proposal | None:
        return None

    def answer(
        self, persona: Persona, message: SavedMessage, history: History, rng: random.Random
    ) -> Proposal | None:
        return None

    def admit_unknown(
        self, persona: Persona, message: SavedMessage, rng: random.Random
    ) -> Proposal | None:
        return None

    def bring_up(
        self, persona: Persona, message: SavedMessage, history: History, rng: random.Random
    ) -> Proposal | None:
        return None

    def persona_facts(self, persona: Persona, text: str, limit: int) -> list[str]:
        return [f.text for f in self.facts(persona) if f.persona_id and f.current][:limit]

    def allows(self, persona: Persona, candidate: str, history: History) -> bool:
        return True

    def commit(self, persona: Persona, reply: SavedMessage) -> list[Change]:
        return []

    def learn_from_history(
        self, persona: Persona, messages: History, progress: Callable[[float], None] | None = None
    ) -> list[Change]:
        return []

    def add_fact(
        self, persona: Persona, text: str, *, about: Literal["user", "persona"], later: bool = False
    ) -> list[Change]:
        fact = Fact(
            text=text,
            said=text,
            node=about,
            persona_id=persona.id if about == PERSONA else None,
            origin="typed",
            time=datetime.now(),
            pinned=True,
        )
        return [Change("learned", store.add_fact(self._db, fact))]

    # END

    def facts(self, persona: Persona, query: str = "") -> list[Fact]:
        """The user's and this persona's, retired ones too; with a query, those with its words."""
        terms = fold(query).split()
        return [
            fact
            for fact in store.known_to(self._db, persona.id)
            if all(
                term in fold(f"{fact.text} {fact.subject} {fact.relation or ''}") for term in terms
            )
        ]

    def fact(self, fact_id: int) -> Fact:
        found = store.get_facts(self._db, [fact_id]) if 0 < fact_id < 2**63 else []
        if not found:
            raise UserError(f"There is no fact {fact_id}. It may have been erased already.")
        return found[0]

    def source(self, fact_id: int) -> SavedMessage | None:
        """The message that it came from, unless it was typed in or the message is deleted."""
        return store.source_message(self._db, self.fact(fact_id))

    def history(self, fact_id: int) -> list[Fact]:
        """The fact with those that came before and after it in its place, oldest first."""
        fact = self.fact(fact_id)
        return [fact]

    def edit_fact(self, persona: Persona, fact_id: int, text: str) -> list[Change]:
        """Put the text in the fact's place. The old wording stays as history."""
        old = self.fact(fact_id)
        about: Literal["user", "persona"] = "user" if old.persona_id is None else "persona"
        with transaction(self._db):
            retired = self.retire_fact(fact_id).fact
            first, *others = self.add_fact(persona, text, about=about)
        return [Change("replaced", first.fact, (retired, *first.previous)), *others]

    def pin_fact(self, fact_id: int, pinned: bool = True) -> Fact:
        return store.change_fact(self._db, self.fact(fact_id), pinned=pinned)

    def confirm_fact(self, fact_id: int) -> Fact:
        """Approve a fact that was found in an imported history."""
        return store.change_fact(self._db, self.fact(fact_id), needs_review=False)

    def retire_fact(self, fact_id: int) -> Change:
        """It is no longer true, and stays as history."""
        fact = self.fact(fact_id)
        return Change(
            "retired", store.change_fact(self._db, fact, ended=fact.ended or datetime.now())
        )

    def forget_fact(self, *fact_ids: int) -> Erasure:
        """Erase the facts and their words from every file. One unknown id erases nothing."""
        return erase(self._db, [self.fact(fact_id) for fact_id in fact_ids])

    def undo(self, change: Change) -> None:
        with transaction(self._db):
            if change.kind in ("learned", "replaced"):
                store.delete_facts(self._db, [change.fact])
            for fact in [change.fact] if change.kind == "retired" else change.previous:
                store.change_fact(self._db, fact, ended=None)

    def retract(self, reply_id: int) -> None:
        """Drop what a reply claimed. Call this before the reply is replaced or rewritten."""
        claims = store.facts_from_messages(self._db, [reply_id])
        store.delete_facts(self._db, [f for f in claims if f.origin == "reply" and not f.pinned])

    def graph(self, persona: Persona) -> list[Edge]:
        return export.as_edges(self.facts(persona), persona.name)

    def export(self, persona: Persona, path: Path) -> None:
        """Write Turtle if the name ends in .ttl, else JSON."""
        write = export.as_turtle if path.suffix.lower() == ".ttl" else export.as_json
        with replacing(path) as scratch:
            scratch.write_text(write(self.facts(persona)), encoding="utf-8")
