"""What a message wrongly takes for granted about a starter."""

import pytest

pytestmark = pytest.mark.model

MISTAKES = {
    "hows your brother these days": "Lena",
    "How's your dog doing?": "Biscuit",
    "did your husband like the present": "don't have a husband",
    "is it snowing over there in chicago?": "Portland",
    "As a lawyer, what would you advise?": "librarian",
}


def _replies(chat, texts):
    for text in texts:
        chat.start_again()
        yield chat.say(text)


def test_most_mistakes_are_set_right_from_its_facts(scripted, chat):
    pairs = zip(MISTAKES.values(), _replies(chat, MISTAKES), strict=True)
    assert sum(truth in reply.text for truth, reply in pairs) >= 4


def test_what_is_true_or_of_the_user_is_not_corrected(scripted, chat):
    texts = (
        *("I bet your cat would hate this weather", "hows your kitten", "my brother is visiting"),
        *("are you a good cook", "moved to Chicago last week", "how is your sister's dog"),
    )
    assert not any(reply.text.startswith("Actually") for reply in _replies(chat, texts))


def test_a_place_that_the_user_brought_up_is_not_taken_for_its_home(scripted, chat):
    chat.start_again(["I'm off to Chicago tomorrow", "Have a good trip."])
    assert "Portland" not in chat.say("is it snowing over there in chicago?").text
