import pytest

from desktop_chat.core.errors import UserError
from desktop_chat.importers.replies import read_reply_pairs


def test_reply_tables_report_incomplete_rows(save):
    notes = []
    path = save("My replies\nReply;Prompt\nNA;any news?\n;lonely\n", encoding="utf-16")
    assert read_reply_pairs(path, notes=notes) == [("any news?", "NA")]
    assert "Left out 1" in notes[0]


def test_each_chatterbot_statement_answers_the_one_before(save):
    path = save("conversations:\n- - Tea?\n  - No\n  - Why?\n- - Hi\n  - Hello\n")
    assert read_reply_pairs(path) == [("Tea?", "No"), ("No", "Why?"), ("Hi", "Hello")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("left,right\nhi,hello\n", "columns prompt and reply"),
        ("prompt,reply\nhi, you,hello\n", "row 1 .*quotation marks"),
        ("categories:\n- tea\n", "conversations"),
    ],
)
def test_an_unclear_reply_file_is_refused(save, content, cause):
    with pytest.raises(UserError, match=cause):
        read_reply_pairs(save(content))
