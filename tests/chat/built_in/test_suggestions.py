import pytest
from safetensors.numpy import load_file

from desktop_chat.chat.built_in import suggestions
from desktop_chat.chat.built_in.suggestions import suggest
from desktop_chat.core.records import SavedMessage
from training.taught.suggestions import spread_intents


def told(text):
    return [SavedMessage(0, 1, "user", "Me", text, None)]


def test_advice_with_no_known_act_can_be_taken_up():
    advice, asked = "Book a meeting, and name a figure.", told("how do I ask for a raise?")
    assert suggest(advice, asked, "written", {"talk": 0.8})[0] == "Good idea, I'll try that."
    assert "Good idea, I'll try that." not in suggest(advice, asked, "written", {"talk": 0.05})


@pytest.mark.parametrize(
    ("reply", "source", "expected"),
    [
        ("Oh no, did you call the plumber?", "model", "Yes, I did."),
        ("Lovely. How long have you had the boat?", "model", "Not very long."),
        ("Congratulations on the new job!", "model", "Thank you so much!"),
        ("Do you like cats or dogs?", "model", "The first one."),
        ("Nice! What kinds of music do you like?", "model", "Mostly rock and pop."),
        ("Well done! How do you feel?", "model", "Really happy!"),
        ("What a shame. How do you feel?", "model", "Pretty low, to be honest."),
        ("I'm sorry you hate mushrooms.", "model", "It's no big deal."),
        ("Take good care of yourself.", "model", "Bye for now!"),
        ("Night. Sleep tight.", None, "Good night!"),
        ("lol did you get there", "history", "Yes, I did."),
        ("Hi there! What has today been like for you?", "taught", "Pretty good, thanks."),
        ("Why was the broom late? It overswept.", "taught", "Haha, good one!"),
        ("Your dog is called Pixel.", "memory", "Yes, that's right!"),
        ("Your wife is a teacher.", "memory", "No, that has changed."),
        ("Me? I work as a teacher.", "memory", "Do you enjoy it?"),
        ("I found it. In May you said: “are you coming?”", "memory", "Yes, I remember that!"),
        ("You haven't told me that, so I don't know.", "memory", "Let me tell you, then."),
        ("Got it. What happens next?", "story", "Let's start a new story."),
    ],
)
def test_suggestions_answer_what_the_reply_does(reply, source, expected):
    assert expected in suggest(reply, [], source)


def test_only_a_fact_from_memory_is_offered_for_correction():
    assert "No, that has changed." not in suggest("Your son found it.", [], "model")


@pytest.mark.parametrize(
    ("message", "mourns"),
    [("my dog died", True), ("my dog has fleas", False), ("my phone died", False)],
)
def test_sympathy_leads_to_mourning_only_after_a_death(message, mourns):
    offered = suggest("I'm so sorry about that.", told(message), "model")
    assert ("It still doesn't feel real." in offered) == mourns


def test_no_suggestion_agrees_to_an_erasure():
    offered = suggest("Which of those should I forget?", [], "memory")
    assert offered[0] == "None."
    assert not any(reply.startswith(("Yes", "All")) for reply in offered)


def test_there_are_always_three_different_suggestions():
    for reply in (
        "",
        "?",
        "🎉",
        "Привет!",
        "Why?",
        "a " * 9999,
    ):
        assert len(set(suggest(reply, []))) == 3


def test_bland_replies_are_found_though_they_are_not_seeds():
    bland = ["Oh, okay.", "Ah, I see.", "That's interesting.", "Hmm, right.", "Take a guess."]
    intents = spread_intents(bland + suggestions.pool())
    assert list(intents[: len(bland)]) == [suggestions.BLAND] * len(bland)


def test_the_index_is_up_to_date_and_every_group_has_three_intents():
    index = load_file(suggestions.INDEX_FILE)
    assert len(index["cues"]) == len(suggestions.cues())
    intents = dict(zip(suggestions.pool(), index["intents"], strict=True))
    for group in suggestions.reply_groups():
        assert len({intents[reply] for reply in group} - {suggestions.BLAND}) >= 3, group
