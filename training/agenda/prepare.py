"""Write the examples: `python -m training.agenda.prepare [COUNT]`.

They are the written lines, real turns with no date, labelled ones with, CLINC150's queries, and
the reader's questions, which are memory's to answer.
"""

import json
import lzma
import random
import re
import sys
from collections.abc import Iterator

from desktop_chat.knowledge.agenda.reading import context
from training.agenda import real
from training.agenda.lines import EXAMPLES, FOLDER, Example, Span, filled, sections, unmarked
from training.agenda.real import Turn
from training.data import data_path

_SHARES = {"plans": 18, "none": 17, "moves": 10, "asks when": 8, "asks what is on": 5}
_SHARES |= {"cancels": 5, "reminds": 5, "completes": 4, "happened": 3, "asks whether": 3}
_OTHER_SHARE, _REAL_SHARE, _CLINC_SHARE, _MEMORY_SHARE = 1.6, 0.2, 0.03, 0.07
_LONGEST = 140
_RUNNING_ON = (",", ", because", ", and", ", so", ", but", " and")
_CLINC_ACTS = {"date": "asks the date", "calendar": "asks what is on"}
_CLINC_ACTS["reminder"] = "asks for reminders"
_CLINC_UNSURE = re.compile(r"calendar|remind|todo|time|meeting|reserv|alarm|greeting|book|pto|due")
_OF_NO_PLAN = re.compile(
    r"(?i)(what|which|whose|why|who|how)\b(?!.*(ing|plan|long|year|month|day))"
)


def memory_questions() -> Iterator[Example]:
    for file in sorted((FOLDER.parent / "reader" / "questions").glob("*.txt")):
        for line in file.read_text("utf-8").splitlines():
            question = line.split(" | ")[1]
            if _OF_NO_PLAN.match(question) and real.is_ordinary(question):
                yield Example("", question, "none", [])


def clinc() -> Iterator[Example]:
    queries = json.loads(lzma.decompress(data_path("clinc150", "data_full.json.xz").read_bytes()))
    for text, intent in queries["train"]:
        if intent in _CLINC_ACTS:
            yield from [Example("", text, _CLINC_ACTS[intent], None)] * 8
        elif not _CLINC_UNSURE.search(intent) and not re.search(r"when|\bdid i|long", text):
            yield Example("", text, "none", [])


def written(act: str, line: str, turns: list[Turn], rng: random.Random) -> Example:
    before, _, line = line.rpartition(" >> ")
    asks = act.startswith("asks") or bool(re.match(r"\W*(Wh|How|Do |Are |Is |Can|Should)", line))
    if act not in ("greets", "dates") and not before:
        line = _with_asides(act, line, asks, turns, rng)
    marked = filled(line, rng)
    if marked[-1] not in "?!.":
        marked += rng.choice(("?", "?", "?", "", "", "??") if asks else (".", ".", "", "", "!"))
    text, spans = unmarked(marked)
    style = rng.random()
    text = text.lower() if style < 0.35 else text[0].upper() + text[1:] if style < 0.9 else text
    if rng.random() < 0.15 and "'" in text:
        gone = text.index("'")
        spans = [(a - (a > gone), b - (b > gone), tag) for a, b, tag in spans]
        text = text.replace("'", "", 1)
    if rng.random() < 0.08 and len(text) > 20:
        text = _mistyped(text, spans, rng)
    before = before or "{reply}" * (rng.random() < 0.25)
    before = unmarked(filled(before, rng))[0] or rng.choice(turns).before * (rng.random() < 0.6)
    return Example(before, text, act, [] if act == "none" else spans)


def _with_asides(act: str, line: str, asks: bool, turns: list[Turn], rng: random.Random) -> str:
    """People seldom say only the one thing."""
    first, last = (_aside(rng.choice(turns).text) for _ in range(2))
    start, end = rng.random(), rng.random()
    if start < 0.22:
        line = f"{'{asker}' if asks else '{opener}'} {line}"
    elif start < 0.34:
        line = f"{first}{rng.choice(('.', ',', '. Anyway', ' and', ' so'))} {line}"
    if 0.5 < end < 0.62:
        return f"{line}{rng.choice(_RUNNING_ON)} {last[:1].lower()}{last[1:]}"
    if asks:
        return line + " {tail}" * (end < 0.12)
    if end < 0.2 and act != "reminds":
        return line + (" {closer}" if act in ("plans", "none") else " {reason}")
    return f"{line}. {last}" if end > 0.9 else line


def _aside(turn: str) -> str:
    sentence = re.split(r"(?<=[.!?])\s", turn)[0]
    return re.sub(r"[()\[\]{}|]", "", " ".join(sentence.split()[:20])).rstrip(".")


def _mistyped(text: str, spans: list[Span], rng: random.Random) -> str:
    """With two letters swapped, outside the spans."""
    at = rng.randrange(len(text))
    pair = text[at : at + 2]
    is_free = pair.isalpha() and not any(start - 1 <= at < end for start, end, _ in spans)
    return text[:at] + pair[::-1] + text[at + 2 :] if is_free else text


def examples(count: int, rng: random.Random) -> list[Example]:
    every = [turn for _, turn in real.turns(held_out=False)]
    turns = [turn for turn in every if len(turn.text) < _LONGEST and real.is_ordinary(turn.text)]
    lines = sections("telling") | sections("asking") | sections("other")
    acts = rng.choices(
        list(lines),
        [_SHARES.get(act, _OTHER_SHARE) for act in lines],
        k=round(count * (1 - _REAL_SHARE - _CLINC_SHARE)),
    )
    found = [written(act, rng.choice(lines[act]), turns, rng) for act in acts]
    found += [
        Example(before * (rng.random() < 0.6), text, "none", [])
        for before, text in rng.sample(turns, round(count * _REAL_SHARE))
    ]
    labels = real.labels()
    for turn in {turn.key: turn for turn in every if turn.key in labels}.values():
        found.append(Example(turn.before * (rng.random() < 0.6), turn.text, *labels[turn.key]))
    found += rng.choices(list(memory_questions()), k=round(count * _MEMORY_SHARE))
    return found + rng.sample(list(clinc()), round(count * _CLINC_SHARE))


def main() -> None:
    found = examples(int(sys.argv[1]) if sys.argv[1:] else 7000, random.Random(1))
    found = [one._replace(before=context(one.before)) for one in found]
    EXAMPLES.parent.mkdir(parents=True, exist_ok=True)
    EXAMPLES.write_bytes(lzma.compress(json.dumps(found).encode(), preset=2))


if __name__ == "__main__":
    main()
