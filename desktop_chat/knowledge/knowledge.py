"""The one door to what is known, for a turn, the Memory panel and the commands."""

import random
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

from sqlite_utils import Database

from desktop_chat.core.erasure import Erasure
from desktop_chat.core.errors import UserError
from desktop_chat.core.facts import PERSONA, Change, Edge, Fact, Node
from desktop_chat.core.files import replacing
from desktop_chat.core.records import Clock, Persona, Proposal, SavedMessage
from desktop_chat.knowledge.answers import Answers, acknowledge, is_consistent
from desktop_chat.knowledge.english import fold, gist
from desktop_chat.knowledge.erasure import Forgetting
from desktop_chat.knowledge.graph import FactIndex, export, relation_named
from desktop_chat.knowledge.reader import Claim, Referents
from desktop_chat.knowledge.updates import Telling, approve, catch_up, mine_history, settle
from desktop_chat.knowledge.updates import learn as remembering
from desktop_chat.store import facts as store
from desktop_chat.store.database import transaction
from desktop_chat.store.messages import mark_message

MAX_FACT_CHARACTERS = 2000
History = Sequence[SavedMessage]


class Knowledge:
    """Lives on its connection's thread. Listing, pinning, erasing and exporting load no model."""

    def __init__(self, db: Database, clock: Clock = datetime.now) -> None:
        self._db, self._clock = db, clock
        self._index = FactIndex(db)
        self.answers = Answers(self._index, self._referents)
        self.forgetting = Forgetting(db, self._referents)

    def warm_up(self, persona: Persona) -> None:
        """Load the tagger and the vectors, so that the first turn need not."""
        self.persona_facts(persona, "Hello", 1)
        self._index.nearest(None, "Hello", 1)
        self.allows(persona, "I see.", [])

    def understand(self, persona: Persona, message: SavedMessage, history: History) -> list[Change]:
        """Find the facts in the user's message, and settle them."""
        return remembering.learn_from_message(
            self._referents(persona, history), self._index, message
        )

    def acknowledge(
        self, persona: Persona, changes: Sequence[Change], history: History, rng: random.Random
    ) -> Proposal | None:
        """Confirm an introduction or a correction, in words not used before."""
        return acknowledge(self._db, changes, history, rng)

    def bring_up(
        self, persona: Persona, message: SavedMessage, history: History, rng: random.Random
    ) -> Proposal | None:
        """Now and then, something that bears on the message and was said a while ago."""
        return remembering.bring_up(self._index, message, history, rng)

    def persona_facts(self, persona: Persona, text: str, limit: int) -> list[str]:
        """The persona's own sentences that are nearest to the text."""
        catch_up(self._index, persona)
        near = self._index.nearest(persona.id, text, 2 * limit)
        return list(dict.fromkeys(f.said if f.origin == "typed" else f.text for f, _ in near))[
            :limit
        ]

    def allows(self, persona: Persona, candidate: str, history: History) -> bool:
        """Whether the persona may say this, given what is known and what was erased."""
        if self.forgetting.is_erased(candidate):
            return False
        store.attend_to(self._db, persona.id)
        return is_consistent(Referents(self._db, persona, history, speaker=PERSONA), candidate)

    def commit(self, persona: Persona, reply: SavedMessage, claims: Sequence[Fact]) -> list[Change]:
        """What a reply decided about the persona, or a sampled one claims, becomes its fact."""
        telling = Telling("reply", reply.text, reply.time or self._clock(), reply.id)
        changes = settle(self._db, list(map(Claim, claims)), telling) if claims else []
        if reply.why and reply.why.source in ("model", "larger"):
            changes += remembering.learn_from_reply(self._db, persona, reply)
        return changes

    def learn_from_history(
        self,
        persona: Persona,
        messages: History,
        progress: Callable[[float], None] = lambda fraction: None,
    ) -> list[Change]:
        """Find the lasting facts of the learned person and of the user, marked for review."""
        store.attend_to(self._db, persona.id)
        changes = mine_history(self._db, persona, messages, progress)
        catch_up(self._index, persona)
        return changes

    def add_fact(
        self, persona: Persona, text: str, *, about: Literal["user", "persona"], later: bool = False
    ) -> list[Change]:
        """Add a pinned fact. With `later` it is saved as text, and read at the next turn."""
        text = " ".join(text.encode(errors="replace").decode().split())
        if not any(map(str.isalnum, text)):
            raise UserError('A fact needs some words, such as "I live in Bergen".')
        if len(text) > MAX_FACT_CHARACTERS:
            raise UserError(
                f"A fact can have {MAX_FACT_CHARACTERS:,} characters at most. Split it up."
            )
        if not later:
            catch_up(self._index, persona)
            return remembering.learn_typed(self._db, persona, text, Node(about))
        scope = persona.id if about == PERSONA else None
        fact = Fact(
            text=text,
            node=Node(about),
            persona_id=scope,
            origin="typed",
            time=self._clock(),
            pinned=True,
            reading="unread",
        )
        return [Change("learned", store.add_fact(self._db, fact))]

    def _referents(self, persona: Persona, history: History) -> Referents:
        catch_up(self._index, persona)
        return Referents(self._db, persona, history)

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
        if fact.relation is None:
            return [fact]
        found = store.facts_about(self._db, fact.persona_id, [fact.node], [fact.relation])[::-1]
        has_one_place = relation_named(fact.relation).single or (
            fact.relation == "is" and bool(fact.node.owner)
        )
        return [
            f for f in found if has_one_place or gist(f.value or "") == gist(fact.value or "")
        ] or [fact]

    def edit_fact(self, persona: Persona, fact_id: int, text: str) -> list[Change]:
        """Put the text in the fact's place. The old wording stays as history."""
        old = self.fact(fact_id)
        about: Literal["user", "persona"] = "user" if old.persona_id is None else "persona"
        with transaction(self._db):
            retired = self.retire_fact(fact_id).fact
            changes = self.add_fact(persona, text, about=about)
        if not changes or changes[0].kind == "retired":
            return [Change("retired", retired), *changes]
        first, *others = changes
        return [Change("replaced", first.fact, (retired, *first.previous)), *others]

    def pin_fact(self, fact_id: int, pinned: bool = True) -> Fact:
        """Pinning a fact approves it as well."""
        fact = self.confirm_fact(fact_id) if pinned else self.fact(fact_id)
        return store.change_fact(self._db, fact, pinned=pinned)

    def confirm_fact(self, fact_id: int) -> Fact:
        """Approve a fact that was found in an imported history, or that is in doubt."""
        return approve(self._db, self.fact(fact_id))

    def retire_fact(self, fact_id: int) -> Change:
        """It is no longer true, and stays as history."""
        fact = self.fact(fact_id)
        return Change(
            "retired", store.change_fact(self._db, fact, ended=fact.ended or self._clock())
        )

    def confirm_facts(self, fact_ids: Sequence[int]) -> list[Fact]:
        with transaction(self._db):
            return [self.confirm_fact(fact_id) for fact_id in fact_ids]

    def retire_facts(self, fact_ids: Sequence[int]) -> list[Change]:
        with transaction(self._db):
            return [self.retire_fact(fact_id) for fact_id in fact_ids]

    def forget_fact(self, *fact_ids: int) -> Erasure:
        """Erase the facts and their words from every file. One unknown id erases nothing."""
        return self.forgetting.erase([self.fact(fact_id) for fact_id in fact_ids])

    def undo(self, change: Change) -> None:
        with transaction(self._db):
            if change.kind == "dropped":
                fact = change.fact
                telling = Telling("chat", fact.said, fact.time or self._clock(), fact.message_id)
                settle(self._db, [Claim(fact)], telling)
            if change.kind in ("learned", "replaced"):
                store.delete_facts(self._db, [change.fact])
                # Else the message would still be quoted as the answer.
                if change.fact.origin == "chat" and change.fact.message_id:
                    mark_message(self._db, change.fact.message_id, "wrong")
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
