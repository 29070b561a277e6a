"""What to bring up unasked: reminders that are due, and what has just happened or is about to.

No wording cheers or pities, since the event may be a wedding or a funeral.
"""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import NamedTuple

from desktop_chat.core.events import Event, When
from desktop_chat.knowledge.agenda import wording
from desktop_chat.knowledge.agenda.dates import occurrence
from desktop_chat.knowledge.english import capitalised

_STILL_NEWS = timedelta(7)
_LATER_TODAY = timedelta(hours=1)
_USUAL_LENGTH = timedelta(hours=3)


class Raised(NamedTuple):
    event: Event
    text: str


def is_waiting(event: Event) -> bool:
    """Whether it is a reminder that has yet to be given in its time."""
    is_given = event.raised and event.raised >= _due_from(event, event.when)
    is_wanted = event.is_reminder and event.state == "planned"
    return is_wanted and bool(event.when.repeats or not is_given)


def due_reminders(events: Sequence[Event], now: datetime, *, all_day: bool = False) -> list[Raised]:
    """The reminders to give now, however late. With `all_day`, those for later today too."""
    due, today = [], now.date()
    for event in filter(is_waiting, reversed(events)):
        when = occurrence(event.when, today)
        if when.first > today:  # What repeats may have come round since it was last shown.
            when = occurrence(event.when, (event.raised or event.told).date() + timedelta(1))
        start = _due_from(event, when)
        is_due = start <= now and (not event.raised or event.raised < start)
        is_near = all_day and when.first == today != event.told.date() and not event.raised
        if is_due or is_near:
            text = wording.reminder(event, when, today)
            due.append(Raised(event, f"You asked me to remind you {text}."))
    return due


def follow_up(events: Sequence[Event], now: datetime) -> Raised | None:
    """The event nearest to now that can be asked about: each once before it, and once after."""
    today, found = now.date(), []
    for event in events:
        is_routine = event.when.repeats and "YEARLY" not in event.when.repeats
        if event.state != "planned" or event.is_reminder or is_routine:
            continue
        since = max(today - _STILL_NEWS, event.when.first)
        when = occurrence(event.when, since)
        end, away = _end(when), (when.first - today).days
        is_unasked = not event.raised or event.raised < when.start - timedelta(2)
        if event.told < end <= now < end + _STILL_NEWS and (event.raised or event.told) < end:
            found.append((now - end, Raised(event, _after(event, when, now))))
        elif now < end and away in (0, 1) and event.told.date() < today and is_unasked:
            said = capitalised(wording.statement(event, today))
            asking = "" if event.form == "task" else " How are you feeling about it?"
            found.append((abs(when.start - now), Raised(event, f"{said}.{asking}")))
    return min(found, key=lambda one: one[0])[1] if found else None


def _due_from(event: Event, when: When) -> datetime:
    return when.start if when.start > event.told else event.told + _LATER_TODAY


def _end(when: When) -> datetime:
    if when.at and when.precision != "dial" and when.first == when.last:
        return when.start + _USUAL_LENGTH
    return datetime.combine(when.last + timedelta(1), time.min)


def _after(event: Event, when: When, now: datetime) -> str:
    said = wording.spoken(When(when.first, when.last), now.date())
    if event.form == "thing":
        return f"How did {wording.name(event)} go {said}?"
    told = wording.statement(event, now.date(), since=when.first, is_over=True)
    return f"{capitalised(told)}. How did it go?"
