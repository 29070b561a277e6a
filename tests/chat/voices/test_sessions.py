from datetime import datetime, timedelta
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from desktop_chat.core.records import SavedMessage
from desktop_chat.learning.sessions import hold_out, learned_texts, make_sessions, shorten


def saved(rows):
    time = datetime(2022, 1, 1)
    for minutes, role, text in rows:
        time += timedelta(minutes=minutes)
        yield SavedMessage(0, 1, role, role, text, time)


def test_runs_join_groups_take_one_side_and_silences_split():
    rows = [(0, "user", "a"), (1, "other", "b"), (1, "persona", "c"), (1, "persona", "d")]
    sessions = make_sessions(saved([*rows, (600, "persona", "e"), (600, "user", "f")]))
    assert [[turn.text for turn in each] for each in sessions] == [["a\nb", "c\nd"], ["e"]]


def test_private_details_are_never_learned():
    rows = [(0, "user", "mine is kit@example.org"), (1, "persona", "oda@example.org")]
    (session,) = make_sessions(saved([*rows, (1, "user", "ta"), (1, "persona", "np")]))
    assert learned_texts([session]) == ["np"]
    assert not any("example" in turn.text for turn in session)


def test_a_long_message_is_cut_after_a_sentence():
    assert shorten("This is the first sentence. " + "on and " * 40) == "This is the first sentence."


@given(st.lists(st.tuples(st.sampled_from([1, 900]), st.sampled_from(["user", "persona"]))))
def test_each_own_message_is_learned_or_held_out_and_the_held_out_come_last(rows):
    rows = [(gap, role, str(number)) for number, (gap, role) in enumerate(rows)]
    earlier, latest = hold_out(make_sessions(saved(rows)))
    lines = "\n".join(learned_texts(earlier + latest)).split()
    assert lines == [text for _, role, text in rows if role == "persona"]
    assert all(a.own != b.own for session in earlier + latest for a, b in pairwise(session))
