from types import SimpleNamespace

import pytest

from desktop_chat.core.errors import UserError
from desktop_chat.models.larger.downloading import download, downloaded_file, partial_files


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_cancelled_download_resumes(publisher, takes_ranges):
    publisher.takes_ranges, steps = takes_ranges, download()
    done, total = next(steps)
    steps.close()
    assert 0 < done < total and not downloaded_file().exists()
    assert list(download())[-1] == (total, total)
    assert publisher.starts == [0, done]
    assert downloaded_file().read_bytes() == publisher.content
    assert partial_files() == []


def test_a_broken_connection_keeps_what_arrived(publisher):
    publisher.breaks_at = 200_000
    with pytest.raises(UserError, match="carries on"):
        list(download())
    publisher.breaks_at = None
    list(download())
    assert publisher.starts == [0, 200_000]
    assert downloaded_file().read_bytes() == publisher.content


def test_a_damaged_download_is_thrown_away(publisher):
    publisher.content = publisher.content[::-1]
    with pytest.raises(UserError, match="damaged"):
        list(download())
    assert not downloaded_file().exists() and partial_files() == []


def test_a_full_disk_is_refused_before_anything_is_fetched(publisher, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=10))
    with pytest.raises(UserError, match="Free 1 MB"):
        list(download())
    assert publisher.starts == []
