import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_chat.knowledge.answers.quoting import MOST_WORDS, excerpt

RAMBLE = "so we drove for hours and hours, " * 5


def around(text, answer):
    return excerpt(text, text.index(answer), text.index(answer) + len(answer))


@pytest.mark.parametrize(
    ("text", "answer", "shown"),
    [
        (
            f"{RAMBLE}phew! We painted the shed green over the weekend. {RAMBLE}",
            "green",
            "We painted the shed green over the weekend.",
        ),
        ("I saw the new film. It was dull.", "dull", "I saw the new film. It was dull."),
        ("Ghent", "Ghent", "Ghent"),
    ],
)
def test_the_answers_sentence_is_quoted_with_the_neighbours_that_fit(text, answer, shown):
    assert around(text, answer) == shown


def test_a_long_sentence_is_cut_between_clauses():
    shown = around(f"{RAMBLE}then the exhaust fell off, {RAMBLE}the end", "exhaust")
    assert shown.startswith("…") and shown.endswith("…") and "then the exhaust fell off" in shown


@given(
    st.lists(st.sampled_from(["and", "word", "so,", "end.", "-", '"no!"']), max_size=90), st.data()
)
def test_an_excerpt_is_brief_and_holds_the_answer(filler, data):
    at = data.draw(st.integers(0, len(filler)))
    shown = around(" ".join([*filler[:at], "ANSWER", *filler[at:]]), "ANSWER")
    assert "ANSWER" in shown and len(shown.split()) <= MOST_WORDS
