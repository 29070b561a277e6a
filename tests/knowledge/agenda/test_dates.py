from datetime import date, datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_chat.core.events import When
from desktop_chat.knowledge.agenda.dates import occurrence, resolve, shifted, skipping
from desktop_chat.knowledge.agenda.wording import spoken

WEDNESDAY = datetime(2027, 3, 3, 10)


def march(day):
    return date(2027, 3, day)


@pytest.mark.parametrize(
    ("words", "day", "at"),
    [
        ("tmrw at 3pm", march(4), time(15)),
        ("on Friday", march(5), None),
        ("Wednesday", march(10), None),
        ("next Tuesday at half past two", march(9), time(14, 30)),
        ("the day after tomorrow", march(5), None),
        ("a week from Friday", march(12), None),
        ("in three days", march(6), None),
        ("in 20 minutes", march(3), time(10, 20)),
        ("on the 2nd", date(2027, 4, 2), None),
        ("the first Monday of the month", date(2027, 4, 5), None),
        ("the last Friday of every month", march(26), None),
        ("January 5", date(2028, 1, 5), None),
        ("Christmas Eve", date(2027, 12, 24), None),
    ],
)
def test_words_become_the_next_day_that_fits(words, day, at):
    when = resolve(words, WEDNESDAY)
    assert (when.first, when.last, when.at) == (day, day, at)


def test_what_has_happened_is_the_last_day_that_fits():
    assert resolve("on Monday", WEDNESDAY, past=True).first == march(1)
    assert resolve("the 20th", WEDNESDAY, past=True).first == date(2027, 2, 20)


def test_a_stretch_has_both_ends():
    assert resolve("next week", WEDNESDAY) == When(march(8), march(14))
    assert resolve("from the 10th to the 12th of March", WEDNESDAY) == When(march(10), march(12))
    assert resolve("Friday to Sunday next week", WEDNESDAY) == When(march(12), march(14))


def test_a_move_keeps_what_it_does_not_say():
    was = When(march(12), march(12), time(14))
    assert resolve("Thursday", WEDNESDAY, was=was) == When(march(11), march(11), time(14))
    assert resolve("5pm", WEDNESDAY, was=was) == When(march(12), march(12), time(17))
    assert shifted(was, "back a week").first == march(19)
    assert shifted(was, "forward an hour").at == time(13)


def test_what_repeats_can_skip_one_time():
    weekly = resolve("every Tuesday", WEDNESDAY)
    assert occurrence(weekly, march(10)).first == march(16)
    assert occurrence(skipping(weekly, march(16)), march(10)).first == march(23)


@pytest.mark.parametrize("words", ["", "soon", "31 February", "at 25:00", "in 999 years 9999"])
def test_words_that_name_no_day_give_none(words):
    assert resolve(words, WEDNESDAY) is None


_WORDS = "on the in at every next last to - 0 1 29 31st 99 2027 feb friday week years ago pm half"


@given(st.lists(st.sampled_from(_WORDS.split()), max_size=6), st.booleans())
def test_whatever_is_resolved_can_be_spoken(words, past):
    when = resolve(" ".join(words), WEDNESDAY, past=past)
    assert when is None or (when.first <= when.last and spoken(when, march(3)))


def test_a_day_is_spoken_of_from_today():
    friday = When(march(5), march(5))
    assert [spoken(friday, march(day)) for day in (1, 4, 5, 6, 20)] == [
        "on Friday the 5th",
        "tomorrow",
        "today",
        "yesterday",
        "on Friday the 5th of March",
    ]


@pytest.mark.parametrize("words", ["in 2019", "in May 2019", "in May"])
def test_a_year_or_a_month_is_said_no_more_exactly_than_it_was_told(words):
    assert spoken(resolve(words, WEDNESDAY), WEDNESDAY.date()) == words


@pytest.mark.parametrize(
    ("words", "day", "at"),
    [
        ("between 8 and 12 tomorrow", 4, time(8)),
        ("on sat 2-4pm", 6, time(14)),
        ("9-5 on saturday", 6, time(9)),
        ("Friday from 11 til 1pm", 5, time(11)),
        ("10.30-12 on the 9th", 9, time(10, 30)),
    ],
)
def test_a_stretch_of_hours_begins_at_its_first(words, day, at):
    when = resolve(words, WEDNESDAY)
    assert (when.first, when.last, when.at) == (march(day), march(day), at)


@pytest.mark.parametrize(
    "words",
    ["on the 12th the 16th", "12th-16th", "the 12th til the 16th", "12-16 March", "March 12-16"],
)
def test_two_days_are_a_stretch(words):
    assert resolve(words, WEDNESDAY) == When(march(12), march(16))


def test_bare_numbers_are_no_date():
    assert resolve("1 5 on thursday", WEDNESDAY).first == march(4)


def test_an_hour_alone_is_on_the_usual_day():
    assert resolve("at 8pm", WEDNESDAY, usual_day=march(5)).start == datetime(2027, 3, 5, 20)
    assert resolve("Monday", WEDNESDAY, usual_day=march(12)).first == march(8)
