import base64
import json
import struct
import zlib

import pytest

from desktop_chat.core.errors import UserError
from desktop_chat.importers.cards import read_card
from desktop_chat.importers.replies import read_reply_pairs

FIELDS = {
    "name": "Zoë",
    "description": None,
    "first_mes": "Hello, {{user}}.",
    "mes_example": "<start>\r\n<USER>: hi\r\nzoë: one\r\ntwo\r\n<START>\n{{Char}}: again",
}


def png(*chunks):
    body = b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in [(b"IDAT", b"pixels"), *chunks, (b"IEND", b"")]
    )
    return b"\x89PNG\r\n\x1a\n" + body


CARD = base64.b64encode(json.dumps({"spec": "chara_card_v3", "data": FIELDS}).encode())
OLDER = (b"tEXt", b"chara\0" + base64.b64encode(b'{"name": "Old", "description": ""}'))


@pytest.mark.parametrize(
    "content",
    [
        FIELDS,
        {"spec": "chara_card_v2", "data": FIELDS},
        png((b"tEXt", b"ccv3\0" + CARD), OLDER),
        png((b"zTXt", b"chara\0\0" + zlib.compress(CARD))),
        png((b"iTXt", b"chara\0\0\0en\0\0" + CARD.rstrip(b"="))),
        png((b"iTXt", b"chara\0\1\0\0\0" + zlib.compress(CARD))),
    ],
    ids=["v1", "v2", "two chunks", "zTXt", "iTXt", "compressed iTXt"],
)
def test_every_kind_of_card_reads_alike(save, content):
    card = read_card(save(content))
    assert (card.name, card.description, card.first_message) == ("Zoë", "", "Hello, {{user}}.")
    assert [(turn.sender, turn.text) for turn in card.examples] == [
        ("user", "hi"),
        ("char", "one\ntwo"),
        ("char", "again"),
    ]


def test_a_charx_is_a_zipped_card(zipped):
    assert read_card(zipped({"card.json": {"data": FIELDS}, "a.png": b""})).name == "Zoë"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (png(), "picture holds no character card"),
        ('{\n"name": "Zoë",\n}', "line 3"),
        ({"name": "a package", "version": 1}, "no character card"),
        ({"description": "nameless"}, "no name"),
    ],
)
def test_what_is_no_card_is_refused(save, content, cause):
    with pytest.raises(UserError, match=f"export: .*{cause}"):
        read_card(save(content))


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
