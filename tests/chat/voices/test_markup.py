import pytest

from desktop_chat.chat.discretion.markup import as_seen, without_codes
from desktop_chat.chat.voices.history import only_new
from desktop_chat.core.records import Message, SavedMessage


@pytest.mark.parametrize(
    ("written", "learned"),
    [
        ("ok :slightly_smiling_face:", "ok 🙂"),
        (":+1::skin-tone-3: done:tada:", "👍🏼 done🎉"),
        ("<@123456789> ship it <:our_boat:987654321> :our_dog:", "ship it"),
    ],
)
def test_codes_are_learned_as_emoji_or_not_at_all(written, learned):
    assert without_codes(written) == learned


@pytest.mark.parametrize(
    "typed", ["at 10:30:45", "std::map::find", "1:100:2", ":) and :D", "a:b:c"]
)
def test_other_colons_stay(typed):
    assert as_seen(typed) == without_codes(typed) == typed


def test_a_message_that_was_stored_with_its_code_is_not_added_again():
    messages = [Message("Oda", "hi :wave:", None), Message("Oda", "bye :wave:", None)]
    stored = [SavedMessage(1, 1, "persona", "Oda", "hi :wave:", None)]
    fresh = only_new(messages, stored, lambda text: False, masked=True)
    assert [message.text for message in fresh] == ["bye 👋"]
