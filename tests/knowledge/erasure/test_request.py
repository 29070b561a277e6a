"""Forgetting in chat: what is asked, and what each answer does."""

import pytest

from desktop_chat.knowledge.erasure.answers import chosen, disputes

CARD = "is my card number 4111 1111 1111 1111 safe here?"


@pytest.fixture
def marks(talk):
    for text in ("my friend is called Mark", "the teacher marked my essay", "is Mark a nice name?"):
        talk.say(text)
    return talk.say("forget Mark")


def test_only_the_friend_goes_and_other_mentions_are_listed(talk, marks, texts):
    assert "(1)" in marks and "is Mark a nice name?" in marks and "essay" not in marks
    assert not talk.facts("friend")
    talk.say("no thanks")
    assert {"the teacher marked my essay", "is Mark a nice name?"} <= set(texts())


def test_a_yes_erases_what_was_listed(talk, marks, texts):
    assert "1 message" in talk.say("yes please")
    assert {"the teacher marked my essay", "is [erased] a nice name?"} <= set(texts())


def test_a_yes_does_not_agree_to_a_later_list_from_elsewhere(talk, marks, texts):
    talk.knowledge.forget_fact(talk.add("I like essays.", about="user")[0].fact.id)
    assert talk.knowledge.forgetting.listed()
    talk.say("yes")
    assert "the teacher marked my essay" in texts()


def test_another_form_of_the_word_is_not_erased_unasked(talk):
    talk.add("The teacher marked my essay.", about="user")
    talk.say("forget Mark")
    assert talk.facts("essay")


def test_words_in_no_fact_are_offered_and_then_gone(talk, on_disk):
    talk.say(CARD)
    talk.hear("4111, you say?")
    assert "4111 1111" in talk.say("forget my card number")
    assert on_disk("4111")
    talk.say("yes")
    assert on_disk("4111") == on_disk("1111 1111") == []


def test_the_answer_to_a_question_with_the_words_is_offered_too(talk, import_chat, on_disk):
    import_chat("Oda: what's the gate word?", "Kit: quillon", mask_private_details=False)
    assert "quillon" in talk.say("forget the gate word")
    talk.say("2")
    assert on_disk("quillon") == [] and on_disk("what's the gate word")


@pytest.mark.parametrize(("answer", "is_kept"), [("yes", False), ("just the facts", True)])
def test_forgetting_everything_offers_the_messages_too(talk, on_disk, answer, is_kept):
    talk.say(CARD)
    talk.say("I like coffee")
    assert "4 messages" in talk.say("forget everything")
    talk.say(answer)
    assert not talk.facts() and bool(on_disk("4111")) == is_kept


@pytest.mark.parametrize(
    ("answer", "picked"),
    [
        ("yes", [0, 1, 2]),
        ("all of them", [0, 1, 2]),
        ("go on, erase them", [0, 1, 2]),
        ("1 and 3", [0, 2]),
        ("yes, the second one", [1]),
        ("no, leave them", []),
        ("keep them", []),
        ("all but the second", None),
        ("not the first", None),
        ("I'm not feeling well", None),
        ("I have 2 cats", None),
        ("ok I paid the gas", None),
        ("my first day was fine", None),
        ("which ones?", None),
    ],
)
def test_an_answer_picks_only_what_it_names(answer, picked):
    assert chosen(["gas bill", "Bill rang", "pay the bill"], answer, yes_is_all=True) == picked


@pytest.mark.model
def test_disputes_are_told_from_other_short_answers():
    wrong = [
        "thats wrong",
        "No, that's incorrect.",
        "nope, not true",
        "you misunderstood",
        "wrong!",
    ]
    other = ["that's true", "yes, right", "no", "wrong, I live in Graz", "my order was wrong"]
    assert sum(map(disputes, wrong)) >= 4 and not any(map(disputes, other))
