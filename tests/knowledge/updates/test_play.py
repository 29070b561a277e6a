"""The policy for games, jokes and pasted text, with each message's meaning given."""

from datetime import datetime, timedelta

import pytest

from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.reader.clauses import Reading
from desktop_chat.knowledge.updates import play
from desktop_chat.store.messages import conversations


@pytest.fixture
def marks(monkeypatch):
    monkeypatch.setattr(play, "reading_of", lambda text, _: Reading([], text))

    def of(*meanings, minutes_apart=1):
        said = []
        for at, meaning in enumerate(meanings):
            time = datetime(2020, 1, 1) + timedelta(minutes=at * minutes_apart)
            parts = at, 1, "user", "Me", meaning, time
            mark = "play" if play.is_play([*said, SavedMessage(*parts)]) else None
            said += [SavedMessage(*parts, mark=mark), SavedMessage(at, 1, "persona", "", "", time)]
        return "".join("P" if message.mark else "-" for message in said[::2])

    return of


def test_a_game_lasts_until_it_is_closed(marks):
    assert (
        marks("earnest", "opens_game", "earnest", "earnest", "closes_game", "earnest") == "-PPP--"
    )


def test_a_game_left_open_ends_by_itself(marks):
    assert marks("opens_game", "earnest", minutes_apart=31) == "P-"
    assert marks("opens_game", *["earnest"] * 22) == "P" * (play.LONGEST_GAME + 1) + "--"


def test_a_joke_or_pasted_text_is_one_message(marks):
    assert marks("joke", "earnest", "pasted", "earnest") == "P-P-"
    assert marks("announces", "earnest", "earnest") == "-P-"


def test_taking_back_undoes_a_message_and_can_be_undone(talk):
    talk.say("I live in Ghent")
    talk.say("I live in Paris")
    talk.say("just kidding")
    assert [(fact.value, fact.current) for fact in talk.facts()] == [("Ghent", True)]
    said = conversations.latest_messages(talk.db, talk.conversation, 10)
    assert [message.text for message in said if message.mark] == ["I live in Paris"]
    (change,) = talk.changes
    talk.knowledge.undo(change)
    assert talk.triples() == {("user", "home", "Paris")}


def test_a_marked_message_teaches_nothing(talk):
    message = SavedMessage(1, talk.conversation, "user", "Me", "I live in Oslo", None, mark="wrong")
    assert talk.knowledge.understand(talk.persona, message, []) == []
