"""One message, with what is needed to tell which event it is about."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property

from sqlite_utils import Database

from desktop_chat.core.erasure import GAP
from desktop_chat.core.events import Event, When
from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.agenda.dates import resolve
from desktop_chat.knowledge.agenda.matching import is_named_in, likeliest, matches
from desktop_chat.knowledge.agenda.reading import Reading, read
from desktop_chat.knowledge.english import sentences
from desktop_chat.store import events as store

_FOCUS_MESSAGES = 4
"""How far back "it" can reach."""
_MOST_SENTENCES = 5


@dataclass
class Scene:
    db: Database
    persona_id: int
    message: SavedMessage
    now: datetime
    sentence: str = ""
    """The one that is read, if not the whole message."""

    @property
    def today(self) -> date:
        return self.now.date()

    @cached_property
    def earlier(self) -> list[SavedMessage]:
        return store.latest_talk(
            self.db, self.persona_id, _FOCUS_MESSAGES, before_id=self.message.id
        )

    @cached_property
    def reading(self) -> Reading:
        if self.sentence:
            return read("", self.sentence)
        here = ("persona", self.message.conversation_id)
        before = [m.text for m in self.earlier[-1:] if (m.role, m.conversation_id) == here]
        return read("".join(before), self.message.text)

    def parts(self) -> "list[Scene]":
        """A reading has one act, so sentences that each do a thing of their own are read apart."""
        said = sentences(self.message.text)
        if not self.reading.events or not 1 < len(said) <= _MOST_SENTENCES:
            return [self]
        each = (replace(self, sentence=one) for one in said)
        parts = [one for one in each if one.reading.events or one.reading.act.startswith("asks")]
        return parts if len({one.reading.act for one in parts}) > 1 else [self]

    @cached_property
    def events(self) -> list[Event]:
        return store.current_events(self.db)

    def days(self, *, past: bool = False) -> When | None:
        return resolve(self.reading.when, self.now, past=past)

    def named(self, what: str) -> list[Event]:
        return matches(what, self.events, store.tellings(self.db)) if self.events else []

    def meant(self, days: When | None = None) -> Event | None:
        """The event that the message names or, if it names none, the one just spoken of."""
        what = self.reading.what
        return likeliest(self.named(what), self.today, days) if what else self.in_focus()

    def only_one_on(self, days: When | None) -> Event | None:
        """The plan that is meant by its day alone, as in "Saturday is off"."""
        if self.reading.what or not days:
            return None
        found = [e for e in self.events if e.state == "planned" and e.when.overlaps(days)]
        return found[0] if len(found) == 1 else None

    def in_focus(self, reach: int = _FOCUS_MESSAGES) -> Event | None:
        for message in reversed(self.earlier[-reach:]):
            keys = {version.key for version in store.versions_from(self.db, message.id)}
            found = [e for e in self.events if e.key in keys or is_named_in(message.text, e)]
            if found:
                return found[0] if len(found) == 1 else None
        return None

    def undated(self) -> tuple[Reading, int]:
        """The reading and id of the user's message before, if it was left without an event."""
        own = [message for message in self.earlier if message.role == "user"]
        if not own or own[-1].mark or GAP in own[-1].text:
            return Reading(), 0
        is_dated = store.versions_from(self.db, own[-1].id)
        return Reading() if is_dated else read("", own[-1].text), own[-1].id
