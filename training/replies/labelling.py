"""Collecting labelled samples for the judge: `python -m training.replies.labelling STEP NAME`.

`sample` answers the conversations in runs/judging/NAME.txt (a message a line, a blank line between
conversations) and writes NAME.sheet. The labeller writes NAME.labels, a line for each message: its
number, then a digit for each reply. `keep` joins the two in judged/NAME.jsonl.
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from desktop_chat.chat.writing.repeats import Repetition
from desktop_chat.chat.writing.sampling import Writer
from desktop_chat.core import paths
from desktop_chat.models.encoders.minilm import shared_encoder
from desktop_chat.models.reply.decoding import Decoder
from training.corpora.everyday import messages, starter_facts
from training.corpora.records import letters
from training.data import RUNS

JUDGED = Path(__file__).parent / "judged"
WORK = RUNS / "judging"
VOICES = ["mira"] * 5 + ["theo", "theo", "juno", "juno", "everyday", "student-1", "student-2"]
"""The students stand in for learned personas."""
SHOWN = 8


def sample(conversations: list[list[str]], rng: random.Random) -> Iterator[dict[str, Any]]:
    decoder, all_facts = Decoder.load(paths.resource("reply_model")), starter_facts()
    tested = {letters(text) for name in ("test", "long_chat") for text in messages(name)}
    encode = shared_encoder().encode
    for conversation in conversations:
        voice = rng.choice(VOICES)
        turns: list[str] = []
        known = all_facts.get(voice, [])
        for text in (text for text in conversation if letters(text) not in tested):
            facts = [known[n] for n in (-encode(known) @ encode([text])[0]).argsort()[:3]]
            fresh = Repetition(turns[1::2], text).is_fresh
            ranked = Writer(decoder, voice).candidates(
                [*turns, text],
                facts,
                rng.getrandbits(32),
                may_shorten=True,
                keep=fresh,
                shortlist=SHOWN,
            )
            replies = [candidate.text for candidate in ranked]
            if len(replies) >= SHOWN:
                shown = rng.sample(replies[:SHOWN], SHOWN)
                yield {"turns": [*turns, text], "voice": voice, "facts": facts, "replies": shown}
                turns += [text, replies[0]]


def write_sheet(name: str) -> None:
    blocks = (WORK / f"{name}.txt").read_text("utf-8").strip().split("\n\n")
    cases = list(sample([block.strip().splitlines() for block in blocks], random.Random(name)))
    (WORK / f"{name}.json").write_text(json.dumps(cases))
    with (WORK / f"{name}.sheet").open("w", encoding="utf-8") as sheet:
        for number, case in enumerate(cases):
            *earlier, last = case["turns"][-3:]
            print(f"#{number}", *(f"({turn})" for turn in earlier), last, file=sheet)
            for place, reply in enumerate(case["replies"], 1):
                print(f" {place} {' '.join(reply.split())}", file=sheet)


def keep(name: str) -> None:
    cases = json.loads((WORK / f"{name}.json").read_text())
    lines = []
    for number, digits in map(str.split, (WORK / f"{name}.labels").read_text().splitlines()):
        case = cases[int(number)]
        if len(digits) != len(case["replies"]) or set(digits) - set("012"):
            raise SystemExit(f"Message {number} needs {len(case['replies'])} digits from 0 to 2.")
        lines.append(json.dumps(case | {"labels": digits}, ensure_ascii=False) + "\n")
    (JUDGED / f"{name}.jsonl").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["sample", "keep"])
    parser.add_argument("name")
    options = parser.parse_args()
    (write_sheet if options.step == "sample" else keep)(options.name)
