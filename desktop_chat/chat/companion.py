"""One turn, from the user's message to the saved reply."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlite_utils import Database

from desktop_chat.chat.built_in.small_talk import admit_being_a_bot, small_talk, warm_up_small_talk
from desktop_chat.chat.built_in.suggestions import suggest
from desktop_chat.chat.built_in.world_questions import admit_ignorance
from desktop_chat.chat.imitation.manner import in_manner
from desktop_chat.chat.imitation.real_replies import HistoryReplies
from desktop_chat.chat.safety.crisis import crisis_reply
from desktop_chat.chat.stories.follow import Stories
from desktop_chat.chat.taught.lessons import TaughtReplies
from desktop_chat.chat.writing.choose import choose
from desktop_chat.chat.writing.loading import writer_for
from desktop_chat.core.errors import UserError
from desktop_chat.core.facts import USER, Change
from desktop_chat.core.records import MAX_MESSAGE_CHARACTERS, Persona, Proposal, SavedMessage, Why
from desktop_chat.core.settings import Settings, load_settings
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.store import conversations
from desktop_chat.store.corrections import add_correction
from desktop_chat.store.database import transaction
from desktop_chat.store.personas import get_persona

USER_NAME = "Me"
HISTORY_MESSAGES = 200
"""How far back a turn looks for repeats and for the current story."""
PERSONA_FACTS = 3
RECENT_CONVERSATIONS = 50
"""No sample repeats how these began, or a voice would open each chat with its safest line."""
DOUBTFUL = 0.5
"""Below this confidence in a sample, saying back what was just learned is the better reply."""

_AT_A_LOSS = (
    "I'm not sure what to say to that. Tell me more?",
    "You've got me there. What else is on your mind?",
    "I can't find the words for that one. Could you put it another way?",
)


@dataclass(frozen=True)
class Turn:
    message: SavedMessage
    reply: SavedMessage
    suggestions: tuple[str, ...]
    changes: tuple[Change, ...]
    """What the store learned, replaced or retired."""


@dataclass(frozen=True)
class _Moment:
    persona: Persona
    message: SavedMessage
    history: list[SavedMessage]
    rng: random.Random
    rejected: Sequence[SavedMessage] = ()
    """Replies that the user has asked to have again."""
    changes: Sequence[Change] = ()


class Companion:
    """Lives on the thread that opened `db`. Models load on first use, or in `warm_up`."""

    def __init__(self, db: Database, settings: Settings | None = None) -> None:
        self.db = db
        self.settings = settings or load_settings()
        self.knowledge = Knowledge(db)
        self.taught = TaughtReplies(db)
        self._stories = Stories()
        self._history_replies = HistoryReplies(db)

    def warm_up(self, persona_id: int) -> None:
        """Load the models and run them once, so that the first reply is as quick as the rest."""
        persona = self._persona(persona_id)
        self.knowledge.warm_up(persona)
        self.taught.warm_up(persona.id)
        warm_up_small_talk()
        if persona.kind == "learned":
            self._history_replies.warm_up(persona)
        suggest(writer_for(persona, self.settings.device).reply(["Hello"]), [])

    def say(self, conversation_id: int, text: str, *, seed: int | None = None) -> Turn:
        text = checked_message(text)
        persona = self._persona_in(conversation_id)
        history = conversations.latest_messages(self.db, conversation_id, HISTORY_MESSAGES)
        message = conversations.add_message(self.db, conversation_id, "user", USER_NAME, text)
        rng = random.Random(None if seed is None else f"{seed}/{len(history)}/{text}")
        moment = _Moment(persona, message, history, rng)

        urgent = crisis_reply(text) or self.knowledge.forget_request(persona, message, history)
        if not urgent and not self._stories.is_story(text, history):
            moment = replace(moment, changes=self.knowledge.understand(persona, message, history))
        return self._finish(moment, urgent or self._propose(moment))

    def try_again(self, conversation_id: int) -> Turn:
        """Answer the last message afresh, in place of the reply that it has."""
        persona = self._persona_in(conversation_id)
        history = conversations.latest_messages(self.db, conversation_id, HISTORY_MESSAGES)
        old = history.pop() if history and history[-1].role == "persona" else None
        if not history or history[-1].role != "user":
            raise UserError("There is no message to answer yet. Write one first.")
        message = history.pop()
        moment = _Moment(persona, message, history, random.Random(), [old] if old else [])
        if old:
            self.knowledge.retract(old.id)
        turn = self._finish(moment, crisis_reply(message.text) or self._propose(moment))
        if old:
            conversations.delete_message(self.db, old.id)
        return turn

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

    def _propose(self, moment: _Moment) -> Proposal:
        return next(proposal for proposal in self._proposals(moment) if proposal)

    def _proposals(self, moment: _Moment) -> Iterator[Proposal | None]:
        """Each way of answering, in order of precedence."""
        persona, message, history, rng = moment.persona, moment.message, moment.history, moment.rng
        text, knowledge = message.text, self.knowledge

        def styled(proposal: Proposal | None) -> Proposal | None:
            return proposal and replace(proposal, text=in_manner(persona, proposal.text))

        # Drawn first, since how much the other steps draw depends on what is already known.
        for_writing = replace(moment, rng=random.Random(rng.getrandbits(64)))
        said = [*history, *moment.rejected]
        yield self.taught.reply(persona, text, rng, said)
        yield styled(admit_being_a_bot(persona, text, said, rng))
        yield self._stories.reply(text, history, rng)
        yield self._history_replies.reminisce(persona, message)
        yield styled(knowledge.answer(persona, message, history, rng))
        yield styled(small_talk(persona, text, said, rng))
        yield styled(knowledge.admit_unknown(persona, message, rng))
        yield styled(admit_ignorance(persona, text, rng, said))
        yield styled(knowledge.bring_up(persona, message, history, rng))
        noted = styled(knowledge.acknowledge(persona, moment.changes, said, rng))
        if any(map(_wants_confirming, moment.changes)):
            yield noted
        written = self._write(for_writing)
        if written and persona.kind != "learned" and (written.why.confidence or 0) < DOUBTFUL:
            yield noted
        yield written
        yield noted
        yield styled(Proposal(rng.choice(_AT_A_LOSS), Why("taught")))

    def _write(self, moment: _Moment) -> Proposal | None:
        persona, message, history = moment.persona, moment.message, moment.history
        used = conversations.replies_to_other_messages(
            self.db, persona.id, message.text, RECENT_CONVERSATIONS
        )
        return choose(
            writer_for(persona, self.settings.device),
            persona,
            [*history, message],
            facts=self.knowledge.persona_facts(persona, message.text, PERSONA_FACTS),
            real_replies=self._history_replies.candidates(persona, message, history),
            allows=lambda text: (
                text not in used and self.knowledge.allows(persona, text, [*history, message])
            ),
            rejected=[reply.text for reply in moment.rejected],
            adventurousness=self.settings.adventurousness,
            rng=moment.rng,
        )

    def _finish(self, moment: _Moment, proposal: Proposal) -> Turn:
        persona, message, changes = moment.persona, moment.message, moment.changes
        saved = proposal.text if proposal.saved_text is None else proposal.saved_text
        with transaction(self.db):
            reply = conversations.add_message(
                self.db, message.conversation_id, "persona", persona.name, saved, proposal.why
            )
            if proposal.why.source == "model":
                changes = [*changes, *self.knowledge.commit(persona, reply)]
        suggestions = suggest(saved, [*moment.history, message], proposal.why.source)
        return Turn(message, replace(reply, text=proposal.text), suggestions, tuple(changes))

    def _persona_in(self, conversation_id: int) -> Persona:
        return self._persona(conversations.conversation_persona_id(self.db, conversation_id))

    def _persona(self, persona_id: int | None) -> Persona:
        persona = None if persona_id is None else get_persona(self.db, persona_id)
        if persona is None:
            raise UserError("That conversation has been deleted. Start a new one.")
        return persona


def _wants_confirming(change: Change) -> bool:
    """A correction or an introduction, after which people expect to hear that it was taken in."""
    return change.kind != "learned" or (change.fact.node, change.fact.relation) == (USER, "name")


def checked_message(text: str) -> str:
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise UserError(
            f"That message has {len(text):,} characters, and the limit is "
            f"{MAX_MESSAGE_CHARACTERS:,}. Send it in parts."
        )
    if not text.strip():
        raise UserError("The message is empty. Write something first.")
    return text.strip().encode(errors="replace").decode()
