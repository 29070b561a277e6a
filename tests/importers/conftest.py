import json
import zipfile

import pytest

from desktop_chat.importers.exports import read_exports
from desktop_chat.importers.reading import sources


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or JSON data to a file. Its name says nothing of its format."""

    def save(content, name="export", encoding="utf-8"):
        path = tmp_path / "exports" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def zipped(save):
    def zipped(members, name="archive"):
        path = save(b"", name)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                is_data = isinstance(content, list | dict)
                archive.writestr(member, json.dumps(content) if is_data else content)
        return path

    return zipped


@pytest.fixture
def rows(save):
    """Read a path, or content saved to one, as (sender, text, time) with the time as text."""

    def rows(source, **options):
        path = source if hasattr(source, "exists") else save(source)
        messages = read_exports([path], **options).messages
        return [(m.sender, m.text, m.time and str(m.time)) for m in messages]

    return rows


@pytest.fixture
def texts(rows):
    return lambda source: [text for _, text, _ in rows(source)]


@pytest.fixture(params=[1_000_000, 50])
def piece_size(request, monkeypatch):
    """Every format must read the same when its records straddle the pieces of a large file."""
    monkeypatch.setattr(sources, "CHUNK_CHARACTERS", request.param)


@pytest.fixture
def json_lines():
    return lambda *records: "".join(json.dumps(record) + "\n" for record in records)
