import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Why
from desktop_chat.store.database import transaction
from desktop_chat.store.messages import conversations as store
from desktop_chat.store.messages.search import find_messages
from desktop_chat.store.personas import add_persona

reusing_the_store = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def chat(db):
    persona = add_persona(db, "Pia", kind="custom", voice="everyday")
    return store.start_conversation(db, persona.id)


def title(db, chat):
    return store.get_conversation(db, chat.id).title


def test_title_is_the_start_of_the_users_first_message(db, chat):
    store.add_message(db, chat.id, "persona", "Pia", "Hello!")
    assert title(db, chat) == ""
    text = "I have been\nthinking about repainting the kitchen cupboards a pale green"
    store.add_message(db, chat.id, "user", "You", text)
    assert title(db, chat) == "I have been thinking about repainting the…"


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["hi Pia!", "good thanks, how are you?", "my boiler broke. Again."], "My boiler broke"),
        (["Hey, quick question: is the market open?"], "Is the market open?"),
        (["Good morning", "ok"], "Good morning"),
        (["iPhones cost too much"], "iPhones cost too much"),
        (["..."], "..."),
    ],
)
def test_title_passes_over_small_talk(db, chat, messages, expected):
    for text in messages:
        store.add_message(db, chat.id, "user", "You", text)
    assert title(db, chat) == expected


@pytest.mark.parametrize("typed", ["wedd", "runn", "shopp", "happin", "ran shop", "runs"])
def test_search_finds_half_typed_words_and_other_forms(db, chat, typed):
    said = store.add_message(
        db, chat.id, "user", "You", "I ran: running, shopping, wedding happiness"
    )
    assert [found.message for found in find_messages(db, typed, 5)] == [said]
    store.rewrite_message(db, said.id, "nothing")
    assert not find_messages(db, typed, 5)


def test_title_keeps_no_words_of_a_rewritten_message(db, chat, home):
    message = store.add_message(db, chat.id, "user", "You", "I live in Tromsdalen")
    assert title(db, chat) == "I live in Tromsdalen"
    store.rewrite_message(db, message.id, "[erased]")
    assert title(db, chat) == "[erased]"
    assert b"in Tromsdalen" not in (home / "store.sqlite").read_bytes()


def test_a_blank_name_brings_the_automatic_title_back(db, chat):
    store.add_message(db, chat.id, "user", "You", "Good morning")
    store.rename_conversation(db, chat.id, " Plans'); -- ")
    assert store.list_conversations(db, chat.persona_id)[0].title == "Plans'); --"
    store.rename_conversation(db, chat.id, " ")
    assert title(db, chat) == "Good morning"


def test_rewriting_a_deleted_message_says_so(db, chat):
    message = store.add_message(db, chat.id, "user", "You", "Hi")
    store.delete_conversation(db, chat.id)
    with pytest.raises(UserError, match="deleted"):
        store.rewrite_message(db, message.id, "Hello")


@reusing_the_store
@given(text=st.text(st.characters(codec="utf-8")))
def test_a_message_comes_back_as_it_was_saved(db, chat, text):
    why = Why("story", (text,), 0.5, (text,), ((0.25, 0.75),))
    saved = store.add_message(db, chat.id, "persona", text, text, why)
    assert store.get_message(db, saved.id) == saved


@reusing_the_store
@given(count=st.integers(0, 25), size=st.integers(1, 9))
def test_pages_cover_a_conversation_once_in_either_direction(db, chat, count, size, monkeypatch):
    monkeypatch.setattr(store, "_PAGE", size)
    with transaction(db):
        own = store.start_conversation(db, chat.persona_id)
        saved = []
        for number in range(count):
            saved.append(store.add_message(db, own.id, "user", "You", str(number)))
            store.add_message(db, chat.id, "user", "You", "elsewhere")
    backwards = store.latest_messages(db, own.id, size)
    while backwards and (
        page := store.latest_messages(db, own.id, size, before_id=backwards[0].id)
    ):
        backwards = page + backwards
    assert backwards == list(store.all_messages(db, own.id)) == saved
