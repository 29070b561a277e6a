import base64
import json
import struct
import zlib

import pytest

from desktop_chat.core.errors import UserError
from desktop_chat.importers.cards import read_card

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


def test_a_charx_may_lie_behind_a_jpeg(save, zipped):
    charx = zipped({"card.json": {"spec": "chara_card_v3", "data": FIELDS}})
    assert read_card(save(b"\xff\xd8\xff\xe0 picture" + charx.read_bytes())) == read_card(charx)


def test_examples_may_follow_the_description(save):
    description = "A ferryman.\n<START>\n{{user}}: fare?\nOz: Two coins."
    card = read_card(save({"name": "Oswin", "nickname": "Oz", "description": description}))
    assert [turn.text for turn in card.examples] == ["fare?", "Two coins."]
    assert card.about == "A ferryman."
