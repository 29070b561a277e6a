from dataclasses import replace
from datetime import datetime

import openai
import pytest

from desktop_chat.chat.app import App
from desktop_chat.chat.personas.manage import create_persona
from desktop_chat.chat.turn import companion
from desktop_chat.core.records import Message, Proposal, Why
from desktop_chat.store.messages.imports import add_history
from desktop_chat.store.personas import update_persona


def files_in(home):
    return {file: file.read_bytes() for file in home.rglob("*") if file.is_file()}


def test_a_guest_reads_nothing_of_mine_and_changes_no_file(mine, guests, home):
    me = mine()
    me.say("I live in Bergen"), me.say("My dog is called Zorblatt")
    with App() as app:
        app.keep_backup()
    before, guest = files_in(home), guests()
    asked = ("Where do I live?", "What is my dog called?", "What do you know about me?")
    replies = " ".join(map(guest.say, asked))
    assert "Bergen" not in replies and "Zorblatt" not in replies
    guest.say("My cat is called Quillon")
    assert "Quillon" in guest.say("What is my cat called?")
    assert "Quillon" not in guests().say("What is my cat called?")
    guest.say("Forget Quillon"), guest.say("Forget everything"), guest.say("yes")
    assert files_in(home) == before
    assert "Quillon" not in me.say("What is my cat called?")


def test_a_guest_gets_typed_facts_and_lessons_but_no_corrections(db, mine, guests):
    ferris = create_persona(db, "Ferris", ["I live in Tromsø."])
    assert "Tromsø" in guests("Ferris").say("Where do you live?")
    mine("Ferris").say("How did my scan go?")
    with App() as app:
        conversation = app.conversations.with_persona(ferris.id)[0].id
        reply = app.conversations.latest(conversation, 1)[0]
        app.companion.correct(conversation, reply.id, "It was all clear.")
        app.companion.taught.teach(ferris.id, [("When do you open?", "At nine.")])
    assert guests("Ferris").say("When do you open?") == "At nine."
    assert "all clear" not in guests("Ferris").say("How did my scan go?")


def test_a_trained_voice_recites_nothing_to_a_guest(db, guests, monkeypatch):
    oda = replace(create_persona(db, "Oda", kind="learned"), version=1)
    update_persona(db, oda)
    real = "see you down by the old mill"
    history = [Message("Kit", "Where to?", datetime(2021, 5, 3)), Message("Oda", real, None)]
    add_history(db, oda.id, history, {"Oda": "persona", "Kit": "user"})
    samples = iter([real, "anywhere is fine by me", *[real] * 9])
    monkeypatch.setattr(companion, "WAYS", [lambda _: Proposal(next(samples), Why("model"))])
    monkeypatch.setattr(companion.Companion, "warm_up", lambda *_: None)
    assert guests("Oda").say("Where to?") == "anywhere is fine by me"
    assert guests("Oda").say("Where to?") not in (real, "")


def test_only_the_owner_hears_where_the_trouble_is(db, mine, guests, home):
    update_persona(db, replace(create_persona(db, "Oda", kind="learned"), version=1))
    for chat, is_told in ((mine("Oda"), True), (guests("Oda"), False)):
        with pytest.raises(openai.APIStatusError) as raised:
            chat.say("The bus was late again this morning")
        assert (str(home) in raised.value.body["message"]) == is_told
