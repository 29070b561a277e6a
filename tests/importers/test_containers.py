import json
import zipfile

import pytest
from click.testing import CliRunner

from desktop_chat.cli.main import cli
from desktop_chat.core.errors import UserError
from desktop_chat.importers.exports import read_exports
from desktop_chat.importers.reading import limits, sources
from desktop_chat.importers.reading.wordings import how_tos

LOG = "25/03/2024, 10:00 - Ada: tea?\n25/03/2024, 10:01 - Bo: yes\n"


def test_a_log_is_found_at_any_depth_among_clutter(zipped, texts):
    inner = zipped({"a\\b\\чат.txt": LOG, "__MACOSX/._чат.txt": LOG.replace("tea", "junk")})
    assert texts(zipped({"x/y.zip": inner.read_bytes(), "readme": "hello"})) == ["tea?", "yes"]


def test_media_in_a_zip_is_never_opened(zipped, texts, monkeypatch):
    path = zipped({"_chat.txt": LOG, "a.JPG": b"x", "b.mp4": b"x"})
    opened, original = set(), zipfile.ZipFile.open

    def spy(archive, name, *args, **options):
        opened.add(name)
        return original(archive, name, *args, **options)

    monkeypatch.setattr(zipfile.ZipFile, "open", spy)
    assert texts(path) == ["tea?", "yes"]
    assert opened == {"_chat.txt"}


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


def test_accents_after_a_long_plain_start_survive(texts, monkeypatch):
    monkeypatch.setattr(sources, "_SAMPLE_BYTES", len(LOG))
    assert texts(LOG + "25/03/2024, 10:02 - Bo: café ☕\n")[-1] == "café ☕"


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


@pytest.mark.parametrize(
    "limit", ["MAX_MESSAGES", "MAX_FILES", "MAX_FILE_BYTES", "MAX_RECORD_CHARACTERS"]
)
def test_each_limit_refuses(zipped, monkeypatch, limit):
    path = zipped({"a": LOG + "more text", "b.jpg": ""})
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(UserError, match="passes the limit"):
        read_exports([path])


def test_a_zip_that_unpacks_to_far_more_is_refused_unread(zipped, monkeypatch):
    monkeypatch.setattr(limits, "LARGE_MEMBER_BYTES", 1000)
    with pytest.raises(UserError, match="times its size"):
        read_exports([zipped({"a": "a" * 1_000_000})])


def test_zips_nested_too_deeply_are_refused(zipped):
    path = zipped({"log": LOG})
    for _ in range(limits.MAX_ZIP_DEPTH):
        path = zipped({"in.zip": path.read_bytes()})
    with pytest.raises(UserError, match="nested more than 3"):
        read_exports([path])


def test_preview_prints_messages_reports_skips_and_stores_nothing(save, home):
    path = save(LOG + "25/03/2024, 10:02 - Bo: <Media omitted>\n")
    result = CliRunner().invoke(cli, ["preview", str(path), "--json"])
    assert json.loads(result.stdout.splitlines()[0]) == {
        "conversation": "Ada & Bo (WhatsApp)",
        "sender": "Ada",
        "text": "tea?",
        "time": "2024-03-25T10:00:00",
    }
    assert "Skipped: 1 media" in result.stderr
    assert "2024-03-25 10:01  Bo: yes" in CliRunner().invoke(cli, ["preview", str(path)]).stdout
    assert not home.exists()


def test_the_manual_gives_the_same_steps_as_the_wizard(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "importing.md").read_text("utf-8")
    assert how_tos()
    assert [how.app for how in how_tos() if how.steps not in manual] == []
