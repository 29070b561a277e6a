"""What an erase takes unasked, and what it only lists."""

import hashlib
import json

import pytest
from click.testing import CliRunner

from desktop_chat.chat.taught.lessons import TaughtReplies
from desktop_chat.cli.main import cli
from desktop_chat.core.facts import Fact
from desktop_chat.core.records import Why
from desktop_chat.knowledge.erasure.rarity import is_rare
from desktop_chat.knowledge.erasure.tombstones import Erased
from desktop_chat.store.facts import add_fact
from desktop_chat.store.messages.conversations import add_message
from desktop_chat.store.taught import taught_rows

BILLS = ("Oda: the gas bill is 80 quid", "Kit: I paid the bills", "Oda: they billed us twice")


@pytest.fixture
def tell(talk):
    """Save a message with the fact that it told, whatever the reader would make of it."""

    def save(text, relation, value, node="user", said=None):
        message = add_message(talk.db, talk.conversation, "user", "Me", text)
        told = {"relation": relation, "value": value, "message_id": message.id}
        return add_fact(
            talk.db, Fact(text=f"{said or text}.", said=said or text, node=node, **told)
        )

    return save


def forget(*arguments):
    return CliRunner().invoke(cli, ["forget", *map(str, arguments)], catch_exceptions=False)


def test_a_name_that_is_also_a_word_is_left_elsewhere(talk, tell, import_chat, texts):
    import_chat(*BILLS)
    TaughtReplies(talk.db).teach(talk.persona.id, [("what do I owe", "Pay the bill by Friday")])
    fact = tell("my friend is called Bill", "name", "Bill", "user/friend")
    talk.hear("Say hi to Bill!")

    result = forget(fact.id, "--json")
    assert (result.exit_code, json.loads(result.stdout)) == (0, {"id": fact.id})
    assert texts() == [*(line[5:] for line in BILLS), "[erased]", "Say hi to [erased]!"]
    assert len(taught_rows(talk.db, talk.persona.id)) == 1
    assert "1 fact and words in 2 messages" in result.stderr
    assert "gas bill" in result.stderr and "by Friday" in result.stderr
    assert "billed" not in result.stderr
    assert import_chat(*BILLS, month=4) == 3


@pytest.mark.parametrize("at_once", [True, False])
def test_what_was_agreed_goes_and_its_import_cannot_bring_it_back(
    tell, import_chat, texts, at_once
):
    import_chat(*BILLS)
    fact = tell("my friend is called Bill", "name", "Bill", "user/friend")
    forget(fact.id, *["--all"] * at_once)
    assert forget("--rest").exit_code == int(at_once)
    assert texts()[:2] == ["the gas [erased] is 80 quid", "I paid the bills"]
    assert (import_chat(*BILLS), import_chat(*BILLS, month=4)) == (0, 3)


@pytest.mark.parametrize(
    ("relation", "value", "goes", "stays"),
    [
        ("address", "14 Mill Lane", "it's 14 mill lane", "the mill is 14 miles down the lane"),
        ("name", "Bill Turner", "ask Bill Turner", "Turner sent the bill"),
        ("phone", "555 012 345", "ring 555-012-345", "it cost 345"),
        ("email", "rose@gmail.com", "try rose@gmail.com", "Rose is on gmail"),
        ("pin", "4412", "was it 4412", "44 12"),
        ("name", "Philippa", "philippa's late", "Philip is late"),
    ],
)
def test_only_what_can_mean_nothing_else_goes_unasked(
    talk, tell, import_chat, texts, relation, value, goes, stays
):
    import_chat(f"Oda: {goes}", f"Oda: {stays}", mask_private_details=False)
    talk.knowledge.forget_fact(tell(f"my {relation} is {value}", relation, value).id)
    assert "[erased]" in texts()[0] and texts()[1] == stays
    assert Erased(talk.db).holds(goes) and not Erased(talk.db).holds(stays)


@pytest.mark.parametrize("word", ["bed", "sarah", "london", "sushi", "29", "1984", "2500", "10am"])
def test_everyday_words_names_and_numbers_are_not_rare(word):
    assert not is_rare(word)


def test_a_word_that_a_history_uses_all_the_time_is_only_listed(talk, tell, import_chat):
    import_chat(*["Oda: off to tesco"] * 12)
    erasure = talk.knowledge.forget_fact(tell("I work at Tesco", "work", "Tesco").id)
    assert (erasure.messages_changed, len(erasure.further)) == (1, 12)


def test_a_fact_in_another_language_does_not_ban_its_words(talk, tell):
    talk.knowledge.forget_fact(tell("ich wohne seit gestern hier", None, None).id)
    assert not Erased(talk.db).holds("ich komme gestern")


def test_a_clause_that_also_tells_another_fact_keeps_that_one(talk, tell, texts):
    tea = tell("I like tea and coffee", "likes", "tea")
    coffee = {"relation": "likes", "value": "coffee", "message_id": tea.message_id}
    add_fact(talk.db, Fact(text="I like coffee.", said=tea.said, node="user", **coffee))
    talk.knowledge.forget_fact(tea.id)
    assert texts() == ["I like [erased] and coffee"]
    assert [fact.said for fact in talk.facts()] == ["I like coffee."]


def test_rows_of_any_table_go_with_their_message_or_a_rare_word(talk, tell):
    fact = tell("I live in Zorbleton", "home", "Zorbleton")
    talk.db.execute("CREATE TABLE later (text TEXT, message_id INTEGER REFERENCES messages (id))")
    rows = [("moving day", fact.message_id), ("visit Zorbleton", None), ("dentist", None)]
    with talk.db.conn:
        talk.db.conn.executemany("INSERT INTO later VALUES (?, ?)", rows)
    talk.knowledge.forget_fact(fact.id)
    assert talk.db.execute("SELECT text FROM later").fetchall() == [("dentist",)]


def test_fingerprints_from_schema_4_keep_out_only_what_is_particular(db):
    for phrase in ("bill", "video game play", "larkspur", "14 mill lane"):
        hashes = [hashlib.blake2b(w.encode(), key=b"salt", digest_size=12) for w in phrase.split()]
        joined = b"".join(one.digest() for one in hashes)
        db.execute("INSERT INTO erasures (salt, fingerprints) VALUES (?, ?)", [b"salt", joined])
    holds = Erased(db).holds
    assert holds("Larkspur Lane") and holds("at 14 Mill Lane")
    assert not any(map(holds, ("they billed us", "playing video games", "14 ran to the mill")))


def test_a_retelling_goes_but_not_a_longer_phrase_or_the_personas_own_taste(talk, tell, texts):
    talk.add("I like tea.")
    talk.hear("I like tea.", Why("memory", ("I like tea.",)))
    talk.hear("You like tea.", Why("memory", ("I like tea.",)))
    fact = tell("I like tea", "likes", "tea")
    for text in ("I like tea cakes", "as I said, I like tea!"):
        add_message(talk.db, talk.conversation, "user", "Me", text)
    talk.knowledge.forget_fact(fact.id)
    assert texts()[:2] == ["I like tea.", "You like [erased]."]
    assert texts()[3:] == ["I like tea cakes", "as I said, [erased]!"]
