import pytest

pytestmark = pytest.mark.usefixtures("piece_size")


def test_chatterbot_statements_stay_text(rows):
    corpus = """conversations:
- - No
  - 18:30
  - Rule: it's this: be kind
- - *waves* hi
  - - on
"""
    assert [row[:2] for row in rows(corpus)] == [
        ("user", "No"),
        ("assistant", "18:30"),
        ("user", "Rule: it's this: be kind"),
        ("user", "*waves* hi"),
        ("assistant", "on"),
    ]


def test_chatterbot_conversations_without_their_key(texts):
    assert texts("categories:\n- tea\n- - Milk?\n  - Please\n") == ["Milk?", "Please"]
