"""Answering questions about plans and dates. Each answer is None where it is not sure."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta

from desktop_chat.core.events import Event, When
from desktop_chat.core.records import Proposal
from desktop_chat.knowledge.agenda import recap, wording
from desktop_chat.knowledge.agenda.dates import occurrence, on_day
from desktop_chat.knowledge.agenda.matching import likeliest
from desktop_chat.knowledge.agenda.scene import Scene
from desktop_chat.knowledge.agenda.vocabulary import WEEKDAYS
from desktop_chat.knowledge.english import listing, sentence
from desktop_chat.store import events as store

_MOST_LISTED = 8
_SURE_WITHOUT_AN_EVENT = 0.85
"""An answer that no stored event bears out needs this chance that it was asked for."""
_HOW_REMINDERS_WORK = "You'll see it when this app is open on or after that day."


def answer(scene: Scene) -> Proposal | None:
    way = _ANSWERS.get(scene.reading.act)
    return way(scene) if way else None


def _say(scene: Scene, sentences: Sequence[str], events: Sequence[Event] = ()) -> Proposal:
    return Proposal(" ".join(map(sentence, sentences)), store.explanation(scene.db, events))


def _when(scene: Scene) -> Proposal | None:
    event, today = scene.meant(scene.days()), scene.today
    each = {likeliest(scene.named(one.what), today) for one in scene.reading.events} - {None}
    if len(each) > 1:
        events = sorted(filter(None, each), key=lambda e: occurrence(e.when, today).start)
        return _say(scene, [wording.statement(e, today, in_full=True) for e in events], events)
    if event is None:
        days = None if scene.reading.what else scene.days()
        return _date(scene) if days and scene.reading.act == "asks how long" else None
    said, day = wording.statement(event, today, in_full=True), occurrence(event.when, today).first
    is_far = abs((day - today).days) > 1 and event.state != "cancelled"
    if is_far and (event.when.first == event.when.last or scene.reading.act == "asks how long"):
        said += f", {wording.distance(day, today)}"
    return _say(scene, [said], [event])


def _whether(scene: Scene) -> Proposal | None:
    today = scene.today
    either = list(filter(None, (scene.days(), scene.days(past=True), _this(scene))))
    event = scene.meant(scene.days()) or scene.only_one_on(scene.days())
    if event is None:
        return None
    said = wording.statement(event, today, in_full=True)
    if event.state == "done" and event.form in ("thing", "doing", "clause"):
        return _say(scene, ["that's done already", said], [event])
    if either and event.state == "planned":
        fits = [
            days
            for days in either
            if (when := occurrence(event.when, days.first)).overlaps(days)
            and (days.precision == "part" or not (days.at and when.at) or _same_hour(days, when))
        ]
        said = wording.statement(event, today, in_full=True, since=fits[0].first if fits else None)
        said = f"{'yes' if fits else 'no'}, {said}"
    elif event.state == "planned" and occurrence(event.when, today).last >= today:
        said = f"as far as I know, {said}"
    return _say(scene, [said], [event])


def _same_hour(one: When, other: When) -> bool:
    return one.start.hour % 12 == other.start.hour % 12 or other.precision == "part"


def _this(scene: Scene) -> When | None:
    """Today, if the question names its weekday."""
    is_today = (
        scene.reading.when.lower().removeprefix("on ") == WEEKDAYS[scene.today.weekday()].lower()
    )
    return on_day(scene.today) if is_today else None


def _detail(scene: Scene) -> Proposal | None:
    """Where and with whom are for memory to find, but it would not know of a cancellation."""
    event = scene.meant(scene.days()) if scene.reading.what else None
    if event is None or event.state != "cancelled":
        return None
    return _say(scene, [wording.statement(event, scene.today)], [event])


def _what_is_on(scene: Scene) -> Proposal | None:
    today, past = scene.today, scene.reading.act == "asks what was on"
    asked = scene.days(past=past)
    if not asked and (past or scene.reading.when):
        return None
    if not past and (this := _this(scene)) and _during(scene.events, this):
        asked = this
    days = asked or When(today, date.max)
    if not past and days.first < today <= days.last:
        days = When(today, days.last)
    found = _during(scene.events, days)
    is_over = days.last < today
    on = [e for e in found if e.state == "planned" or (e.state == "done" and (past or is_over))]
    off = [e for e in found if e.state == "cancelled" and asked]
    if not on and not off and (past or scene.reading.chance < _SURE_WITHOUT_AN_EVENT):
        return None  # Memory may know what was done that day, and talk may know what was meant.
    said = [wording.statement(event, today, since=days.first) for event in on[:_MOST_LISTED]]
    if len(on) > _MOST_LISTED:
        said.append(f"{len(on) - _MOST_LISTED} more are on the timeline, under Memory")
    if not on:
        span = wording.spoken(When(asked.first, asked.last), today) if asked else "coming up"
        said = [f"you have nothing {span} that I know of"]
        said += [wording.statement(event, today) for event in off[:2]]
    return _say(scene, said, on[:_MOST_LISTED] or off[:2])


def _reminders(scene: Scene) -> Proposal | None:
    """Those of the past week stay until they are done. Errands count too."""
    today = scene.today
    days = scene.days() or When(today - timedelta(7), date.max)
    waiting = [event for event in _during(scene.events, days) if event.state == "planned"]
    asked_for = [event for event in waiting if event.is_reminder][:_MOST_LISTED]
    if not asked_for:
        ahead = [e for e in waiting if occurrence(e.when, today).last >= today][:3]
        said = [wording.statement(event, today) for event in ahead]
        return _say(scene, ["I have no reminders waiting for you", *said], ahead)
    each = [wording.reminder(event, occurrence(event.when, today), today) for event in asked_for]
    return _say(scene, [f"you asked me to remind you {listing(each)}"], asked_for)


def _during(events: Sequence[Event], days: When) -> list[Event]:
    found = [event for event in events if occurrence(event.when, days.first).overlaps(days)]
    return sorted(found, key=lambda event: occurrence(event.when, days.first).start)


def _date(scene: Scene) -> Proposal | None:
    today = scene.today
    days = scene.days() if scene.reading.when else on_day(today)
    if days is None or (not scene.reading.when and scene.reading.chance < _SURE_WITHOUT_AN_EVENT):
        return None
    day = days.first if days.first == days.last or days.first > today else today
    full, away = wording.full_date(day, today), wording.distance(day, today)
    if day == today:
        return _say(scene, [f"it's {full} {day.year}"])
    verb = "was" if day < today else "is"
    is_near = abs((day - today).days) == 1
    return _say(scene, [f"{away} {verb} {full}" if is_near else f"that {verb} {full}, {away}"])


def _time(scene: Scene) -> Proposal:
    return _say(scene, [f"it's {wording.clock(scene.now.time())}"])


def _confirm(scene: Scene) -> Proposal | None:
    """A reminder and a move are said back, since a misread day would matter. A mention is not."""
    added, today = store.versions_from(scene.db, scene.message.id), scene.today
    act, reminders = scene.reading.act, [event for event in added if event.is_reminder]
    if reminders:
        promise = f"I'll remind you {listing([_promised(event, today) for event in reminders])}"
        return _say(scene, [promise, _HOW_REMINDERS_WORK], reminders)
    if act == "reminds":
        return _say(scene, ["Which day should I remind you?"]) if scene.reading.events else None
    changed = [event.what for event in added if event.first_id and event.state == "planned"]
    moved = [event for event in added if event.what in changed][-1:]
    if act != "moves" or not moved:
        return None
    return _say(scene, [f"okay, so now {wording.statement(moved[0], today)}"], moved)


def _promised(event: Event, today: date) -> str:
    said = wording.reminder(event, occurrence(event.when, today), today)
    return f"{said}, and each time after" if event.when.repeats else said


_ANSWERS: dict[str, Callable[[Scene], Proposal | None]] = {
    "asks when": _when,
    "asks how long": _when,
    "asks whether": _whether,
    "asks a detail": _detail,
    "asks what is on": _what_is_on,
    "asks what was on": _what_is_on,
    "asks for reminders": _reminders,
    "asks the date": _date,
    "asks the time": _time,
    "asks what we said": recap.what_we_said,
    "asks when we spoke": recap.when_we_spoke,
    "reminds": _confirm,
    "moves": _confirm,
    "dates": _confirm,
}
