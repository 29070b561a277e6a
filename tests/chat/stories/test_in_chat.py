import random

import pytest

from desktop_chat.chat.stories.follow import Stories
from desktop_chat.core.records import SavedMessage, Why

SHOPPING = "Jane went to the store, Mike ran to the bedroom."
FOOTBALL = "John left the kitchen. Sandra dropped the football in the garden."


def talk(*messages):
    """Whether the last message was narration, and the reply to it."""
    stories, history = Stories(), []
    for text in messages:
        narration = stories.is_story(text, history)
        reply = stories.reply(text, history, random.Random(0))
        why = reply.why if reply else Why("model")
        history.append(SavedMessage(len(history), 1, "user", "You", text, None))
        history.append(SavedMessage(len(history), 1, "persona", "Mira", "", None, why))
    return narration, reply


@pytest.mark.parametrize(
    ("story", "question", "start"),
    [
        (SHOPPING, "Is Mike in the store?", "No, Mike is not in the store."),
        (SHOPPING, "can you tell me where jane is", "Jane is in the store."),
        (FOOTBALL, "Is the football in the garden?", "Yes, the football is in the garden."),
        (FOOTBALL, "Where is John?", "The story doesn't tell."),
    ],
)
def test_the_question_may_come_at_once_or_later(story, question, start):
    assert talk(story)[0]
    assert talk(f"{story} {question}")[0]
    for messages in ([f"{story} {question}"], [story, question], [story, "brb", question]):
        assert talk(*messages)[1].text.startswith(start)


def test_an_answer_says_how_sure_it_is_and_what_it_used():
    _, reply = talk(FOOTBALL, "Where is the football?")
    assert "% sure, going by “Sandra dropped the football in the garden”" in reply.text
    assert reply.why.evidence == reply.why.story[1:]
    assert reply.why.confidence > 0.9
    assert [len(hop) for hop in reply.why.attention] == [2] * 4


def test_a_story_told_a_line_at_a_time():
    lines = ["Mary went to the kitchen.", "She picked up the milk.", "Mary hurried to the pier."]
    assert all(talk(*lines[:count])[0] for count in (1, 2, 3))
    assert talk(*lines, "where is the milk")[1].text.startswith("The milk is at the pier.")


def test_a_doubtful_first_line_counts_once_it_is_asked_about():
    assert talk("Tom went to the bank") == (False, None)
    assert talk("Tom went to the bank", "Where is Tom?")[1].text.startswith("Tom is at the bank.")


@pytest.mark.parametrize("between", [["Where is Jane?", FOOTBALL], ["New story!"]])
def test_a_new_story_starts_clean(between):
    assert talk(SHOPPING, *between, "Where is Mike?")[1].text == "The story doesn't tell."


def test_a_story_that_has_ended_is_not_asked():
    assert talk(SHOPPING, "The end.", "Where is Mike?") == (False, None)


def test_a_question_that_cannot_be_read_is_not_left_to_be_made_up():
    assert "can't work that one out" in talk(SHOPPING, "What does Mike want?")[1].text


@pytest.mark.parametrize("before", [[], [SHOPPING, "Where is Mike?"]])
@pytest.mark.parametrize(
    "messages",
    [
        ["My aunt Bea is a vet. She lives in Leeds."],
        ["Bea is a vet. She lives in Leeds."],
        ["A wug is a bird. Zed is a wug."],
        ["where does my aunt live?"],
        ["Bea moved to York"],
        ["the key is in the drawer"],
        ["I went to the store and picked up the milk."],
        ["Dad went to the store"],
        ["My friend Bea is lovely", "Bea went to the garden"],
        ["Tell me a story"],
        ["Where are you?"],
    ],
)
def test_real_life_is_left_alone(before, messages):
    assert talk(*before, *messages) == (False, None)
