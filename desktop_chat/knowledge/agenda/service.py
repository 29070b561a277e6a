"""The one door to the agenda, for a turn, the greeting and the timeline."""

from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from sqlite_utils import Database

from desktop_chat.core.events import Entry, Event, State
from desktop_chat.core.records import Clock, Proposal, SavedMessage
from desktop_chat.knowledge.agenda import follow_ups, wording
from desktop_chat.knowledge.agenda.dates import occurrence
from desktop_chat.knowledge.agenda.follow_ups import Raised
from desktop_chat.store import events as store
from desktop_chat.store.database import transaction
from desktop_chat.store.messages import conversation_persona_id, get_message

if TYPE_CHECKING:
    from desktop_chat.knowledge.agenda.scene import Scene


class Agenda:
    """Lives on its connection's thread. Only reading a message loads a model."""

    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    def warm_up(self) -> None:
        from desktop_chat.knowledge.agenda.reading import read

        read("", "Hello")
        self._catch_up()

    def understand(self, message: SavedMessage) -> None:
        """Keep what the user's message plans, moves, cancels or completes."""
        self._catch_up()
        self._keep(message.id)

    def answer(self, message: SavedMessage) -> Proposal | None:
        from desktop_chat.knowledge.agenda.answers import answer

        scene = self._scene(message.id)
        answers = map(answer, scene.parts()[::-1] if scene else ())
        return next(filter(None, answers), None)

    def is_greeting(self, message: SavedMessage) -> bool:
        scene = self._scene(message.id)
        return scene is not None and scene.reading.act == "greets"

    def notes(self, message_id: int) -> list[tuple[Event, str]]:
        """The plans that a message made or changed, each with a line to show under it."""
        today, added = self._clock().date(), store.versions_from(self._db, message_id)
        return [(e, wording.note(e, today)) for e in added if e.first_id or e.state == "planned"]

    def undo(self, version: Event) -> None:
        store.delete_version(self._db, version.id)

    def to_raise(self, *, follow_up: bool, all_day: bool = False) -> list[Raised]:
        """The reminders that are due and, if wanted, one follow-up."""
        events, now = store.current_events(self._db), self._clock()
        asking = follow_ups.follow_up(events, now) if follow_up else None
        return [*follow_ups.due_reminders(events, now, all_day=all_day), *filter(None, [asking])]

    def has_reminder_to_give(self) -> bool:
        """Now or later."""
        return any(map(follow_ups.is_waiting, store.current_events(self._db)))

    def timeline(self) -> list[Entry]:
        """What is to come, the soonest first, and then the rest, the latest first."""
        today = self._clock().date()
        events = sorted(
            store.current_events(self._db), key=lambda e: occurrence(e.when, today).start
        )
        entries = [_entry(event, today) for event in events]
        return [e for e in entries if e.is_ahead] + [e for e in entries[::-1] if not e.is_ahead]

    def set_state(self, event: Event, state: State) -> None:
        changed = replace(event, first_id=event.key, message_id=None, told=self._clock())
        store.add_version(self._db, replace(changed, state=state))

    def remove(self, event: Event) -> None:
        """Take it off the timeline. The messages that told of it stay."""
        store.delete_version(self._db, event.key)

    def _keep(self, message_id: int) -> None:
        from desktop_chat.knowledge.agenda.keeping import versions

        scene = self._scene(message_id)
        for part in scene.parts() if scene else ():
            for version in versions(part):
                store.add_version(self._db, version)

    def _catch_up(self) -> None:
        """Give dates to what was told before events were kept."""
        if store.has_unread(self._db):
            with transaction(self._db):
                for message in store.take_unread(self._db):
                    self._keep(message.id)

    def _scene(self, message_id: int) -> "Scene | None":
        """The message is fetched again, since an earlier step of the turn may have marked it."""
        from desktop_chat.knowledge.agenda.scene import Scene

        message = get_message(self._db, message_id)
        persona_id = message and conversation_persona_id(self._db, message.conversation_id)
        if not (message and persona_id) or message.mark:
            return None
        return Scene(self._db, persona_id, message, message.time or self._clock())


def _entry(event: Event, today: date) -> Entry:
    is_ahead = event.state == "planned" and occurrence(event.when, today).last >= today
    return Entry(event, wording.title(event), wording.timing(event, today), is_ahead)
