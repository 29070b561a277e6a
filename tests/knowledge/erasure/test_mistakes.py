"""Dropping a misread fact, and deleting a message with what it taught."""

import pytest
from click.testing import CliRunner

from desktop_chat.chat.turn.companion import Companion
from desktop_chat.cli.main import cli
from desktop_chat.core.errors import UserError
from desktop_chat.store.facts import every_fact
from desktop_chat.store.messages.conversations import latest_messages


def homes(talk):
    return [(fact.value, fact.current) for fact in talk.facts() if fact.relation == "home"]


def test_a_wrong_fact_goes_alone_and_gives_back_what_it_replaced(talk, texts):
    talk.say("I live in Bergen")
    talk.say("I live in Graz")
    before, (wrong,) = texts(), talk.facts("Graz")
    assert CliRunner().invoke(cli, ["forget", str(wrong.id), "--wrong"]).exit_code == 0
    assert homes(talk) == [("Bergen", True)] and texts() == before
    assert [one.mark for one in latest_messages(talk.db, talk.conversation, 4)][::2] == [
        None,
        "wrong",
    ]
    assert not talk.knowledge.forgetting.is_erased("Graz is lovely")


def test_saying_that_a_recited_fact_is_wrong_drops_it(talk, texts):
    talk.say("I live in Graz")
    talk.say("where do I live?")
    assert "Graz" in talk.say("that's wrong")
    assert homes(talk) == [] and "I live in Graz" in texts()


def test_no_import_learns_a_wrong_fact_again(talk, import_chat):
    def mined():
        return [fact for fact in every_fact(talk.db) if fact.origin == "import"]

    lines = ("Kit: I live in Graz", "Oda: lucky you")
    import_chat(*lines)
    assert mined()
    talk.knowledge.forgetting.drop_wrong(mined())
    assert import_chat(*lines) == 0
    assert import_chat(*lines, month=4) == import_chat(*lines, persona_name="Other") == 2
    assert not mined()


def test_a_deleted_message_takes_its_reply_and_what_it_taught(talk, texts, on_disk):
    talk.say("I live in Bergen")
    talk.say("I live in Zorbleton")
    message, reply = latest_messages(talk.db, talk.conversation, 2)
    talk.say("where do I live?")
    Companion(talk.db).correct(talk.conversation, reply.id, "Lucky you.")
    with pytest.raises(UserError, match="not one of yours"):
        talk.knowledge.forgetting.delete_message(reply.id)

    talk.knowledge.forgetting.delete_message(message.id)
    assert homes(talk) == [("Bergen", True)] and len(texts()) == 4
    assert on_disk("zorbleton") == on_disk("lucky you") == []
    assert not talk.knowledge.forgetting.is_erased("Zorbleton")
