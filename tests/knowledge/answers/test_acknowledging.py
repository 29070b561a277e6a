import random

import pytest

from desktop_chat.store.messages import conversations


def acknowledged(talk, text):
    talk.say(text)
    history = conversations.latest_messages(talk.db, talk.conversation, 50)
    reply = talk.knowledge.acknowledge(talk.persona, talk.changes, history, random.Random(0))
    return reply and reply.text


@pytest.mark.parametrize(
    ("before", "told", "expected"),
    [
        ("hello", "hi im tomas, 41", "Tomas"),
        ("My aunt Bea lives in Leeds.", "Bea moved to York", "Bea lives in York"),
        ("I'm 29", "oops I meant 30", "you're 30"),
        ("my boyfriend is Max", "we broke up", "sorry"),
    ],
)
def test_an_introduction_a_correction_or_a_loss_is_acknowledged(talk, before, told, expected):
    talk.say(before)
    assert expected in acknowledged(talk, told)


@pytest.mark.parametrize("text", ["I'm a paralegal", "my dog Biscuit is 9", "my mum rang today"])
def test_a_new_fact_gets_no_receipt(talk, text):
    assert acknowledged(talk, text) is None
    assert talk.changes


def test_an_erase_reaches_the_acknowledgement(talk):
    talk.say("I live in Porto")
    assert "Graz" in acknowledged(talk, "we've moved to Graz")
    talk.knowledge.forget_fact(talk.facts("Graz")[0].id)
    assert "Graz" not in str(conversations.latest_messages(talk.db, talk.conversation, 50))
