"""Who may use a fact that awaits review, and what becomes of an older reader's facts."""

from datetime import datetime

import pytest

from desktop_chat.core.facts import Fact
from desktop_chat.core.records import Message
from desktop_chat.knowledge.graph.index import FactIndex
from desktop_chat.store import facts as store
from desktop_chat.store.messages import conversations
from desktop_chat.store.messages.imports import add_history
from desktop_chat.store.migrations import m008_fact_reading

LONG_AGO = datetime(2020, 1, 1)


def imported(talk, text, time=LONG_AGO):
    add_history(talk.db, talk.persona.id, [Message("Me", text, time)], {"Me": "user"})
    (latest,) = talk.db.execute("SELECT max(id) FROM messages").fetchone()
    saved = conversations.get_message(talk.db, latest)
    (change,) = talk.knowledge.learn_from_history(talk.persona, [saved])
    return change.fact


def homes(talk):
    """Those that a turn with this persona can look up."""
    talk.knowledge.persona_facts(talk.persona, "Hello", 1)
    return [f.value for f in store.facts_about(talk.db, None, ["user"], ["home"]) if f.current]


def test_an_imported_fact_is_its_personas_alone_until_approved(talk, learned):
    fact = imported(learned, "I live in Porto")
    assert (homes(learned), homes(talk), talk.facts()) == (["Porto"], [], [])
    assert "Porto" not in talk.say("where do I live?")
    learned.knowledge.confirm_fact(fact.id)
    assert homes(talk) == ["Porto"]


def test_an_import_replaces_a_shared_fact_only_once_approved(talk, learned):
    talk.say("I live in Graz")
    fact = imported(learned, "I live in Porto", datetime.max)
    assert homes(talk) == ["Graz"]
    learned.knowledge.confirm_fact(fact.id)
    assert homes(talk) == homes(learned) == ["Porto"]


def test_telling_one_persona_overtakes_anothers_import(talk, learned):
    imported(learned, "I live in Porto")
    talk.say("I live in Graz")
    assert homes(learned) == ["Graz"]


def test_telling_an_imported_fact_again_approves_it(talk, learned):
    imported(learned, "I live in Porto")
    learned.say("I live in Porto")
    assert homes(talk) == ["Porto"]


@pytest.fixture
def upgraded(talk):
    """A store in which the older reader took "i live in bed" for a move."""

    def build(**last):
        for text, value, time, rest in (
            ("I live in Leeds", "Leeds", datetime(2019, 1, 1), {"ended": LONG_AGO}),
            ("i live in bed these days lol", "Bed", LONG_AGO, last),
        ):
            saved = conversations.add_message(talk.db, talk.conversation, "user", "Me", text)
            parts = {"relation": "home", "value": value, "said": text, "time": time} | rest
            fact = Fact(text=f"I live in {value}.", node="user", message_id=saved.id, **parts)
            store.add_fact(talk.db, fact, value.lower())
        for statement in m008_fact_reading.STEPS:
            if statement.startswith("UPDATE"):
                talk.db.execute(statement)
        return talk

    return build


def test_an_old_misreading_goes_to_review_and_what_it_replaced_returns(upgraded):
    talk = upgraded()
    assert homes(talk) == ["Leeds"]
    (doubted,) = [fact for fact in talk.facts() if fact.needs_review]
    talk.knowledge.confirm_fact(doubted.id)
    assert homes(talk) == ["Bed"]


@pytest.mark.parametrize("standing", [{"pinned": True}, {"origin": "import"}])
def test_an_old_fact_that_was_pinned_or_approved_stands(upgraded, standing):
    assert homes(upgraded(**standing)) == ["Bed"]


def test_facts_are_encoded_again_for_a_new_encoder(talk):
    talk.add("I play the cello", about="user")
    store.set_vectors(talk.db, "an older one", [(fact, b"") for fact in talk.facts()])
    index = FactIndex(talk.db)
    index.encode_new(talk.persona.id)
    assert [fact.value for fact, _ in index.nearest(None, "music", 1)] == ["the cello"]
