from datetime import datetime

import pytest

from desktop_chat.core.records import SavedMessage
from desktop_chat.store.messages import conversations


@pytest.fixture
def ada(talk):
    talk.add("I live in Lyon. I work as a baker. I have a cat named Fig. I hate olives.")
    return talk


def test_it_is_not_led(ada):
    reply = ada.say("You live in Paris, right?")
    assert reply.startswith("No")
    assert "I live in Lyon" in reply
    ada.say("You live in Paris.")
    assert ("persona", "home", "Lyon") in ada.triples()


def test_it_picks_a_taste_and_keeps_it(ada):
    ada.say("what's your favourite colour?")
    (taste,) = ada.facts("favourite")
    assert taste.value in ada.say("which color do you like best?")
    assert ada.facts("favourite") == [taste]


@pytest.mark.parametrize(
    ("candidate", "allowed"),
    [
        ("I live in Lyon.", True),
        ("That sounds lovely! What did you do there?", True),
        ("I live in Texas.", False),
        ("I love olives!", False),
        ("I don't have any pets.", False),
        ("My cat is called Tom.", False),
        ("My name is Noor.", False),
        ("I play the cello.", False),
        ("Where do you live?", False),
    ],
)
def test_candidates_are_held_against_the_facts(ada, candidate, allowed):
    ada.say("I live in Porto and I play the cello")
    assert ada.allows(candidate) == allowed


def test_a_claim_in_a_reply_is_kept_unless_the_reply_is_replaced(ada):
    reply = ada.hear("I speak Italian.")
    ada.knowledge.commit(ada.persona, reply, ())
    assert not ada.allows("I don't speak Italian.")
    ada.knowledge.retract(reply.id)
    assert ada.facts("italian") == []


def test_a_personas_facts_are_its_own_and_the_users_are_shared(ada, learned):
    ada.say("I live in Porto")
    assert learned.triples() == {("user", "home", "Porto")}


def test_a_fact_saved_for_later_is_read_at_the_next_turn(talk):
    talk.knowledge.add_fact(talk.persona, "I live in Lyon.", about="persona", later=True)
    assert [(fact.text, fact.relation) for fact in talk.facts()] == [("I live in Lyon.", None)]
    assert "Lyon" in talk.say("where do you live?")


def mine(talk, *lines):
    messages = []
    for role, text in lines:
        saved = conversations.add_message(talk.db, talk.conversation, role, role, text)
        messages.append(SavedMessage(saved.id, 1, role, role, text, datetime(2020, 1, 1)))
    talk.knowledge.learn_from_history(talk.persona, messages)


def test_a_history_gives_lasting_facts_for_review(learned):
    mine(
        learned,
        ("persona", "I live in Whitby"),
        ("persona", "I'm in hospital with a cold"),
        ("user", "I'm a nurse"),
        ("other", "I live in Hull"),
    )
    assert learned.triples() == {("persona", "home", "Whitby"), ("user", "job", "a nurse")}
    assert all(fact.needs_review for fact in learned.facts())


def test_an_old_message_does_not_replace_what_was_told_since(learned):
    learned.say("I live in Graz")
    mine(learned, ("user", "I live in Porto"))
    assert learned.triples() == {("user", "home", "Graz")}


def test_a_learned_persona_invents_no_life(learned):
    mine(learned, ("persona", "I live in Whitby"))
    assert learned.allows("I live in Whitby")
    for invented in ("I work as a teacher", "my brother is visiting", "I went to Spain last year"):
        assert not learned.allows(invented)
    assert "don't know" in learned.say("what's your favourite colour?")


def test_it_knows_its_looks(talk):
    talk.add("My hair is copper.")
    assert "copper" in talk.say("what colour is your hair")


def test_it_introduces_itself_without_a_list(ada):
    reply = ada.say("tell me about yourself")
    assert "Lyon" in reply and "baker" not in reply


@pytest.mark.parametrize(
    "question",
    [
        "what's your favourite colour?",
        "tell me about yourself",
        "why do you live in Lyon?",
        "what's the worst part of your job?",
        "what do you like about your job?",
        "what did you study?",
    ],
)
def test_a_starter_leaves_what_no_fact_settles_to_its_voice(starter, question):
    starter.add("I live in Lyon. I work as a baker. I like jazz.")
    assert starter.say(question) is None
    assert "Lyon" in starter.say("where do you live?")
