import pytest

from desktop_chat.core.errors import UserError
from desktop_chat.importers.exports import read_exports


def log(*bodies):
    return "".join(f"25/03/2024, 10:{at:02} - {body}\n" for at, body in enumerate(bodies))


LOOKALIKE = log(*(f"Ada > thought {n}" for n in range(8)), "Bo > note: bring cash")


def test_a_file_that_is_mostly_not_understood_is_refused(rows, json_lines):
    with pytest.raises(UserError, match=r"WhatsApp.*8 of its 9 entries"):
        rows(LOOKALIKE)
    with pytest.raises(UserError, match="9 of its 11 entries"):
        rows(log("Ada: hi", "Bo left") + "10:02 | Ada | more\n" * 9)
    with pytest.raises(UserError, match="3 of its 4 entries"):
        rows(json_lines({"sender": "Ada", "text": "hi"}, *[{"by": "Bo", "text": "yo"}] * 3))


def test_in_a_zip_such_a_file_is_reported_and_the_rest_is_read(zipped):
    export = read_exports([zipped({"odd.txt": LOOKALIKE, "chat.txt": log("Ada: hi")})])
    assert len(export.messages) == 1
    assert "odd.txt" in export.notes[0]


@pytest.mark.parametrize(
    "filler", ["Bo: <Media omitted>", "Cy joined using this group's invite link", "Cy saiu"]
)
def test_a_chat_of_mostly_media_or_notices_is_read(texts, filler):
    assert texts(log("Ada: hi", *[filler] * 20)) == ["hi"]
