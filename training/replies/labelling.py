"""Collecting labelled candidates for the judge: `python -m training.replies.labelling STEP NAME`.

`sample` draws conversations, gathers the app's own candidates for each, and
writes runs/judging/NAME.sheet. The labeller writes NAME.labels, a line for each conversation: its
number, then a digit for each reply. `keep` joins the two in judged/NAME.jsonl.
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from desktop_chat.chat.writing.evidence import gather
from desktop_chat.chat.writing.lives import Life
from desktop_chat.chat.writing.loading import shipped_writer
from desktop_chat.chat.writing.pool import Pool
from desktop_chat.chat.writing.repeats import Repetition
from desktop_chat.core.records import Persona
from desktop_chat.models.encoders.minilm import shared_encoder
from desktop_chat.models.scorers.scores import judge
from training.corpora.cleaning import cleaned, fingerprint
from training.corpora.everyday import starter_facts, written_in
from training.corpora.records import Chat
from training.data import RUNS
from training.replies.judged import JUDGED

WORK = RUNS / "judging"
SHOWN = 9
SOURCES = {"empathetic_dialogues": 3, "chitchat": 3, "commonsense_dialogues": 1, "persona_chat": 1}
FRESH_SHARE = 0.75
STUDENTS = ["student-1", "student-2", "student-3"]
"""Their voices stand in for learned personas."""


def _moments(
    count: int, fresh: Sequence[Path], rng: random.Random
) -> Iterator[tuple[str, Chat, int]]:
    """A corpus, one of its chats, and the place of a message in it: mostly a later one."""
    chats = {corpus: list(cleaned(corpus)) for corpus in SOURCES}
    ours = [Chat(one.turns, ("", one.voice)) for file in fresh for one in written_in(file)]
    rng.shuffle(ours)
    for corpus in rng.choices(list(SOURCES), list(SOURCES.values()), k=count):
        corpus = "" if ours and rng.random() < FRESH_SHARE else corpus
        chat = rng.choice(chats[corpus]) if corpus else ours.pop()
        places = range(0, min(len(chat.turns), 15), 2)
        if not corpus and len(chat.turns) % 2:
            places = places[-1:]  # It was written to end on the message to answer.
        yield corpus, chat, rng.choices(places, [1, *[2] * (len(places) - 1)])[0]


def _case(corpus: str, chat: Chat, at: int, rng: random.Random, judged: bool) -> dict[str, Any]:
    """If `judged`, the candidates that the judge likes best, which shows it its worst mistakes."""
    turns = list(chat.turns[: at + 1])
    voice = rng.choice(STUDENTS if corpus == "chitchat" else ["mira", "mira", "theo", "juno"])
    voice = voice if corpus else chat.voices[1]
    facts, encode, writer = [], shared_encoder().encode, shipped_writer(voice)
    if known := starter_facts().get(voice):
        nearest = [known[n] for n in (-encode(known) @ encode(turns[-1:])[0]).argsort()]
        facts = [*Life(voice, known).bearing_on(turns, 2), *nearest][:3]
    persona = Persona(0, voice.title(), "starter" if known else "learned", voice, None, "", "")
    # What was written for this very conversation would be no test.
    is_fresh, own = Repetition(turns[1::2], turns[-1]).is_fresh, set(map(str.lower, chat.turns))
    keep = lambda text: is_fresh(text) and text.lower() not in own  # noqa: E731
    pool = Pool(writer, persona, turns, facts, keep, rng)
    found = list({one.text: one for one in (*pool.sampled(0.5), *pool.written())}.values())
    if judged:
        sensible, specific = judge(gather(writer, turns, facts, found)).T
        found = [found[n] for n in (-sensible * (1 + specific)).argsort()[:SHOWN]]
    replies = [
        one.text if one.origin == "sampled" else (*one[:2], *(round(x, 3) for x in one[2:]))
        for one in rng.sample(found, min(SHOWN if judged else SHOWN + 1, len(found)))
    ]
    told = f"{corpus}:{fingerprint(chat)}:{at}" if corpus else turns
    return {"turns": told, "shown": turns[-3:], "voice": voice, "facts": facts, "replies": replies}


def write_sheet(name: str, count: int, fresh: Sequence[Path], *, judged: bool) -> None:
    rng = random.Random(name)
    cases = [_case(*moment, rng, judged) for moment in _moments(count, fresh, rng)]
    WORK.mkdir(parents=True, exist_ok=True)
    with (WORK / f"{name}.sheet").open("w", encoding="utf-8") as sheet:
        for number, case in enumerate(cases):
            *earlier, last = (" ".join(turn.split()[-45:]) for turn in case.pop("shown"))
            print(f"#{number}", *(f"({turn})" for turn in earlier), last, file=sheet)
            for place, reply in enumerate(case["replies"], 1):
                text = reply if isinstance(reply, str) else reply[0]
                print(f" {place} {' '.join(text.split())}", file=sheet)
    (WORK / f"{name}.json").write_text(json.dumps(cases))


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
    parser.add_argument("--count", type=int, default=150, help="of conversations on the sheet")
    parser.add_argument("--fresh", type=Path, nargs="*", default=[], help="untrained conversations")
    parser.add_argument("--all", action="store_true", help="not just the judge's best")
    options = parser.parse_args()
    if options.step == "sample":
        write_sheet(options.name, options.count, options.fresh, judged=not options.all)
    else:
        keep(options.name)
