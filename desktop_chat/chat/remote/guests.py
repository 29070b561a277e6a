"""Other people talking to a persona.

A guest's turn runs on a throwaway store that holds only what a persona file would. So no way of
answering can read the user's facts or messages, and nothing that a guest says is kept.
"""

from collections import OrderedDict
from dataclasses import dataclass

from sqlite_utils import Database

from desktop_chat.chat.discretion import gives_away, is_telling, words_of
from desktop_chat.chat.personas import shareable
from desktop_chat.chat.remote.transcript import Exchange, Transcript
from desktop_chat.chat.turn import HISTORY_MESSAGES, Companion, be_at_a_loss
from desktop_chat.core.records import Persona, SavedMessage, checked_message
from desktop_chat.store import throwaway
from desktop_chat.store.database import transaction
from desktop_chat.store.facts import facts_with_words
from desktop_chat.store.messages import conversations, mentions

OPEN_VISITS = 16
_TRIES = 4
_QUOTATION_WORDS = 4
"""Anyone might write a shorter message word for word."""


@dataclass(frozen=True)
class _Public:
    """A persona's shareable parts, from which each visit starts."""

    mark: object
    companion: Companion


@dataclass(frozen=True)
class _Visit:
    public: _Public
    companion: Companion
    conversation_id: int


class Guests:
    def __init__(self, owners: Companion) -> None:
        self._owners = owners
        self._public: dict[int, _Public] = {}
        self._visits: OrderedDict[tuple[int, tuple[Exchange, ...]], _Visit] = OrderedDict()
        """By all that was said in each, so that a visit knows only what its guest sends anyway."""

    def reply(self, persona: Persona, transcript: Transcript, *, seed: int | None) -> str:
        text, public = checked_message(transcript.new_text()), self._public_side(persona)
        visit = self._visits.pop((persona.id, transcript.exchanges[: transcript.waiting]), None)
        if visit is None or visit.public is not public:
            visit = self._start(public, persona, transcript)
        visit.companion.settings = self._owners.settings
        reply = self._discreet_reply(visit, persona, transcript, text, seed)
        *before, last = transcript.exchanges
        self._visits[persona.id, (*before, Exchange(last.message, reply))] = visit
        while len(self._visits) > OPEN_VISITS:
            self._visits.popitem(last=False)[1].companion.db.close()
        return reply

    def _discreet_reply(
        self, visit: _Visit, persona: Persona, transcript: Transcript, text: str, seed: int | None
    ) -> str:
        heard = set(words_of(" ".join(each.message for each in transcript.exchanges)))
        turn = visit.companion.say(visit.conversation_id, text, seed=seed)
        for _ in range(_TRIES):
            if not _recites(self._owners.db, persona, turn.reply, text, heard):
                return turn.reply.text
            turn = visit.companion.try_again(visit.conversation_id)
        conversations.delete_message(visit.companion.db, turn.reply.id)
        return visit.companion.try_out(persona, turn.message, [], [be_at_a_loss]) or ""

    def _public_side(self, persona: Persona) -> _Public:
        db, known = self._owners.db, self._public.get(persona.id)
        mark = persona, throwaway.sources_mark(db, persona.id)
        if known is None or known.mark != mark:
            facts, lessons = shareable(db, persona)
            # What it picked up in a chat came from the user's words.
            ids = {fact.id for fact in facts if fact.origin in ("typed", "import")}
            companion = self._companion(throwaway.with_only(db, persona, ids, lessons))
            companion.knowledge.warm_up(persona)
            known = self._public[persona.id] = _Public(mark, companion)
        return known

    def _start(self, public: _Public, persona: Persona, transcript: Transcript) -> _Visit:
        db = throwaway.copy_of(public.companion.db)
        companion = self._companion(db)
        companion.taught = public.companion.taught  # A turn only reads it, and it is slow to load.
        with transaction(db):
            started = conversations.start_conversation(db, persona.id).id
            for each in transcript.earlier(persona, HISTORY_MESSAGES):
                conversations.add_message(db, started, each.role, each.sender, each.text)
        return _Visit(public, companion, started)

    def _companion(self, db: Database) -> Companion:
        return Companion(db, self._owners.settings, self._owners.clock)


def _recites(
    db: Database, persona: Persona, reply: SavedMessage, message: str, heard: set[str]
) -> bool:
    """Whether a trained voice has come out with something that it learned by heart.

    Its network is the one thing that a guest's turn shares with the user's store, `db`.
    """
    if persona.version is None or not reply.why or reply.why.source != "model":
        return False
    lines = [words_of(line) for line in reply.text.splitlines()]
    rare = [word for word in words_of(reply.text) if is_telling(word) and word not in heard]
    return (
        gives_away(db, persona, reply.text, message, to_others=True)
        or bool(facts_with_words(db, None, rare, 1))
        or any(mentions.user_wrote(db, [word]) for word in rare)
        or any(_was_sent(db, persona, line) for line in lines if len(line) >= _QUOTATION_WORDS)
    )


def _was_sent(db: Database, persona: Persona, words: list[str]) -> bool:
    found = mentions.imported_mentions(db, persona.id, words, 20)
    return any(words_of(text) == words for _, text in found)
