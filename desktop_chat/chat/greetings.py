"""Greeting the user as someone known, with any reminder or follow-up that is due."""

from collections.abc import Sequence
from datetime import timedelta

from sqlite_utils import Database

from desktop_chat.chat.built_in import shipped_starters
from desktop_chat.chat.imitation import in_manner
from desktop_chat.core.events import Event, Greeting
from desktop_chat.core.facts import USER
from desktop_chat.core.records import Clock, Persona, Proposal, SavedMessage, Why
from desktop_chat.core.settings import Settings, load_settings
from desktop_chat.knowledge.agenda import Agenda, Raised
from desktop_chat.store.database import transaction
from desktop_chat.store.events import explanation, latest_talk, mark_raised
from desktop_chat.store.facts import facts_about
from desktop_chat.store.messages import LAST_ID, add_message, latest_messages, rewrite_message

_AWAY = timedelta(hours=1)
_LOOKED_BACK = 20
_OPENERS = ("What's new?", "How have you been?", "How are things?")


class Greetings:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock, self._agenda = db, clock, Agenda(db, clock)

    def opening(self, persona: Persona) -> Greeting:
        """For a new conversation. Nothing counts as raised until it is `given`."""
        name, has_met = self._name(), bool(self._last_said(persona))
        raised = self._to_raise(persona, load_settings().follow_ups, all_day=True)
        introductions = {starter.greeting for starter in shipped_starters().values()}
        if has_met and (not persona.greeting or persona.greeting in introductions):
            text = in_manner(persona, self._hello(raised, has_met=True))
        else:  # A first meeting, or a greeting that the user wrote.
            text = " ".join(filter(None, (persona.greeting, *(one.text for one in raised))))
        return Greeting(text, bool(name) or has_met, tuple(one.event for one in raised))

    def given(self, greeting: Greeting, conversation_id: int) -> None:
        """Call this once the conversation has been started with it."""
        if greeting.raises:
            with transaction(self._db):
                (saved,) = latest_messages(self._db, conversation_id, 1)
                rewrite_message(self._db, saved.id, saved.text, self._raise(greeting.raises))

    def reply(self, persona: Persona, message: SavedMessage, settings: Settings) -> Proposal | None:
        """To a "hey", when there is something to raise or a known user has been away."""
        if not self._agenda.is_greeting(message):
            return None
        raised = self._to_raise(persona, settings.follow_ups, all_day=True)
        last = self._last_said(persona, message.id)
        asks_nothing = "?" not in message.text and len(message.text.split()) <= 3
        if not raised and not (asks_nothing and last and self._name() and self._is_old(last)):
            return None
        why = self._raise([one.event for one in raised])
        return Proposal(self._hello(raised, has_met=bool(last)), why)

    def speak_up(self, persona: Persona, conversation_id: int) -> bool:
        """Write first in the latest conversation, if anything is due. Returns whether it did."""
        latest = latest_talk(self._db, persona.id, 1)
        if not latest or latest[0].conversation_id != conversation_id:
            return False
        is_back = self._is_old(latest[0])
        raised = self._to_raise(persona, is_back and load_settings().follow_ups)
        if not raised:
            return False
        text = self._hello(raised, has_met=True) if is_back else " ".join(r.text for r in raised)
        with transaction(self._db):
            said, why = in_manner(persona, text), self._raise([one.event for one in raised])
            now = self._clock()
            add_message(self._db, conversation_id, "persona", persona.name, said, why, now=now)
        return True

    def take_reminders(self) -> list[str]:
        """Those that are due, for a front end that shows them apart. Each is given once."""
        raised = self._agenda.to_raise(follow_up=False)
        self._raise([one.event for one in raised])
        return [one.text for one in raised]

    def _to_raise(self, persona: Persona, follow_up: bool, all_day: bool = False) -> list[Raised]:
        """Someone who has just spoken of danger is not asked how the party went."""
        talk = latest_talk(self._db, persona.id, _LOOKED_BACK)
        is_grave = any(message.mark == "danger" for message in talk)
        return self._agenda.to_raise(follow_up=follow_up and not is_grave, all_day=all_day)

    def _raise(self, events: Sequence[Event]) -> Why:
        mark_raised(self._db, events, self._clock())
        return explanation(self._db, events)

    def _hello(self, raised: Sequence[Raised], *, has_met: bool) -> str:
        name = self._name()
        rest = [one.text for one in raised] or [_OPENERS[self._clock().day % len(_OPENERS)]]
        return " ".join([f"Hello{' again' * has_met}{f', {name}' * bool(name)}.", *rest])

    def _name(self) -> str:
        names = facts_about(self._db, None, [USER], ["name"])
        sure = (fact for fact in names if fact.current and fact.positive and not fact.needs_review)
        return next((fact.value or "" for fact in sure), "")

    def _last_said(self, persona: Persona, before_id: int = LAST_ID) -> SavedMessage | None:
        talk = latest_talk(self._db, persona.id, _LOOKED_BACK, before_id=before_id)
        return next((message for message in reversed(talk) if message.role == "user"), None)

    def _is_old(self, message: SavedMessage) -> bool:
        return not message.time or self._clock() - message.time > _AWAY
