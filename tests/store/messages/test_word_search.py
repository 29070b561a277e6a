from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from desktop_chat.knowledge.erasure.phrases import has_word_that
from desktop_chat.store.facts_erasure import messages_holding
from desktop_chat.store.messages.conversations import add_message, start_conversation
from desktop_chat.store.personas import add_persona

PARTS = ["rose", "Rose", "rosé", "ROSE", "pri", "7", "or", " ", " ", "_", "'", "’", "\n", '"', "ß"]
texts = st.lists(st.sampled_from(PARTS), min_size=1, max_size=6).map("".join)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.lists(texts, max_size=6), st.sampled_from(["rose", "rosé", "rose_7", "7", "or"]))
def test_an_erase_finds_through_the_index_what_reading_every_message_would(db, added, word):
    db.execute("SAVEPOINT example")
    chat = start_conversation(db, add_persona(db, "Pat", kind="custom", voice="").id).id
    saved = [add_message(db, chat, "user", "Me", text) for text in added]
    may_hold = has_word_that(word.__eq__)
    found = [message.text for message, _ in messages_holding(db, may_hold)]
    db.conn.rollback()
    assert found == [message.text for message in saved if may_hold(message.text)]
