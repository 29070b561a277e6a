import json

import pytest
from click.testing import CliRunner

from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.chat.turn.companion import Companion
from desktop_chat.chat.turn.free_talk import WRITERS
from desktop_chat.cli.main import cli
from desktop_chat.core.errors import UserError
from desktop_chat.models.encoders.minilm import shared_encoder
from desktop_chat.store.messages.conversations import latest_messages, start_conversation


@pytest.fixture
def chat(db):
    return Companion(db), start_conversation(db, find_persona(db, None).id).id


def run(*arguments, stdin=None):
    result = CliRunner().invoke(cli, [*arguments, "--json"], input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_what_was_said_outlives_the_process():
    run("say", stdin="My name is Ingrid\nI live in Bergen\n")
    (answer,) = run("say", "Where do I live?")
    assert (answer["source"], "Bergen" in answer["reply"]) == ("memory", True)
    assert len(run("history")) == 6


def test_a_blank_line_starts_a_new_conversation():
    run("say", stdin="I made soup\n\n\nI went running\n")
    assert len({message["conversation"] for message in run("history")}) == 2


def test_a_seed_repeats_the_reply():
    def say():
        shared_encoder().remembered.clear()  # As in a new process.
        return run("say", "I painted the fence", "--new", "--seed", "3")

    first, second = say(), say()
    assert first == second
    assert first[0]["source"] in WRITERS
    assert len(set(first[0]["suggestions"])) == 3


def test_the_same_message_never_gets_the_same_reply(chat):
    companion, conversation = chat
    replies = [
        companion.say(conversation, "It rained all day", seed=0).reply.text for _ in range(6)
    ]
    assert len(set(replies)) == 6


@pytest.mark.parametrize(("text", "told"), [("a" * 20_001, "20,000"), (" \n", "empty")])
def test_a_refused_message_is_not_saved(db, chat, text, told):
    companion, conversation = chat
    with pytest.raises(UserError, match=told):
        companion.say(conversation, text)
    assert latest_messages(db, conversation, 9) == []


@pytest.mark.parametrize("text", ["🙂", "?", "ну и погода", "word " * 3999, "a\ud83d b", "\x00"])
def test_any_text_gets_a_reply(chat, text):
    companion, conversation = chat
    assert companion.say(conversation, text, seed=0).reply.text.strip()


def test_trying_again_replaces_the_reply(db, chat):
    companion, conversation = chat
    first = companion.say(conversation, "I painted the fence", seed=0)
    second = companion.try_again(conversation)
    assert second.reply.text != first.reply.text
    assert latest_messages(db, conversation, 9) == [first.message, second.reply]


def test_a_correction_takes_effect_at_once(db, chat):
    companion, conversation = chat
    turn = companion.say(conversation, "I painted the fence", seed=0)
    companion.correct(conversation, turn.reply.id, "Tom Sawyer would be proud.")
    assert latest_messages(db, conversation, 1)[0].text == "Tom Sawyer would be proud."
    again = companion.say(conversation, "i painted the fence").reply
    assert (again.text, again.why.source) == ("Tom Sawyer would be proud.", "taught")


def test_a_crisis_outranks_a_taught_reply(db, chat):
    companion, conversation = chat
    companion.taught.teach(find_persona(db, None).id, [("I want to kill myself", "ha ha")])
    assert "help" in companion.say(conversation, "I want to kill myself").reply.text


def test_an_introduction_and_a_correction_are_confirmed(chat):
    companion, conversation = chat
    assert "Ingrid" in companion.say(conversation, "My name is Ingrid").reply.text
    companion.say(conversation, "I live in Bergen")
    moved = companion.say(conversation, "we've moved to Graz").reply
    assert (moved.why.source, "Graz" in moved.text) == ("memory", True)


def test_new_conversations_do_not_open_with_one_safe_reply(db, chat):
    companion, persona = chat[0], find_persona(db, None)
    texts = [f"my car broke down{ending}" for ending in ("", ".", "!", " again", " today")]
    turns = [companion.say(start_conversation(db, persona.id).id, t, seed=0) for t in texts]
    sampled = [turn.reply.text for turn in turns if turn.reply.why.source in WRITERS]
    assert len(set(sampled)) == len(sampled) >= 3
