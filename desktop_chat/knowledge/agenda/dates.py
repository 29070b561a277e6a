"""From the words of a date to days on the calendar, counted from when they were said.

dateutil reads the dates and does the arithmetic. This says which Friday or which 17th is meant.
"""

import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any

from dateutil import parser
from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

from desktop_chat.core.events import Precision, When
from desktop_chat.knowledge.agenda.vocabulary import MONTHS, WEEKDAYS, plain_date

PARTS_OF_DAY = {"morning": time(9), "afternoon": time(15), "evening": time(19), "night": time(20)}
_NEAR = {"today": 0, "tomorrow": 1, "yesterday": -1}
_STEPS = {"this": 0, "next": 1, "last": -1}
_WEEKDAY = re.compile("|".join(WEEKDAYS).lower())
_NTH_WEEKDAY = re.compile(
    rf"\b(?:([1-4])th|last) ({_WEEKDAY.pattern}) (?:of the|(?:of |in )?(?:each|every)) month"
)
_AMOUNT = re.compile(r"(\d{1,3}) (?:more )?(minute|hour|day|week|month|year)s?\b")
_PERIOD = re.compile(r"(?:(this|next|last) (?:coming )?)?\b(weekend|week|month|year)\b")
_RANGE = re.compile(
    r" (?:to|until|-) |(?<![\d-]{3})(?<=\d)[-–](?=\d\d?\b(?!-))"
    r"|(?<=\d(?:st|nd|rd|th))[-– ](?=(?:the )?\d\d?(?:st|nd|rd|th))"
)
_HOURS = re.compile(
    r"(?:between |from )?\b(?P<start>(?P<hour>\d\d?)(?:[:.]\d\d)?) ?(?P<half>[ap]m)?"
    r"(?: ?[-–] ?| (?:to|until|and) )(?P<end>\d\d?)(?:[:.]\d\d)? ?(?P<end_half>[ap]m)?\b"
)
_CALENDAR_DATE = re.compile(
    rf"\d(st|nd|rd|th)|the \d|\d[-/.]\d+[-/.]\d|\d/\d|\d{{4}}"
    rf"|\b({'|'.join(month[:3] for month in MONTHS).lower()})"
)
_CLOCKS = (
    r"(?P<off>half|quarter)(?: past| (?P<to>to))? (?P<hour>\d\d?)\b ?(?P<half>[ap]m)?",
    r"\b(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap]m)\b",
    r"\b(?P<hour>\d\d?)[:.](?P<minute>\d\d)\b(?!\.\d)",
    r"(?:\bat |@ ?|around |^(?:to )?|(?<=day )|(?<=tomorrow ))"
    r"(?P<hour>\d\d?)(?: (?P<minute>[0-5]\d))?"
    r"(?:ish| oclock)?(?= (?:on|in|this|next|today|tomorrow|\w+day)\b| *$)",
)
_EARLIEST_MORNING_HOUR = 7
"""With no am or pm, an earlier hour is taken for the afternoon."""


def resolve(
    words: str,
    now: datetime,
    *,
    past: bool = False,
    was: When | None = None,
    usual_day: date | None = None,
) -> When | None:
    """The time that the words name, if any.

    `was` is the time being changed, which fills in the rest. An hour alone is on `usual_day`.
    """
    try:
        return _resolve(plain_date(words), now, past, was, usual_day)
    except (ValueError, OverflowError):  # Such as the 31st of February, or 25 o'clock.
        return None


def shifted(when: When, words: str, *, earlier: bool = False) -> When | None:
    """The time moved by an amount: "back a week" is later, and "forward an hour" is earlier."""
    text = plain_date(words)
    amount = _AMOUNT.search(text)
    if not amount:
        return None
    earlier = earlier or bool(re.search(r"forward|\bup\b|earl|sooner|before", text))
    start = when.start + _length(amount) * (-1 if earlier else 1)
    last = start.date() + (when.last - when.first)
    return replace(when, first=start.date(), last=last, at=when.at and start.time())


def occurrence(when: When, day: date) -> When:
    """For what repeats, its first time on or after the day."""
    if not when.repeats:
        return when
    rule = rrulestr(when.repeats, dtstart=datetime.combine(when.first, time.min))
    found = (rule.after(datetime.combine(day, time.min), inc=True) or when.start).date()
    return replace(when, first=found, last=found)


def skipping(when: When, day: date) -> When:
    return replace(when, repeats=f"{when.repeats}\nEXDATE:{day:%Y%m%d}T000000")


def on_day(day: date) -> When:
    return When(day, day)


def _resolve(
    text: str, now: datetime, past: bool, was: When | None, usual_day: date | None
) -> When | None:
    today = now.date()
    if (amount := _AMOUNT.search(text)) and amount[2] in ("minute", "hour"):
        then = now + _length(amount) * (-1 if "ago" in text else 1)
        return When(then.date(), then.date(), then.time().replace(second=0, microsecond=0))
    text, at, precision = _clock(_HOURS.sub(_first_hour, text), was)
    if repeats := _repeats(text, today):
        return occurrence(When(today, today, at, precision, repeats), today)
    days = _range(text, today, past) or _days(text, today, past, was)
    if days is None and at:
        is_over = not past and precision == "exact" and at < now.time()
        days = was or on_day(usual_day or (today + timedelta(1) if is_over else today))
    if days and was and not at:
        at, precision = was.at, was.precision
    return days and replace(days, at=at, precision=precision)


def _first_hour(hours: re.Match[str]) -> str:
    """A stretch of hours as its start: "2-4pm" is "at 2pm". One of days is left as it is."""
    has_clock = re.search("[:.]|[ap]m", hours[0])
    if not has_clock and re.search(f"{_CALENDAR_DATE.pattern}|days|week", hours.string):
        return hours[0]
    is_same_half = int(hours["hour"]) % 12 <= int(hours["end"]) % 12
    half = hours["half"] or (hours["end_half"] if is_same_half else None)
    return f"at {hours['start']}{half or ''} "


def _clock(text: str, was: When | None) -> tuple[str, time | None, Precision]:
    """The text without its time of day, and that time."""
    part = next((at for name, at in PARTS_OF_DAY.items() if name in text), None)
    found = next(filter(None, (re.search(clock, text) for clock in _CLOCKS)), None)
    if not found:
        return text, part, "part" if part else "exact"
    given = found.groupdict()
    hour, minute, half = int(given["hour"]), int(given.get("minute") or 0), given.get("half")
    if off := given.get("off"):
        hour, minute = (hour - 1, 45) if given["to"] else (hour, 30 if off == "half" else 15)
    is_sure = bool(half or part or hour > 12 or given["hour"].startswith("0"))
    if half or part:
        is_late = half == "pm" if half else part != PARTS_OF_DAY["morning"]
    elif was and was.at:
        is_late = abs(hour % 12 + 12 - was.at.hour) <= abs(hour % 12 - was.at.hour)
    else:
        is_late = not is_sure and hour % 12 < _EARLIEST_MORNING_HOUR
    at = time(hour if hour > 12 else hour % 12 + (12 if is_late else 0), minute)
    return text.replace(found[0], " ", 1), at, "exact" if is_sure else "dial"


def _repeats(text: str, today: date) -> str:
    if nth := _NTH_WEEKDAY.search(text):
        return f"RRULE:FREQ=MONTHLY;BYDAY={nth[1] or -1}{nth[2][:2].upper()}"
    if not re.search(
        rf"\b(every|each|daily|weekly)|({_WEEKDAY.pattern})( \w+(ing|ight))?s\b", text
    ):
        return ""
    if days := _WEEKDAY.findall(text):
        names = ",".join(day[:2].upper() for day in days)
        return f"RRULE:FREQ=WEEKLY;INTERVAL={2 if 'other' in text else 1};BYDAY={names}"
    if "month" in text:
        return f"RRULE:FREQ=MONTHLY;BYMONTHDAY={_fields(text).get('day', today.day)}"
    return "RRULE:FREQ=WEEKLY" if "week" in text else "RRULE:FREQ=DAILY"


def _range(text: str, today: date, past: bool) -> When | None:
    start, *ends = _RANGE.split(text, 1)
    if not ends:
        return None
    opening, closing = _fields(start), _fields(ends[0])
    first: date | None
    if "day" in opening and "month" in closing:
        first = _nearest({**closing, **opening}, today, past)
    else:  # In "Friday to Sunday next week", the week is that of both.
        week = _PERIOD.search(ends[0]) if _WEEKDAY.search(ends[0]) else None
        if week:
            start, ends[0] = f"{start} {week[0]}", ends[0].replace(week[0], "")
        first = days.first if (days := _days(start, today, past, None)) else None
    last = first and _days(ends[0], first, False, None)
    return When(first, max(first, last.last)) if first and last else None


def _days(text: str, today: date, past: bool, was: When | None) -> When | None:
    text = re.sub(rf"({_WEEKDAY.pattern}|tomorrow|today) week\b(?! from)", r"1 week from \1", text)
    amount = _AMOUNT.search(text)
    if not amount:
        return _named_days(text, today, past, was)
    rest, length = text.replace(amount[0], " "), _length(amount)
    if base := _named_days(rest, today, past, None):
        length *= -1 if re.search("ago|before", rest) else 1
        return When(base.first + length, base.last + length)
    if re.search("next|coming|within", rest):
        return When(today, today + length)
    if re.search("last|past", rest):
        return When(today - length, today)
    return on_day(today - length if "ago" in rest else today + length)


def _named_days(text: str, today: date, past: bool, was: When | None) -> When | None:
    fields, period, weekday = _fields(text), _PERIOD.search(text), _WEEKDAY.search(text)
    step = next((step for word, step in _STEPS.items() if word in text.split()), None)
    if period and "day" in fields and period[2] == "month":
        return on_day(today + relativedelta(months=step or 0, day=fields["day"]))
    if fields:
        first = _nearest(fields, today, past or step == -1, was)
        end = relativedelta(month=fields.get("month", 12), day=31)
        return When(first, first if "day" in fields else first + end)
    if near := next((word for word in _NEAR if word in text), None):
        return on_day(today + timedelta(_NEAR[near]))
    if weekday:
        number = WEEKDAYS.index(weekday[0].title())
        if period or step == 1:
            return on_day(today + timedelta(7 * (step or 0) + number - today.weekday()))
        return on_day(_weekday(number, step, today, past, was))
    if not period:
        return on_day(today) if "later" in text else None
    whole = _period(period[2], step or (-1 if past and period[2] == "weekend" else 0), today)
    return on_day(whole.last) if "end of" in text else whole


def _weekday(number: int, step: int | None, today: date, past: bool, was: When | None) -> date:
    if_today = 0 if step == 0 else 7
    if past or step == -1:
        return today - timedelta((today.weekday() - number) % 7 or if_today)
    if was and step is None:
        same_week = was.first + timedelta(number - was.first.weekday())
        if same_week > today:
            return same_week
    return today + timedelta((number - today.weekday()) % 7 or if_today)


def _period(name: str, step: int, today: date) -> When:
    if name == "month":
        first = today + relativedelta(months=step, day=1)
        return When(first, first + relativedelta(day=31))
    if name == "year":
        return When(date(today.year + step, 1, 1), date(today.year + step, 12, 31))
    sunday = today + timedelta(7 * step + 6 - today.weekday())
    if name == "week" and step == 0 and sunday == today:
        return When(today - timedelta(6), today + timedelta(7))  # On a Sunday it may mean either.
    return When(sunday - timedelta(6 if name == "week" else 1), sunday)


def _fields(text: str) -> dict[str, int]:
    """Which of the year, month and day the words give: those that no default can change."""
    if re.search(r"\d\D+\d", text) and not _CALENDAR_DATE.search(text):
        return {}  # dateutil would make a date of any two numbers.
    text = _WEEKDAY.sub(" ", text)
    try:
        one, other = (
            parser.parse(text, default=default, fuzzy=True, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
    except parser.ParserError:
        return {}
    names = ("year", "month", "day")
    return {
        name: getattr(one, name) for name in names if getattr(one, name) == getattr(other, name)
    }


def _nearest(fields: dict[str, int], today: date, past: bool, was: When | None = None) -> date:
    """The first day to come that fits the fields or, in the past, the last that did."""
    if "year" in fields:
        return date(**{"month": 1, "day": 1, **fields})
    if "day" not in fields:
        return _nearest({**fields, "day": 1}, today.replace(day=1), past)
    # "The 20th", for something being moved, is the one in the month that it was to be in.
    start = max(today, was.first - timedelta(14)) if was and "month" not in fields else today
    days = (start + timedelta(-count if past else count) for count in range(8 * 366 + 1))
    return next(day for day in days if all(getattr(day, key) == fields[key] for key in fields))


def _length(amount: re.Match[str]) -> relativedelta:
    units: dict[str, Any] = {f"{amount[2]}s": int(amount[1])}
    return relativedelta(**units)
