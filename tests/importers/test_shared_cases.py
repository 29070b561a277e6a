"""The format cases that lie beside the corpora, where a checkout has them."""

import json
import os
from pathlib import Path

import pytest

from desktop_chat.importers.cards import read_card
from desktop_chat.importers.exports import read_exports

DATA = os.environ.get("DESKTOP_CHAT_DATA") or Path(__file__).parents[3] / "shared" / "data"
FORMATS = Path(DATA).parent / "formats"
SUFFIX = ".expected.json"

pytestmark = pytest.mark.skipif(not FORMATS.is_dir(), reason="no formats folder beside the corpora")


def cases(folder):
    found = sorted(FORMATS.glob(f"*/{folder}*{SUFFIX}"))
    return [Path(str(path).removesuffix(SUFFIX)) for path in found]


def expected(case):
    return json.loads(Path(f"{case}{SUFFIX}").read_text("utf-8"))


@pytest.mark.parametrize("case", cases(""), ids=os.path.basename)
def test_export_reads_exactly(case):
    assert expected(case) == [
        {"sender": m.sender, "text": m.text, "time": m.time and m.time.isoformat()}
        for m in read_exports([case]).messages
    ]


@pytest.mark.parametrize("case", cases("cards/"), ids=os.path.basename)
def test_card_reads_exactly(case):
    card = read_card(case)
    assert expected(case) == {
        "name": card.name,
        "description": card.description,
        "first_message": card.first_message,
        "examples": [{"sender": turn.sender, "text": turn.text} for turn in card.examples],
    }
