import json
from contextlib import closing

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from desktop_chat.cli.main import cli
from desktop_chat.core import paths
from desktop_chat.core.records import Message
from desktop_chat.knowledge.recall.search import Recall
from desktop_chat.store.database import open_store
from desktop_chat.store.messages import conversations, imports, vectors
from desktop_chat.store.messages.search import find_messages, purge_word_index
from desktop_chat.store.personas import add_persona

CHAT = (
    "Kit: Morning Oda! Did you sleep well?",
    "Oda: I bought a second-hand violin at the flea market",
    "Kit: I bought a kayak from my neighbour",
    *[""] * 40,
    "Oda: The dentist says that I need two fillings",
    "Kit: 我们明天去北京看长城",
    "Oda: I bought a bag of quinces",
)


def best(db, persona, question):
    return [message.text for message in Recall(db).search(persona.id, question, 1)]


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("Which musical instrument did she get?", "violin"),
        ("Any trouble with teeth?", "dentist"),
        ("What has Kit bought?", "kayak"),
        ("What was bought in June 2021?", "quinces"),
        ("长城", "长城"),
    ],
)
def test_finds_by_meaning_sender_date_and_unspaced_words(db, persona, imported, question, word):
    imported(*CHAT)
    assert word in best(db, persona, question)[0]


def test_finds_a_message_that_has_no_vector_yet(db, persona, imported):
    imported(*CHAT, *["Kit: nothing much"] * 30, encode=False)
    assert "violin" in best(db, persona, "violins")[0]
    assert Recall(db).catch_up(persona.id, 5)
    assert not Recall(db).catch_up(persona.id, 100)


def test_a_history_is_its_personas_alone(db, imported):
    imported(*CHAT)
    assert best(db, add_persona(db, "Bo", kind="custom", voice="everyday"), "violin") == []


def test_notices_what_another_process_adds_and_deletes(db, persona, imported):
    imported(*CHAT)
    best(db, persona, "violin")
    with closing(open_store()) as other:
        chat = conversations.start_conversation(other, persona.id)
        said = conversations.add_message(other, chat.id, "user", "Me", "My axolotl is poorly")
        assert best(db, persona, "axolotl") == [said.text]
        conversations.delete_message(other, said.id)
    assert best(db, persona, "axolotl") != [said.text]


def test_an_import_is_invisible_until_it_ends(db, persona, monkeypatch):
    monkeypatch.setattr(imports, "CHUNK_MESSAGES", 2)
    messages = [Message("Oda", f"violin {number}", None) for number in range(5)]

    def crash(fraction):
        assert best(db, persona, "violin") == imports.read_history(db, persona.id) == []
        if fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        imports.add_history(db, persona.id, messages, {}, crash)
    imports.add_history(db, persona.id, messages, {})
    assert len(Recall(db).search(persona.id, "violin", 10)) == 5


def test_a_rewritten_message_leaves_no_word_or_vector(db, persona, imported):
    imported("Oda: the key is with zorblatt")
    (message,) = imports.read_history(db, persona.id)
    conversations.rewrite_message(db, message.id, "gone")
    purge_word_index(db)
    assert b"zorblatt" not in paths.store_file().read_bytes()
    vectors.add_vectors(db, "late", [(message.id, message.text, b"stale")])
    assert db.table("message_vectors").count == 0


def test_the_sidebar_finds_chats_by_word_beginnings(db, persona, imported):
    imported(*CHAT, encode=False)
    chat = conversations.start_conversation(db, persona.id)
    said = conversations.add_message(db, chat.id, "user", "Me", "My Violin lesson in Málaga 🎻")
    for words in ("viol", "malaga violin", "🎻"):
        assert said in [found.message for found in find_messages(db, words, 10)]
    assert find_messages(db, "violin tuba", 10) == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text() | st.text('"*^:()-+ ANDOR\0'))
def test_any_text_is_a_safe_query(db, persona, imported, text):
    if not imports.history_revision(db, persona.id):
        imported(*CHAT)
    assert find_messages(db, f"{text} zzyzx", 5) == []
    assert len(Recall(db).search(persona.id, text, 3)) == (3 if text.strip() else 0)


def test_the_command_answers_each_line(imported):
    imported(*CHAT, encode=False)
    arguments = ["recall", "--persona", "Oda", "--top", "1", "--json"]
    result = CliRunner().invoke(cli, arguments, input="a string instrument\n\nkayak\n")
    first, second = map(json.loads, result.stdout.splitlines())
    violin = {"sender": "Oda", "text": CHAT[1][5:], "time": "2021-05-03T18:01:00"}
    assert first == {"messages": [violin]}
    assert second["messages"][0]["sender"] == "Kit"
