from dataclasses import replace

import pytest

from desktop_chat.chat.imitation.limits import may_say
from desktop_chat.chat.imitation.manner import find_manner, in_manner, save_manner
from desktop_chat.chat.imitation.real_replies import HistoryReplies
from desktop_chat.core.records import SavedMessage, Why

HISTORY = (
    "Kit: I failed my driving test",
    "Oda: oh rats",
    "Oda: everyone fails the first one",
    "",
    "Kit: do you want to get some ice cream?",
    "Oda: can't, dentist tomorrow",
    "",
    "Oda: I sold the piano",
    "Kit: why did you do that?",
    "Oda: nobody played",
    "",
    "Kit: the train is delayed again",
    "",
    "Oda: made pancakes",
    "",
    "Kit: what is the number of the plumber?",
    "Oda: [private]",
    "",
    "Oda: still laughing about the canoe tipping over at the lake",
    "Kit: Я сегодня купил новый велосипед",
    "Oda: ого круто",
)


def said(text, role="user", source=None):
    return SavedMessage(999, 99, role, "Me", text, None, source and Why(source))


def offered(db, persona, text, history=()):
    return [each.text for each in HistoryReplies(db).candidates(persona, said(text), history)]


def test_a_real_reply_is_offered_for_a_like_message(db, persona, imported):
    imported(*HISTORY)
    reply = "oh rats\neveryone fails the first one"
    assert offered(db, persona, "I just failed the driving test") == [reply]
    assert offered(db, persona, "I failed my driving test", [said("x", "persona", "history")]) == []


@pytest.mark.parametrize(
    "text",
    [
        "I love gardening",
        "I passed my driving test",
        "do you want to get some ice cream?",
        "why did you do that?",
        "the train is delayed again",
        "what is the number of the plumber?",
        "Я сегодня потерял старый кошелек",
    ],
)
def test_no_real_reply_is_offered_out_of_its_context(db, persona, imported, text):
    imported(*HISTORY)
    assert offered(db, persona, text) == []


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [("what's your password?", "the one you had"), ("how was the party?", "at 14 mill road")],
)
def test_no_real_reply_is_reused_if_it_may_be_a_secret(db, persona, imported, prompt, reply):
    imported("Kit: what's your hobby?", "Oda: knitting", "", f"Kit: {prompt}", f"Oda: {reply}")
    assert offered(db, persona, prompt) == []
    assert offered(db, persona, "what's your hobby?") == ["knitting"]


def test_remember_when_quotes_the_dated_message_or_admits_there_is_none(db, persona, imported):
    imported(*HISTORY)

    def reminisce(text):
        return HistoryReplies(db).reminisce(persona, said(text))

    assert "велосипед" in reminisce("Помнишь, как я купил велосипед?").text
    assert reminisce("Помнишь, как мы летали в Токио?").why.evidence == ()
    assert reminisce("remember when we tipped the canoe over?") is None, "that is the reader's"


def test_it_knows_what_it_calls_me(db, persona, imported):
    imported("Kit: hi", "Oda: hi")
    assert "Kit" in HistoryReplies(db).reminisce(persona, said("what do you call me?")).text
    imported("Kit: hi", "Oda: hey pickle!", "Oda: thanks pickle x", "Oda: sleep well, pickle")
    assert "pickle" in HistoryReplies(db).reminisce(persona, said("what do you call me?")).text


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("I’ll call you tonight", False),
        ("ill pop round later", False),
        ("see you on Sunday!", False),
        ("omw", False),
        ("позвоню вечером", False),
        ("I'm not a bot", False),
        ("yes it's really me", False),
        ("it's [private]", False),
        ("nice to meet you", True),
        ("I'm real tired", True),
        ("what do you call that?", True),
        ("damn, that's rough", True),
    ],
)
def test_an_imitation_promises_nothing_and_claims_no_life(text, allowed):
    assert may_say(text) == allowed


def test_answers_from_memory_take_the_persons_manner(persona):
    text = 'I don\'t know. You said "My code is AbC." in Leeds.'
    save_manner(persona.id, find_manner(["i dont mind", "thats what i said"] * 5))
    assert in_manner(persona, text) == 'i dont know. you said "My code is AbC." in Leeds'
    assert in_manner(replace(persona, kind="custom"), text) == text
    save_manner(persona.id, find_manner(["I don't mind."] * 9))
    assert in_manner(persona, text) == text
    save_manner(persona.id, find_manner(["Fine 🦊"] * 9))
    assert in_manner(persona, "You live in Leeds.") == "You live in Leeds 🦊"
