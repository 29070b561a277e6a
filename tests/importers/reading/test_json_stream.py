import json

import pytest

from desktop_chat.core.errors import UserError
from desktop_chat.importers.exports import read_exports
from desktop_chat.importers.reading import json_stream

NOON = 1711368000


def telegram(text, **more):
    return {"type": "message", "date_unixtime": str(NOON), "from": "Ada", "text": text} | more


@pytest.mark.parametrize("chunk", [1, 7, 64])
def test_records_may_straddle_the_pieces_read(texts, monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "CHUNK_CHARACTERS", chunk)
    said = [f'"😀" \\ {n}' for n in range(20)]
    assert texts({"id": 1234567.5, "messages": list(map(telegram, said)), "x": None}) == said


def test_a_document_with_a_record_on_each_line_keeps_its_title(save):
    lines = ",\n".join(json.dumps(telegram(text)) for text in "abcd")
    export = read_exports([save(f'{{"name": "Bo", "messages": [\n{lines}\n]}}')])
    assert (export.messages[0].conversation, export.skipped) == ("Bo (Telegram)", {})


def test_cut_off_json_is_refused_with_its_line(rows):
    with pytest.raises(UserError, match=r"export: .*cut short at line 5"):
        rows('{\n"messages": [\n{\n"type": "message",\n"text": "hel')
