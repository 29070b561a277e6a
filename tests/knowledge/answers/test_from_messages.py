"""What may be answered from, and how it is said. The reader is a stub that goes by shared words."""

import random
from datetime import datetime

import pytest

from desktop_chat.chat.discretion.quoting import may_quote
from desktop_chat.core.records import Message, SavedMessage, Why
from desktop_chat.core.text import sentences
from desktop_chat.knowledge.answers import answer, from_messages
from desktop_chat.knowledge.answers.reader import Asks, Reading
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.knowledge.recall.question import stems
from desktop_chat.store.messages import conversations
from desktop_chat.store.messages.imports import add_history

TODAY = datetime(2030, 3, 9, 12)
BROKE = "Yusuf dropped the trophy at the regatta."
QUESTION = "who dropped the trophy?"


@pytest.fixture(autouse=True)
def stub_reader(monkeypatch):
    def reading(wanted, text):
        best = max(sentences(text), key=lambda one: len(wanted & stems(one)))
        chance, start = len(wanted & stems(text)) / len(wanted), text.index(best)
        shares = tuple(float(one == best) for one in sentences(text))
        return Reading(chance, "actually" in text, start, start + len(best), shares)

    def read(question, passages):
        return [reading(stems(question), passage.text) for passage in passages]

    monkeypatch.setattr(from_messages, "read", read)
    monkeypatch.setattr(answer, "read", read)
    monkeypatch.setattr(
        answer, "whom_it_asks", lambda text: Asks(1, 0, 0, 0) if "?" in text else Asks(0, 0, 0, 1)
    )


def tell(talk, text, time=TODAY):
    return conversations.add_message(talk.db, talk.conversation, "user", "Me", text, now=time)


def asking(talk, text):
    return talk.persona, SavedMessage(10**6, talk.conversation, "user", "Me", text, TODAY), []


def ask(talk, text=QUESTION, check=may_quote):
    found = talk.knowledge.answers.answer(*asking(talk, text), random.Random(0), check)
    return found and found.text


def evidence(talk, text=QUESTION, check=may_quote):
    return [each.text for each in talk.knowledge.answers.evidence(*asking(talk, text), 3, check)]


def test_a_message_is_quoted_with_its_day(talk):
    tell(talk, BROKE, datetime(2029, 12, 24))
    assert ask(talk).startswith("On 24 December 2029 you") and f"“{BROKE}”" in ask(talk)


def test_a_sentence_about_the_user_is_retold_unless_its_tomorrow_has_passed(talk):
    tell(talk, "ok so I dropped my trophy")
    tell(talk, "I polish the medals tomorrow", datetime(2030, 3, 1))
    assert ask(talk).endswith(" you dropped your trophy.")
    assert ask(talk, "who will polish the medals?").startswith("On 1 March you")


def test_a_close_second_is_quoted_with_its_own_day(talk):
    tell(talk, BROKE, datetime(2030, 3, 1))
    tell(talk, "The soup needs salt.")
    tell(talk, "Wanda dropped the trophy at the prizegiving.", datetime(2030, 3, 4))
    said = ask(talk)
    assert all(part in said for part in (BROKE, "Wanda", "1 March", "4 March"))
    assert "soup" not in said


def test_an_answer_that_names_no_topic_is_quoted_after_the_message_that_does(talk, monkeypatch):
    def read(question, passages):
        chances = [0.9 if "trophy" in p.before else 0.3 * ("trophy" in p.text) for p in passages]
        return [Reading(c, 0, 0, len(p.text), (1,)) for c, p in zip(chances, passages, strict=True)]

    monkeypatch.setattr(from_messages, "read", read)
    tell(talk, "Somebody dropped the trophy.")
    talk.hear("Oh no!")
    tell(talk, "It was Yusuf.")
    assert ask(talk).endswith(": “Somebody dropped the trophy.” and “It was Yusuf.”")


def test_a_reply_is_brief_and_leaves_out_the_pleasantries(talk):
    weather = "The wind blew hard across the wide grey lake all afternoon. " * 5
    tell(talk, f"Hi Ada! {BROKE} Ha! {weather}How are you?")
    said = ask(talk)
    assert f"“{BROKE} …The wind" in said and "?" not in said and len(said.split()) <= 45


def test_a_weak_match_is_offered_as_unsure_and_none_is_admitted(talk):
    tell(talk, BROKE)
    assert ask(talk, "who engraved the silver trophy?").startswith("I'm not sure")
    assert "can't find" in talk.say("who mended the sail?")


@pytest.mark.parametrize("mark", ["danger", "play", "wrong"])
def test_a_marked_message_is_never_used(talk, mark):
    message = tell(talk, BROKE)
    assert evidence(talk) == [BROKE]
    conversations.mark_message(talk.db, message.id, mark)
    assert ask(talk) is None and evidence(talk) == []


def test_a_message_that_fails_the_callers_check_gives_way_to_the_next(talk):
    def check(db, told):
        return "Yusuf" not in told.message.text

    tell(talk, BROKE)
    assert ask(talk, check=check) is None
    assert evidence(talk, check=check) == evidence(talk, "that regatta trophy", check) == []
    tell(talk, "Wanda dropped a trophy too")
    tell(talk, "actually it was Yusuf")
    assert "Wanda" in ask(talk, check=check)


def test_neither_its_own_replies_nor_questions_are_answers(talk):
    talk.hear(BROKE, Why("model"))
    for text in (QUESTION, QUESTION, "so who was it that dropped the trophy?"):
        assert "can't find" in talk.say(text)


def test_an_erased_answer_is_not_quoted(talk):
    tell(talk, "[erased] dropped the trophy")
    assert ask(talk) is None


def test_a_retired_fact_does_not_come_back_through_its_message(talk):
    talk.say("I live in Porto")
    for fact in talk.facts():
        Knowledge(talk.db, lambda: TODAY).retire_fact(fact.id)
    assert "can't find" in talk.say("where do I live?")


def test_a_later_message_overturns_an_answer_and_a_triple(talk):
    tell(talk, BROKE)
    tell(talk, "actually it was Wanda")
    assert "Wanda" in ask(talk) and "Yusuf" not in ask(talk)
    talk.say("I live in Porto")
    tell(talk, "actually that's all over")
    assert "all over" in ask(talk, "where do I live?")


def test_a_remark_that_may_be_no_change_does_not_hide_the_answer(talk):
    tell(talk, BROKE)
    tell(talk, "Polishing is actually rather dull.")
    assert ask(talk).endswith(f": “{BROKE}” and “Polishing is actually rather dull.”")


def test_what_the_user_told_one_persona_is_known_to_another(talk, learned):
    tell(talk, BROKE)
    assert BROKE in ask(learned)


def imported(learned, text):
    sent = Message("Nan", text, datetime(2019, 6, 2))
    add_history(learned.db, learned.persona.id, [sent], {"Nan": "persona"})


def test_a_history_is_quoted_by_its_persona_alone(talk, learned):
    imported(learned, BROKE)
    assert ask(learned).startswith("On 2 June 2019 I") and BROKE in ask(learned)
    assert ask(talk) is None and evidence(talk) == []


def test_an_imported_message_with_a_private_detail_is_never_used(learned):
    imported(learned, f"{BROKE} Ring him on +44 7700 900123")
    assert ask(learned) is None and evidence(learned) == []


def test_a_remark_gets_no_answer_but_has_evidence(talk):
    tell(talk, BROKE)
    tell(talk, "My soup needs salt.")
    assert ask(talk, "that trophy at the regatta") is None
    assert evidence(talk, "that trophy at the regatta") == [BROKE]


def test_the_answer_is_found_deep_in_a_long_message(talk):
    tell(talk, "It rained all day long. " * 200 + BROKE + " We went home." * 200)
    assert any(BROKE in text for text in evidence(talk))
