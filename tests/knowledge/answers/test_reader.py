"""The shipped reader, on sentences that it was not trained on."""

from datetime import datetime

import pytest

from desktop_chat.core.records import Message
from desktop_chat.knowledge.answers.reader import whom_it_asks
from desktop_chat.store.messages.imports import add_history, read_history

pytestmark = pytest.mark.model

TOLD = (
    "my manager Paula rewrote my report behind my back",
    "Finally got round to the loft. Found a box of my gran's wartime letters, which made me cry.",
    "we had to turn back at the ridge because the fog came down",
    "The choir is doing Fauré's Requiem this spring, and I've been given a short solo.",
)
ASKED = {
    "what did Paula do?": "rewrote",
    "what did I come across in the loft?": "letters",
    "why didn't we finish the hike along the ridge": "fog",
    "which piece is the choir singing?": "Requiem",
    "what's my landlord called?": "can't find",
    "where did I buy my trombone?": "can't find",
}
HISTORY = (
    ("Kit", "morning! any plans"),
    ("Nan", "still laughing about the goose that chased you round the car park"),
    ("Kit", "it bit me!!"),
    ("Nan", "booked us a cottage in Tenby for Easter"),
    ("Nan", "gave up the evening class, the tutor was hopeless"),
)
OUR_PAST = {
    "remember that goose?": "car park",
    "where was the cottage we stayed in": "Tenby",
    "why did you quit your evening class?": "tutor",
    "remember when we flew to Tokyo?": "can't find",
}
CHAT = (
    "why?",
    "what should I do?",
    "what's she like?",
    "what do you think?",
    "the car broke down, what do we do?",
    "how do I tell Paula that she upset me?",
    "should I quit the choir?",
    "was that silly of me?",
    "what would you cook tonight?",
    "is he always like that?",
)


def test_chat_is_not_taken_for_a_question_to_memory():
    assert sum(whom_it_asks(text).memory < 0.5 for text in CHAT) >= len(CHAT) - 1


def test_it_answers_from_what_was_said(talk):
    for text in TOLD:
        talk.say(text)
    right = [word in (talk.say(question) or "") for question, word in ASKED.items()]
    assert sum(right) >= len(ASKED) - 1
    assert [text for text in CHAT[:5] if talk.say(text)] == []


def test_a_learned_persona_answers_from_its_history(learned):
    messages = [Message(sender, text, datetime(2019, 6, 2)) for sender, text in HISTORY]
    add_history(learned.db, learned.persona.id, messages, {"Nan": "persona", "Kit": "user"})
    right = [word in (learned.say(question) or "") for question, word in OUR_PAST.items()]
    assert sum(right) >= len(OUR_PAST) - 1


@pytest.mark.parametrize(("sender", "name"), [("Edith", "Edith"), ("+44 7700 900123", "Nan")])
def test_a_learned_personas_name_is_its_speakers(learned, sender, name):
    messages = [Message(sender, "he just said hi, my name is Ravi", datetime(2019, 6, 2))]
    add_history(learned.db, learned.persona.id, messages, {sender: "persona"})
    learned.knowledge.learn_from_history(
        learned.persona, read_history(learned.db, learned.persona.id)
    )
    assert name in learned.say("what's your name?")
