"""What a message does to the agenda: the versions of events that it adds."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from desktop_chat.core.events import Event, When
from desktop_chat.knowledge.agenda.dates import occurrence, on_day, resolve, shifted, skipping
from desktop_chat.knowledge.agenda.matching import is_same, likeliest
from desktop_chat.knowledge.agenda.reading import Named
from desktop_chat.knowledge.agenda.scene import Scene
from desktop_chat.knowledge.agenda.vocabulary import vocabulary
from desktop_chat.knowledge.english import content_words, has_word, words

_LONGEST_NAME = 100


def versions(scene: Scene) -> list[Event]:
    act = _ACTS.get(scene.reading.act)
    return list(act(scene)) if act else []


def _plan(scene: Scene) -> Iterator[Event]:
    """An event with only an hour, as in "and then dinner at 8", is on the day of the one before."""
    day = None
    for named in scene.reading.events:
        if when := resolve(named.when or scene.reading.when, scene.now, usual_day=day):
            day = when.first
            yield from _told(scene, named, when)


def _happened(scene: Scene) -> Iterator[Event]:
    when = scene.days(past=True)
    if not when or when.first > scene.today:
        return
    for named in scene.reading.events[:1]:
        known = likeliest(scene.named(named.what), scene.today, when)
        if known and known.when.overlaps(when):
            if known.state != "done":
                yield _changed(scene, known, state="done")
        elif known and known.form == "task" and known.state == "planned":
            yield from _complete(scene)
        else:
            yield from (replace(event, state="done") for event in _new(scene, named, when))


def _move(scene: Scene) -> Iterator[Event]:
    reading = scene.reading
    old = _to_change(scene)
    if old is None:
        yield from _plan(scene) if reading.events else _date(scene)
        return
    was = occurrence(old.when, scene.today)
    if reading.shift:
        when = shifted(was, reading.shift)
    else:
        when = resolve(reading.when, scene.now, was=was) if reading.when else was
    if when and old.when.repeats and when.first != was.first and not _is_yearly(old.what):
        yield _changed(scene, old, when=skipping(old.when, was.first))
        yield from _new(scene, _naming(old), replace(when, repeats=""))
    elif when and (when != was or old.state != "planned"):
        when = replace(when, repeats=when.repeats or old.when.repeats)
        yield _changed(scene, old, when=when, state="planned")


def _date(scene: Scene) -> Iterator[Event]:
    """Give a time that is said on its own to what the user has just mentioned without one."""
    (before, before_id), when = scene.undated(), scene.days()
    if when and before.events and before.act in ("plans", "reminds"):
        named = before.events[0]._replace(named_in=before_id)
        yield from _told(scene, named, when, is_reminder=before.act == "reminds")
    elif scene.reading.act == "dates" and (old := scene.in_focus(2)):
        when = resolve(scene.reading.when, scene.now, was=old.when)
        is_mending = has_word(scene.message.text, "correcting")
        if when and when != old.when and (is_mending or when.overlaps(old.when)):
            yield _changed(scene, old, when=when)


def _cancel(scene: Scene) -> Iterator[Event]:
    days = scene.days()
    old = _to_change(scene, days)
    if old and days and old.when.repeats:
        yield _changed(scene, old, when=skipping(old.when, occurrence(old.when, days.first).first))
    elif old and old.state == "planned":
        # Its reminders go with it.
        reminders = [e for e in scene.events if e.is_reminder and is_same(old.what, e)]
        for event in dict.fromkeys([old, *(e for e in reminders if e.state == "planned")]):
            yield _changed(scene, event, state="cancelled")


def _complete(scene: Scene) -> Iterator[Event]:
    what, today = scene.reading.what, scene.today
    named = [event for one in scene.reading.events for event in scene.named(one.what)]
    found = named if what else filter(None, [scene.in_focus(1)])
    # An errand can be done early, but what has a day of its own cannot be over before it.
    undone = [e for e in found if e.state == "planned" and not e.when.repeats]
    due = [e for e in undone if e.when.first <= today or e.form != "doing"]
    if old := min(due, key=lambda event: abs(event.when.first - today), default=None):
        is_errand = old.form == "task" or old.when.first > today
        when = scene.days(past=True) or on_day(today) if is_errand else old.when
        yield _changed(scene, old, state="done", when=when)
    elif what and not named:
        yield from _happened(scene)


def _remind(scene: Scene) -> Iterator[Event]:
    reading, when = scene.reading, scene.days()
    dated = [(one, days) for one in reading.events if (days := resolve(one.when, scene.now))]
    if len(dated) > 1:
        for one, days in dated:
            yield from _told(scene, one, days, is_reminder=True)
        return
    known = scene.meant()
    if known and (
        known.state != "planned" or occurrence(known.when, scene.today).last < scene.today
    ):
        known = None
    is_errand = bool(reading.events) and reading.events[0].form == "task"
    if known and not when and (not is_errand or is_same(reading.what, known)):
        was = occurrence(known.when, scene.today)
        when = shifted(was, reading.shift, earlier=True) or was
    named = [*reading.events, *([_naming(known)] if known else ())]
    if not named:
        before, before_id = scene.undated()
        named = [one._replace(named_in=before_id) for one in before.events]
    if when and named:
        yield from _told(scene, named[0], when, is_reminder=True)


def _to_change(scene: Scene, days: When | None = None) -> Event | None:
    """The event to move or cancel. In "the clinic moved it", that is not what is named."""
    found = scene.meant(days)
    if not found and scene.reading.what and "it" in words(scene.message.text):
        found = scene.in_focus()
    found = found or scene.only_one_on(days)
    return None if found and found.state == "done" else found


def _told(scene: Scene, named: Named, when: When, *, is_reminder: bool = False) -> Iterator[Event]:
    """A new event, unless it is known: then only what is news about it."""
    if _is_yearly(named.what) and when.first == when.last and not is_reminder:
        when = replace(when, repeats="RRULE:FREQ=YEARLY")
    same = [e for e in scene.events if e.state != "done" and is_same(named.what, e)]
    known = next((e for e in same if occurrence(e.when, when.first).overlaps(when)), None)
    if known is None and not is_reminder and re.match(r"(?i)(my|the|our) ", named.what):
        # "My interview is on Friday" speaks of the one interview that is to come.
        ahead = [
            e for e in same if not e.is_reminder and (e.when.last >= scene.today or e.when.repeats)
        ]
        if len(ahead) == 1 and _is_only(named, ahead[0]):
            yield _changed(scene, ahead[0], when=when, state="planned")
            return
    if known is None or (is_reminder and (known.when.repeats or (when.at and known.when.at))):
        yield from (replace(e, is_reminder=is_reminder) for e in _new(scene, named, when))
        return
    is_sharper = when.last - when.first < known.when.last - known.when.first
    news = {
        "when": when if (when.at or is_sharper) and not known.when.repeats else known.when,
        "is_reminder": is_reminder or known.is_reminder,
        "state": "planned",
    }
    if is_reminder or any(getattr(known, key) != value for key, value in news.items()):
        yield _changed(scene, known, **news)


def _is_only(named: Named, event: Event) -> bool:
    return set(words(named.what)[1:]) <= set(words(event.what)) and named.form == "thing"


def _is_yearly(what: str) -> bool:
    return "".join(words(what)[-1:]) in vocabulary("events")["yearly"]


def _new(scene: Scene, named: Named, when: When) -> Iterator[Event]:
    if len(named.what) <= _LONGEST_NAME and content_words(named.what):
        yield Event(
            what=named.what,
            form=named.form,
            when=when,
            message_id=scene.message.id,
            named_in=named.named_in or scene.message.id,
            told=scene.now,
        )


def _naming(event: Event) -> Named:
    return Named(event.what, event.form, named_in=event.named_in)


def _changed(scene: Scene, old: Event, **changes: Any) -> Event:
    raised = old.raised if changes.get("when", old.when) == old.when else None
    new = replace(old, first_id=old.key, message_id=scene.message.id, told=scene.now, raised=raised)
    return replace(new, **changes)


_ACTS: dict[str, Callable[[Scene], Iterator[Event]]] = {
    "plans": _plan,
    "happened": _happened,
    "moves": _move,
    "dates": _date,
    "cancels": _cancel,
    "completes": _complete,
    "reminds": _remind,
}
