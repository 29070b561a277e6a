import random

import pytest

from desktop_chat.core.records import Why
from desktop_chat.store import conversations


def acknowledged(talk, text, seed=0):
    talk.say(text)
    history = conversations.latest_messages(talk.db, talk.conversation, 50)
    reply = talk.knowledge.acknowledge(talk.persona, talk.changes, history, random.Random(seed))
    if reply:
        talk.hear(reply.text, reply.why)
    return reply and reply.text


@pytest.mark.parametrize(
    ("before", "told", "expected"),
    [
        ("hello", "hi im tomas, 41", "Tomas"),
        ("My aunt Bea lives in Leeds.", "Bea moved to York", "Bea lives in York now"),
        ("hello", "the spare key is under the blue pot", "the spare key is under the blue pot"),
        ("hello", "I'm a paralegal", "you're a paralegal"),
        ("I have a dog", "I don't have a dog anymore", "you don't have a dog"),
    ],
)
def test_says_back_what_it_learned(talk, before, told, expected):
    talk.say(before)
    assert expected in acknowledged(talk, told)


def test_says_nothing_when_nothing_was_learned(talk):
    talk.say("I live in Porto")
    assert acknowledged(talk, "I live in Porto") is None
    assert acknowledged(talk, "I wish I lived in Rome") is None


def test_varies_its_opening(talk):
    replies = [acknowledged(talk, f"I like {food}") for food in ("figs", "plums", "pears")]
    assert len({tuple(reply.split()[:2]) for reply in replies}) == 3


def test_an_erase_reaches_the_acknowledgement(talk):
    acknowledged(talk, "I like tea")
    talk.knowledge.forget_fact(talk.facts("tea")[0].id)
    assert "tea" not in str(conversations.latest_messages(talk.db, talk.conversation, 50))


def test_a_pronoun_reaches_past_the_acknowledgement(talk):
    talk.say("the key is under the mat")
    talk.hear("Good to know: the key is under the mat.", Why("memory", (talk.facts()[0].text,)))
    talk.say("its in the shed now")
    assert "shed" in talk.say("where's the key?")


def test_sad_news_is_not_said_back(talk):
    talk.say("my boyfriend is Max")
    assert "sorry" in acknowledged(talk, "we broke up")


def test_a_relative_in_passing_is_not_said_back(talk):
    assert acknowledged(talk, "my mum rang today") is None
