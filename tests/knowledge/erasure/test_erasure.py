import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from desktop_chat.cli.main import cli
from desktop_chat.core.records import Why
from desktop_chat.knowledge.erasure.tombstones import Erased
from desktop_chat.store.corrections import add_correction
from desktop_chat.store.files.backups import take_automatic_backup


def test_forgetting_leaves_the_words_in_no_file(talk, on_disk):
    talk.say("I'm a nurse and my address is 14 Larkspur Lane")
    talk.say("what's my address?")
    talk.hear("Larkspur sounds pretty.")
    talk.hear("14 Larkspurbur? How nice.")
    add_correction(talk.db, talk.persona.id, "where to?", "To Larkspur Lane!")
    take_automatic_backup(talk.db)
    assert len(on_disk("larkspur")) == 2

    assert "14 Larkspur Lane" in talk.say("Forget my address")
    assert on_disk("larkspur") == []
    assert talk.triples() == {("user", "job", "a nurse")}
    assert "don't know" in talk.say("what's my address?")
    assert not talk.allows("How is LARKSPUR these days?")
    assert Erased(talk.db).holds("we moved to larkspur lane")
    assert not Erased(talk.db).holds("down the lane")


def test_forgetting_someone_takes_all_that_is_known_of_them(talk, on_disk):
    talk.say("My aunt Philippa is a vet. She lives in Ludlow.")
    talk.say("I like tea")
    talk.say("forget about Philippa")
    assert on_disk("philippa") == on_disk("ludlow") == []
    assert talk.triples() == {("user", "likes", "tea")}


def test_a_word_that_another_fact_needs_is_left_to_it(talk):
    talk.say("I live in Ludlow")
    talk.say("my aunt lives in Ludlow")
    talk.say("forget where I live")
    assert "Ludlow" in talk.say("where does my aunt live?")
    assert "don't know" in talk.say("where do I live?")


def test_it_asks_when_several_facts_could_be_meant(talk, on_disk):
    talk.say("my locker number is 7719")
    talk.say("my phone number is 5550123")
    question = talk.say("forget my number")
    assert "7719" in question
    assert "5550123" in question
    assert len(talk.facts()) == 2
    talk.say("the phone one")
    assert on_disk("5550123") == []
    assert [fact.value for fact in talk.facts()] == ["7719"]


@pytest.mark.parametrize("text", ["don't forget my pin", "I always forget my pin", "forget it"])
def test_only_a_request_erases(talk, text):
    talk.say("my pin is 4412")
    talk.say(text)
    assert talk.facts("4412")


def test_the_commands_list_and_erase(talk, on_disk):
    talk.say("I'm a paralegal")
    run = CliRunner().invoke
    listed = [json.loads(line) for line in run(cli, ["facts", "--json"]).stdout.splitlines()]
    (fact,) = [one for one in listed if one["subject"] == "user"]
    assert (fact["relation"], fact["value"], fact["current"]) == ("job", "a paralegal", True)

    assert run(cli, ["forget", str(fact["id"]), "99999"]).exit_code != 0
    assert on_disk("paralegal")
    assert json.loads(run(cli, ["forget", str(fact["id"]), "--json"]).stdout) == {"id": fact["id"]}
    assert on_disk("paralegal") == []


def test_listing_facts_loads_no_model():
    code = (
        "import sys; from desktop_chat.cli.main import cli; cli(['facts'], standalone_mode=False);"
        " sys.exit('torch' in sys.modules or 'onnxruntime' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_exports_keep_awkward_text_as_text(talk, tmp_path):
    talk.say("My aunt Bea is a vet.")
    talk.add('The sign says "shut" \\ <b>.', about="user")
    talk.knowledge.export(talk.persona, tmp_path / "facts.json")
    talk.knowledge.export(talk.persona, tmp_path / "facts.ttl")
    exported = json.loads((tmp_path / "facts.json").read_bytes())
    assert [one["text"] for one in exported] == [fact.text for fact in talk.facts()]
    turtle = (tmp_path / "facts.ttl").read_text("utf-8")
    assert '<urn:desktop-chat:node:user/aunt> <urn:desktop-chat:relation:job> "a vet" .' in turtle
    assert r'"The sign says \"shut\" \\ <b>."' in turtle
    edges = {(e.source, e.label, e.target) for e in talk.knowledge.graph(talk.persona)}
    assert edges >= {("You", "has an aunt", "Bea"), ("Bea", "job", "a vet")}


PIECES = (
    "I my she it you Bea is 's live in called and not a cat sisters the key forget what where ?"
    ' , . 29 " ( { / # % _ 😀 Привет 你好 \u200b no wait favourite about'
)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=9).map(" ".join))
def test_any_message_leaves_a_sound_store_and_readable_facts(talk, text):
    talk.say(text)
    talk.allows(text)
    assert all(fact.text.strip() and fact.subject for fact in talk.facts())
    assert talk.db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_an_erase_clears_story_sentences_and_evidence(talk):
    talk.say("My aunt is called Zorblat")
    lines = ("Zorblat went to the pantry.", "John went to the garden.")
    talk.hear("In the garden.", Why("story", lines[1:], 0.9, lines, ((0.1, 0.9),)))
    talk.hear("Oh yes.", Why("history", ("3 May: how is zorblat",)))
    talk.say("forget my aunt")
    assert "zorblat" not in str(list(talk.db.table("messages").rows)).lower()
