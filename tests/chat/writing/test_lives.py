"""A starter's life, and what a message asks or wrongly takes for granted about it."""

import pytest

from desktop_chat.chat.built_in.starters import shipped_starters
from desktop_chat.chat.writing.lives import Life
from training.trial import trial

pytestmark = pytest.mark.model

FACTS = shipped_starters()["mira"].facts
MISTAKES = {
    "is your big brother still in the navy": "sister",
    "Has your poodle been to the groomer lately?": "Biscuit",
    "did your husband like the present": "single",
    "must be freezing over there in Winnipeg": "Portland",
    "Had any tricky patients on your ward this week?": "librar",
    "was it nice growing up in Naples?": "Vermont",
}


def test_half_of_the_mistakes_get_the_truth_on_that_subject():
    life = Life("mira", FACTS)
    assert sum(truth in (life.asked_about([text]) or "") for text, truth in MISTAKES.items()) >= 3


@pytest.mark.parametrize(
    "text",
    [
        "my brother is visiting",
        "moved to Chicago last week",
        "what would you say to my landlord?",
        "I had tricky patients on my ward this week",
    ],
)
def test_the_users_own_life_is_not_taken_for_its_own(text):
    assert Life("mira", FACTS).asked_about([text]) is None


def test_an_edited_fact_is_the_truth_from_then_on():
    edited = Life("mira", [fact.replace("Portland", "Lisbon") for fact in FACTS])
    assert edited.asked_about(["How do you like living in Winnipeg?"]) == "I live in Lisbon."


def test_a_starter_sets_a_mistake_right_once():
    with trial() as chat:
        first, second = (chat.say("How do you like living in Winnipeg?").text for _ in range(2))
    assert "Portland" in first
    assert first != second
