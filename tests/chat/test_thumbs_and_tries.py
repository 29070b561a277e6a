import pytest

from desktop_chat.chat.app import App
from desktop_chat.chat.discretion.learnable import training_data
from desktop_chat.chat.turn import second_thoughts
from desktop_chat.chat.user_data.folder import delete_conversation
from desktop_chat.core.facts import PERSONA, Fact
from desktop_chat.core.records import Why
from desktop_chat.learning.sessions import learned_texts
from desktop_chat.store.facts import facts_from_messages
from desktop_chat.store.messages.conversations import add_message, delete_message
from desktop_chat.store.messages.ratings import disliked_replies, liked_replies
from desktop_chat.store.messages.tries import keep_try, kept_tries

WALK = "We walked along the river for hours"


@pytest.fixture
def app():
    with App() as opened:
        yield opened


def exchange(app, message, reply, source="model"):
    persona = app.persona(None)
    chat = app.conversations.start(persona, context=[message])
    return add_message(app.db, chat, "persona", persona.name, reply, Why(source))


def replies_to(app, text, seeds):
    chats = {seed: app.conversations.start(app.persona(None)) for seed in seeds}
    return [app.companion.say(chat, text, seed=seed).reply for seed, chat in chats.items()]


def test_a_disliked_reply_is_not_written_again_and_a_liked_one_comes_back(app):
    (first,) = replies_to(app, WALK, [1])
    app.conversations.rate(first, False)
    assert replies_to(app, WALK, [1])[0].text != first.text
    app.conversations.rate(exchange(app, WALK, "Rivers are good company."), True)
    assert "Rivers are good company." in [reply.text for reply in replies_to(app, WALK, range(5))]


def test_training_takes_liked_replies_and_leaves_out_disliked_ones_and_recited_facts(app):
    app.conversations.rate(exchange(app, "hello", "well hello you"), True)
    app.conversations.rate(exchange(app, "good night", "go away"), False)
    app.conversations.rate(exchange(app, "where do I live?", "in Graz", "memory"), True)
    for with_chats in (False, True):
        sessions, _ = training_data(app.db, app.persona(None), [], with_chats=with_chats)
        assert set(learned_texts(sessions)) == {"well hello you"}


def test_a_dislike_outlasts_its_reply_but_not_its_conversation(app):
    reply, persona = exchange(app, "hello", "Go away."), app.persona(None)
    app.conversations.rate(reply, False)
    delete_message(app.db, reply.id)
    assert "go away!" in disliked_replies(app.db, persona.id)
    assert not liked_replies(app.db, persona.id)
    delete_conversation(app.db, reply.conversation_id)
    assert "Go away." not in disliked_replies(app.db, persona.id)


def test_what_a_try_said_of_the_persona_holds_only_while_it_is_shown(app):
    reply = exchange(app, "Good morning", "Morning! I like sloes.")
    text = "I like sloes."
    claim = Fact(text=text, said=text, node=PERSONA, relation="likes", value="sloes", persona_id=1)
    app.knowledge.commit(app.persona(None), reply, [claim])
    reply = second_thoughts.try_again(app.companion, reply.conversation_id).reply
    for steps, holds in ((-1, True), (1, False), (-1, True)):
        second_thoughts.step(app.companion, reply.id, steps)
        told = facts_from_messages(app.db, [reply.id])
        assert any(fact.text == claim.text for fact in told) == holds


def test_an_erase_takes_the_tries_that_are_out_of_sight(app):
    (told,) = app.knowledge.add_fact(app.persona(None), "I like tea.", about="user")
    reply = exchange(app, "What shall I drink?", "You like tea.")
    keep_try(app.db, reply, [])
    delete_message(app.db, reply.id)
    reply = add_message(app.db, reply.conversation_id, "persona", "Mira", "Water?", Why("model"))
    assert kept_tries(app.db, reply.id)
    app.knowledge.forget_fact(told.fact.id)
    assert not kept_tries(app.db, reply.id)
