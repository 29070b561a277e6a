import json

import pytest

from desktop_chat.core.errors import UserError
from desktop_chat.core.paths import resource
from desktop_chat.importers.exports import read_exports

LOG = "25/03/2024, 10:00 - Ada: tea?\n25/03/2024, 10:01 - Bo: yes\n"


def test_a_chat_that_was_sent_as_an_attachment_is_left_out(save, texts):
    save(LOG.replace("tea", "gossip"), "other.txt")
    folder = save(LOG + "25/03/2024, 10:02 - Bo: other.txt (file attached)\n", "log.txt").parent
    assert texts(folder) == ["tea?", "yes"]


def test_a_zip_may_mix_formats_and_a_damaged_member_is_reported(zipped):
    members = {"a": LOG, "b": "sender,text\nCy,hi\n", "c.json": '{"messages": [{"te'}
    export = read_exports([zipped(members)])
    assert export.formats == ("WhatsApp", "Table")
    assert "c.json" in export.notes[0]


def test_one_of_several_zips_may_hold_only_photos(zipped):
    export = read_exports([zipped({"a.jpg": b"x"}, "photos"), zipped({"log": LOG})])
    assert len(export.messages) == 2
    assert "photos" in export.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (bytes(range(256)) * 9, "not a text file"),
        (b"PK\x03\x04 cut short", "damaged or incomplete"),
        (b"\xd0\xcf\x11\xe0", "Save it as CSV"),
        (b"SQLite format 3\0" + b"x" * 200, "database is damaged"),
        ("Dear diary\nIt rained today.\n", "not a chat export"),
        ("<html><body>hi</body></html>", "format JSON"),
        ("a,b\n1,2\n", "Name the columns sender, text"),
        ('{"name": "Zoë", "first_mes": "Hi"}', "character card"),
        ('{"theme": "dark"}', "holds no messages"),
        ('{"messages": [' + "[" * 100_000, "nested too deeply"),
        ("conversations:\n- " + "[" * 50 + "]" * 50, "nested more than"),
        ("conversations:\n- &a [x, y]\n- [*a, *a]\n", "alias"),
        ("25/03/2024, 10:00 - Ada: <Media omitted>\n", "no written messages"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_an_unusable_file_is_named_with_its_cause(save, content, cause):
    with pytest.raises(UserError, match=f"odd-one.*{cause}"):
        read_exports([save(content, "odd-one")])


def test_one_unusable_file_fails_the_whole_import(save, tmp_path):
    with pytest.raises(UserError, match=r"gone\.txt"):
        read_exports([save(LOG), tmp_path / "gone.txt"])


def test_the_manual_gives_the_same_steps_as_the_wizard(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "importing.md").read_text("utf-8")
    guides = json.loads(resource("ui", "export_guides.json").read_bytes())
    assert guides
    assert [app for app, steps in guides.items() if f"| {app} | {steps} |" not in manual] == []
