"""A turn's steps: save the message, understand it, find a way to answer, and commit the reply."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlite_utils import Database

from desktop_chat.chat.built_in import suggest, warm_up_small_talk
from desktop_chat.chat.imitation import in_my_style
from desktop_chat.chat.larger import larger_model
from desktop_chat.chat.safety import chips, is_care
from desktop_chat.chat.turn import larger_ways
from desktop_chat.chat.turn.free_talk import WRITERS, write
from desktop_chat.chat.turn.moment import Moment, Parts, Way
from desktop_chat.chat.turn.ways import URGENT, WAYS
from desktop_chat.chat.writing import alternating_turns
from desktop_chat.core.erasure import Erasure
from desktop_chat.core.errors import UserError
from desktop_chat.core.facts import Change
from desktop_chat.core.records import (
    USER_NAME,
    Clock,
    Persona,
    Proposal,
    SavedMessage,
    Why,
    checked_message,
)
from desktop_chat.core.settings import Settings, load_settings
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.models.danger import assess
from desktop_chat.models.listener import listen
from desktop_chat.store.corrections import add_correction
from desktop_chat.store.database import transaction
from desktop_chat.store.messages import conversations, get_messages
from desktop_chat.store.personas import get_persona

HISTORY_MESSAGES = 200
"""How far back a turn looks for repeats and for the current story."""
TOO_GRAVE_TO_RECALL = 0.15
"""A chance of danger, lower than that which gets help."""


@dataclass(frozen=True)
class Turn:
    message: SavedMessage
    reply: SavedMessage
    suggestions: tuple[str, ...]
    changes: tuple[Change, ...]
    """What the store learned, replaced or retired."""
    erasure: Erasure | None = None
    notice: str = ""
    """Said once, when the larger model has failed."""


class Companion(Parts):
    """Models load on first use, or in `warm_up`."""

    def __init__(
        self,
        db: Database,
        settings: Settings | None = None,
        clock: Clock = datetime.now,
        knowledge: Knowledge | None = None,
    ) -> None:
        super().__init__(db, settings or load_settings(), clock, knowledge or Knowledge(db, clock))

    def warm_up(self, persona_id: int) -> None:
        """Load the models and run them once, so that the first reply is as quick as the rest."""
        persona = self._persona(persona_id)
        self.knowledge.warm_up(persona)
        self.agenda.warm_up()
        self.knowledge.answers.warm_up(persona)
        self.taught.warm_up(persona.id)
        warm_up_small_talk()
        if persona.kind == "learned":
            self.real_replies.warm_up(persona)
        now = self.aside(persona, "Hello", random.Random(0))
        if written := write(now):
            suggest(written.text, [])
        larger_ways.warm_up(now)

    def aside(self, persona: Persona, text: str, rng: random.Random) -> Moment:
        """A moment for a message that is in no conversation, and is never saved."""
        message = SavedMessage(0, 0, "user", USER_NAME, text, None)
        return Moment(self, persona, message, [], assess([], text), rng)

    def say(
        self,
        conversation_id: int,
        text: str,
        *,
        seed: int | None = None,
        earlier: Sequence[SavedMessage] = (),
    ) -> Turn:
        """`earlier` is what came before the conversation. It is read, and not saved."""
        text = checked_message(text)
        persona = self._persona_in(conversation_id)
        history = conversations.latest_messages(self.db, conversation_id, HISTORY_MESSAGES)
        history[:0] = earlier
        message = conversations.add_message(
            self.db, conversation_id, "user", USER_NAME, text, now=self.clock()
        )
        rng = random.Random(None if seed is None else f"{seed}/{len(history)}/{text}")
        return self._answer(self._moment(persona, message, history, rng), is_new=True)

    def try_again(
        self,
        conversation_id: int,
        unlike: Sequence[SavedMessage] = (),
        *,
        earlier: Sequence[SavedMessage] = (),
    ) -> Turn:
        """Answer the last message afresh, in place of the reply that it has."""
        persona = self._persona_in(conversation_id)
        history = conversations.latest_messages(self.db, conversation_id, HISTORY_MESSAGES)
        history[:0] = earlier
        old = [history.pop()] if history and history[-1].role == "persona" else []
        if not history or history[-1].role != "user":
            raise UserError("There is no message to answer yet. Write one first.")
        if any(reply.why and not reply.why.can_retry for reply in old):
            raise UserError("That reply reports an erasure, so it cannot be tried again.")
        message = history.pop()
        for reply in old:
            self.knowledge.retract(reply.id)
        now = self._moment(persona, message, history, random.Random())
        now = replace(now, rejected=unlike or old)
        turn = self._answer(now, is_new=False)
        for reply in old:
            conversations.delete_message(self.db, reply.id)
        return turn

    def try_out(
        self,
        persona: Persona,
        message: SavedMessage,
        history: list[SavedMessage],
        ways: Iterable[Way] = (*URGENT, *WAYS),
    ) -> str | None:
        """A reply that is not saved, to a message that is not read for facts."""
        verdict = assess(alternating_turns(history), message.text)
        now = Moment(self, persona, message, history, verdict, random.Random())
        proposal = _first_proposal(ways, now)
        return proposal.text if proposal else None

    def read_again(self, message_id: int) -> Sequence[Change]:
        """Understand a message that has been reworded, without answering it."""
        (message,) = get_messages(self.db, [message_id])
        chat = message.conversation_id
        before = conversations.latest_messages(
            self.db, chat, HISTORY_MESSAGES, before_id=message_id
        )
        now = self._moment(self._persona_in(chat), message, before, random.Random())
        return self._understand(now).changes

    def correct(self, conversation_id: int, reply_id: int, better_text: str) -> SavedMessage:
        """Put the user's words in a reply's place, teach them, and keep them for training."""
        better_text = checked_message(better_text)
        persona = self._persona_in(conversation_id)
        pair = conversations.latest_messages(self.db, conversation_id, 2, before_id=reply_id + 1)
        if [each.role for each in pair] != ["user", "persona"] or pair[1].id != reply_id:
            raise UserError("Only a reply to one of your messages can be corrected.")
        prompt, why = pair[0].text, Why("taught", (pair[0].text,))
        with transaction(self.db):
            self.knowledge.retract(reply_id)
            self.taught.teach(persona.id, [(prompt, better_text)], replace=True)
            add_correction(self.db, persona.id, prompt, better_text)
            conversations.rewrite_message(self.db, reply_id, better_text, why)
        return replace(pair[1], text=better_text, why=why)

    def _moment(
        self,
        persona: Persona,
        message: SavedMessage,
        history: list[SavedMessage],
        rng: random.Random,
    ) -> Moment:
        """A message that may tell of danger is marked, so that memory never brings it up."""
        verdict = assess(alternating_turns(history), message.text)
        if verdict.danger >= TOO_GRAVE_TO_RECALL:
            conversations.mark_message(self.db, message.id, "danger")
            message = replace(message, mark="danger")
        return Moment(self, persona, message, history, verdict, rng)

    def _answer(self, now: Moment, *, is_new: bool) -> Turn:
        proposal = _first_proposal(URGENT, now)
        if not proposal and is_new:
            now = self._understand(now)
        proposal = proposal or _first_proposal(WAYS, now)
        assert proposal, "the last way always answers"
        return self._commit(now, proposal)

    def _understand(self, now: Moment) -> Moment:
        if now.message.mark or self.stories.is_story(now.text, now.history):
            return now
        changes = self.knowledge.understand(now.persona, now.message, now.history)
        self.agenda.understand(now.message)
        return replace(now, changes=changes)

    def _commit(self, now: Moment, proposal: Proposal) -> Turn:
        persona, message, why = now.persona, now.message, proposal.why
        saved = proposal.text if proposal.saved_text is None else proposal.saved_text
        with transaction(self.db):
            reply = conversations.add_message(
                self.db,
                message.conversation_id,
                "persona",
                persona.name,
                saved,
                why,
                now=self.clock(),
            )
            self.knowledge.answers.keep(message)
            claimed = [] if reply.mark else self.knowledge.commit(persona, reply, proposal.claims)
        kinds = listen(now.turns).kinds if why.source in WRITERS else None
        suggestions = (
            chips()
            if is_care(why)
            else in_my_style(self.db, suggest(saved, now.conversation, why.source, kinds))
        )
        shown = replace(reply, text=proposal.text)
        changes, notice = (*now.changes, *claimed), larger_model.take_notice()
        return Turn(message, shown, suggestions, changes, proposal.erasure, notice)

    def _persona_in(self, conversation_id: int) -> Persona:
        return self._persona(conversations.conversation_persona_id(self.db, conversation_id))

    def _persona(self, persona_id: int | None) -> Persona:
        persona = None if persona_id is None else get_persona(self.db, persona_id)
        if persona is None:
            raise UserError("That conversation has been deleted. Start a new one.")
        return persona


def _first_proposal(ways: Iterable[Way], now: Moment) -> Proposal | None:
    """Each way has dice of its own, so what one draws never changes another's reply."""
    tries = (way(replace(now, rng=random.Random(now.rng.getrandbits(64)))) for way in ways)
    return next(filter(None, tries), None)
