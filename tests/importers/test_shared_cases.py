"""The format cases that lie beside the corpora, where a checkout has them."""

import json
import os
from pathlib import Path

import pytest

from desktop_chat.importers.cards import read_card
from desktop_chat.importers.exports import read_exports

DATA = os.environ.get("DESKTOP_CHAT_DATA") or Path(__file__).parents[3] / "shared" / "data"
CASES = Path(DATA).parent / "formats" / "cases"
SUFFIX = ".expected.json"

pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason="no formats/cases beside the corpora")


def cases(folder):
    return [Path(str(path).removesuffix(SUFFIX)) for path in sorted(folder.glob(f"*{SUFFIX}"))]


def expected(case):
    return json.loads(Path(f"{case}{SUFFIX}").read_text("utf-8"))


@pytest.mark.parametrize("case", cases(CASES), ids=os.path.basename)
def test_export_reads_exactly(case):
    assert expected(case) == [
        {"sender": m.sender, "text": m.text, "time": m.time and m.time.isoformat()}
        for m in read_exports([case]).messages
    ]


@pytest.mark.parametrize("case", cases(CASES / "cards"), ids=os.path.basename)
def test_card_reads_exactly(case):
    card = read_card(case)
    assert expected(case) == {
        "name": card.name,
        "description": card.description,
        "first_message": card.first_message,
        "examples": [{"sender": turn.sender, "text": turn.text} for turn in card.examples],
    }
