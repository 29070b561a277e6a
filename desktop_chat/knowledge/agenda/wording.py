"""Speaking of events and their times, from today."""

import re
from datetime import date, time, timedelta

from inflection import ordinalize

from desktop_chat.core.events import Event, When
from desktop_chat.knowledge.agenda.dates import PARTS_OF_DAY, occurrence
from desktop_chat.knowledge.agenda.vocabulary import MONTHS, WEEKDAYS
from desktop_chat.knowledge.english import (
    capitalised,
    first_word,
    is_plural,
    lexicon,
    listed,
    swap_persons,
)

_NEAR = {0: "today", 1: "tomorrow", -1: "yesterday"}
_WEEKS = {0: "this", 1: "next", -1: "last"}
_PART_AT = {at: name for name, at in PARTS_OF_DAY.items()}
_POSSESSIVE = r"\w+['’]s "
_SAID = {
    "thing": ("{what} {is_} {when}", "{what} {was} {when}"),
    "doing": ("you're {what} {when}", "you were {what} {when}"),
    "task": ("you're due to {what} {when}", "you were due to {what} {when}"),
    "clause": ("{what} {when}", "you told me {what}, and that was {when}"),
    "did": ("you {what} {when}", "you {what} {when}"),
}
"""By an event's form: before it, and after."""


def full_date(day: date, today: date, *, month: bool = True) -> str:
    said = f"{WEEKDAYS[day.weekday()]} the {ordinalize(day.day)}"
    return f"{said} of {_month(day, today)}" if month else said


def clock(at: time, *, half: bool = True) -> str:
    said = f"{at.hour % 12 or 12}:{at.minute:02}".removesuffix(":00")
    return f"{said} {'am' if at.hour < 12 else 'pm'}" if half else said


def spoken(when: When, today: date, *, in_full: bool = False) -> str:
    """The time as said today: "tomorrow at 3 pm". In full, it always has the date."""
    if when.first != when.last:
        return _stretch(when, today, in_full)
    away = (when.first - today).days
    part = _PART_AT.get(when.at, "") if when.at and when.precision == "part" else ""
    at = f" at {clock(when.at, half=when.precision == 'exact')}" if when.at and not part else ""
    if away not in _NEAR:
        day = full_date(when.first, today, month=in_full or abs(away) > 6)
        return (
            f"on {day} in the {part}".replace("in the night", "at night")
            if part
            else f"on {day}{at}"
        )
    near = f"{_NEAR[away]} {part}".strip()
    near = {"today night": "tonight", "yesterday night": "last night"}.get(near, near)
    dated = f", {full_date(when.first, today)}{',' if at else ''}" if in_full else ""
    return near.replace("today ", "this ") + dated + at


def distance(day: date, today: date) -> str:
    """How far off the day is: "in 10 days" or "21 days (3 weeks) ago"."""
    away = (day - today).days
    weeks, over = divmod(abs(away), 7)
    length = f"{abs(away)} days"
    if weeks > 1:
        length += f" (over {weeks} weeks)" if over else f" ({weeks} weeks)"
    return _NEAR.get(away) or (f"in {length}" if away > 0 else f"{length} ago")


def name(event: Event) -> str:
    """The event's name, as the persona would say it within a sentence."""
    what = re.sub(r"^(?i:an?) ", "the ", event.what)
    first = first_word(what)
    is_word = first in listed("function") or lexicon().is_ordinary(first)
    is_verb = event.form in ("doing", "task", "did")
    if what[1:2].islower() and (is_verb or (is_word and first not in lexicon().proper)):
        what = what[0].lower() + what[1:]
    if event.form == "thing" and what[0].islower() and first not in listed("function"):
        what = f"{'my' if re.match(_POSSESSIVE, what) else 'the'} {what}" if is_word else what
    return swap_persons(what)


def title(event: Event) -> str:
    return capitalised(re.sub(r"^(?i:an?|the) ", "", event.what))


def statement(
    event: Event,
    today: date,
    *,
    in_full: bool = False,
    since: date | None = None,
    is_over: bool = False,
) -> str:
    """How the event stands, with no full stop. What repeats is told of from `since`, or today."""
    when = occurrence(event.when, since or today)
    what, said = name(event), spoken(when, today, in_full=in_full)
    many = event.form == "thing" and is_plural(re.split(" (?:with|at|for|to|in) ", what)[0])
    if event.state == "cancelled":
        planned = f". It had been planned for {bare(said)}" if in_full else ""
        return f"{_as_subject(event)} {'were' if many else 'was'} cancelled{planned}"
    is_over = is_over or when.last < today or event.state == "done"
    if event.state == "done" and event.form == "task":
        return f"you were to {what}, and that was done {said}"
    if event.is_reminder and event.form == "thing" and not (is_over or event.first_id):
        return f"you have a reminder about {what} {said}"
    is_, was = ("are", "were") if many else ("is", "was")
    before, after = _SAID[event.form]
    return (after if is_over else before).format(what=what, when=said, is_=is_, was=was)


def reminder(event: Event, when: When, today: date) -> str:
    """What follows "remind you"."""
    joint = {"task": "to", "clause": "that", "doing": "that you're"}.get(event.form, "about")
    return f"{joint} {name(event)} {spoken(when, today)}"


def note(event: Event, today: date) -> str:
    """One line for under the message that made this version."""
    if event.state != "planned":
        lead = event.state.title()
    else:
        lead = "Reminder" if event.is_reminder else "Changed" if event.first_id else "Coming up"
    if event.state == "cancelled":
        return f"{lead}: {title(event)}"
    return f"{lead}: {title(event)}, {timing(event, today)}"


def timing(event: Event, today: date) -> str:
    said = bare(spoken(occurrence(event.when, today), today, in_full=True))
    return f"{said}, and it repeats" if event.when.repeats else said


def bare(said: str) -> str:
    return re.sub("^(on|in|from) ", "", said)


def _month(day: date, today: date) -> str:
    """The month's name, with the year if that is too far off to go without saying."""
    month = MONTHS[day.month - 1]
    return f"{month} {day.year}" if abs((day - today).days) > 300 else month


def _as_subject(event: Event) -> str:
    if event.form in ("thing", "doing"):
        return name(event)
    if event.form == "task":
        return f"the plan to {name(event)}"
    return f"you told me {name(event)}, but that"


def _stretch(when: When, today: date, in_full: bool) -> str:
    first, last, days = when.first, when.last, (when.last - when.first).days + 1
    dates = (
        f"{full_date(first, today, month=first.month != last.month)} to {full_date(last, today)}"
    )
    weeks = (last - today).days // 7
    if last.weekday() == 6 and days in (2, 7) and weeks in _WEEKS:
        said = f"{_WEEKS[weeks]} {'week' if days == 7 else 'weekend'}"
        return f"{said}, {dates}" if in_full else said
    is_whole_months = first.day == 1 == (last + timedelta(1)).day
    if is_whole_months and (days <= 31 or (first.month, last.month) == (1, 12)):
        return f"in {_month(first, today) if days <= 31 else first.year}"
    return f"from {dates}"
