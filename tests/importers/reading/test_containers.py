import zipfile

import pytest

from desktop_chat.core.errors import UserError
from desktop_chat.importers.exports import read_exports
from desktop_chat.importers.reading import limits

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
