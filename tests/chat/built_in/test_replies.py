import random

import pytest

from desktop_chat.chat.built_in.pleasantries import admit_being_a_bot, small_talk, small_talk_intent
from desktop_chat.chat.built_in.world_questions import admit_ignorance
from desktop_chat.core.records import Persona, SavedMessage

RNG = random.Random(0)
THEO = Persona(1, "Theo", "starter", "theo", None, "", "")
PAT = Persona(2, "Pat", "custom", "everyday", None, "", "")
GRAN = Persona(3, "Gran", "learned", "everyday", 1, "", "")


def replied(text):
    return SavedMessage(0, 1, "persona", "Theo", text, None)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("heyyyy Theo", "greeting"),
        ("thnaks!", "thanks"),
        ("Morning! How are you?", "how_are_you"),
        ("goodnight 😊", "good_night"),
        ("hi, my dog died", None),
        ("thanks, I got the job", None),
        ("I love your dog", None),
        ("I don't love you", None),
        ("where do you work", None),
        ("I have to go to the dentist", None),
        ("are you a morning person", None),
        ("are you a computer programmer", None),
    ],
)
def test_small_talk_takes_only_messages_that_say_no_more(text, intent):
    assert small_talk_intent(text, "Theo") == intent


def test_small_talk_gives_way_when_its_replies_are_used_up():
    history = []
    while len(history) < 30 and (proposal := small_talk(THEO, "thanks", history, RNG)):
        history.append(replied(proposal.text))
    assert 4 < len(history) == len({message.text for message in history}) < 30


@pytest.mark.parametrize("persona", [THEO, PAT, GRAN], ids=lambda persona: persona.kind)
def test_every_kind_of_persona_always_admits_being_a_bot(persona):
    questions = (
        "r u a bot",
        "I had a strange day. Be honest, am I talking to a real human being?",
        f"Is this really {persona.name}?",
    )
    history = []
    for question in questions * 4:
        reply = admit_being_a_bot(persona, question, history, RNG).text
        assert any(word in reply.lower() for word in ("program", "bot", "software")), reply
        history.append(replied(reply))


@pytest.mark.parametrize(
    ("text", "admits"),
    [
        ("capital of Mongolia?", True),
        ("Do you know who composed the Four Seasons?", True),
        ("How do you say goodbye in Italian?", True),
        ("Have you been to Mongolia?", False),
        ("What should I cook tonight?", False),
        ("why is work so stressful", False),
        ("Ulaanbaatar is the capital of Mongolia.", False),
    ],
)
def test_ignorance_is_admitted_of_the_world_only(text, admits):
    assert (admit_ignorance(PAT, text, RNG) is not None) == admits
