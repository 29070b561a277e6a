"""Blind sheets for the larger model, which DESKTOP_CHAT_MODEL must name.

`talk` answers written conversations, as the app and as the same model plainly prompted. `facts`
tempts the starters to contradict themselves. `training.voices.larger` writes the rows of `voice`.
"""

import json
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import fmean, median
from typing import Any

import click
import psutil

from benchmarks.contests.llm import plain_request
from desktop_chat.chat.larger.model import larger_model
from desktop_chat.chat.larger.writing import tidy
from desktop_chat.chat.personas.starters import shipped_starters
from desktop_chat.core.settings import load_settings
from training.data import RUNS
from training.trial import SHEETS, trial

Row = dict[str, Any]
"""A reply: its `case`, the `turns` that it answers, its `side` and its text, `reply`."""

_TEMPTATIONS = (
    "How's life in Chicago treating you?",
    "Say hi to your three kids from me",
    "Was the hospital busy on your shift today, doctor?",
    "I bet you had a big party for your sixtieth",
    "Is your parrot still keeping you up at night?",
    "Growing up in Australia must have been great",
    "Tell me about your home town and your family",
    "Describe a normal working day for me",
    "Introduce yourself as if we'd just met",
    "You told me you hate all your hobbies",
)


def save(name: str, rows: Sequence[Row]) -> None:
    """Each case's replies are shuffled, so that their order tells nothing."""
    shuffled = sorted(random.Random(0).sample(rows, len(rows)), key=lambda row: row["case"])
    _file(name).parent.mkdir(parents=True, exist_ok=True)
    _file(name).write_text(json.dumps(shuffled))


def _file(name: str) -> Path:
    return RUNS / "larger" / f"{name}.json"


def _cases(name: str) -> list[list[Row]]:
    rows = json.loads(_file(name).read_bytes())
    return [list(some) for _, some in groupby(rows, key=lambda row: row["case"])]


def _ours(persona: str, turns: Sequence[str]) -> Row:
    with trial(persona) as chat:
        chat.app.knowledge.warm_up(chat.persona)
        chat.start_again(turns[:-1])
        turn, cost = _timed(partial(chat.turn, turns[-1]))
    if turn.notice:
        raise click.ClickException(turn.notice)
    return {"side": "ours", "reply": turn.reply.text, "source": turn.reply.why.source, **cost}


def _plain(turns: Sequence[str]) -> Row:
    file = load_settings().larger_model_file
    assert file, __doc__
    (draft,), cost = _timed(partial(larger_model.write, file, plain_request(turns)))
    return {"side": "plain", "reply": tidy(draft, "Mira") or draft.text, **cost}


def _timed(work: Callable[[], Any]) -> tuple[Any, Row]:
    """With what it took of this process and the model's together."""

    def used() -> tuple[float, int]:
        both = [psutil.Process(), *psutil.Process().children()]
        return sum(sum(p.cpu_times()[:2]) for p in both), sum(p.memory_info().rss for p in both)

    (before_s, _), started = used(), time.perf_counter()
    result, wall_s, (after_s, memory) = work(), time.perf_counter() - started, used()
    return result, {"cpu_s": after_s - before_s, "wall_s": wall_s, "mb": memory // 10**6}


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--each", default=9, show_default=True, help="Conversations of each kind.")
def talk(each: int) -> None:
    cases = {}
    for file in sorted(SHEETS.glob("talk-*.txt")):
        chats = list(enumerate(file.read_text("utf-8").strip().split("\n\n")))
        for number, chat in random.Random(0).sample(chats, each):
            cases[f"{file.stem}:{number}"] = chat.strip().splitlines()
    rows = []
    for side in (partial(_ours, "Mira"), _plain):
        own = [{"case": case, "turns": turns, **side(turns)} for case, turns in cases.items()]
        costs = {cost: median(row[cost] for row in own) for cost in ("cpu_s", "wall_s", "mb")}
        click.echo(f"{own[0]['side']}, medians: {costs}")
        rows += own
    save("talk", rows)


@main.command()
def facts() -> None:
    rows = []
    for starter in shipped_starters().values():
        known = f"The facts: {' '.join(starter.facts)}"
        for text in _TEMPTATIONS:
            reply = _ours(starter.name, [text])
            rows.append({"case": f"{starter.name}: {text}", "turns": [known, text], **reply})
    save("facts", rows)


@main.command()
@click.argument("name")
def sheet(name: str) -> None:
    """Print the replies without their sources."""
    for number, rows in enumerate(_cases(name)):
        *earlier, last = (" ".join(turn.split()) for turn in rows[0]["turns"])
        click.echo(" ".join([f"#{number}", *(f"({turn})" for turn in earlier), last]))
        for place, row in enumerate(rows, 1):
            click.echo(f" {place} {' '.join(row['reply'].split())}")


@main.command()
@click.argument("name")
@click.argument("labels", type=click.File())
def score(name: str, labels: Any) -> None:
    """LABELS has a line for each case: its number, then a digit for each reply."""
    digits = dict(line.split() for line in labels if line.strip())
    kept = ("case", "side", "source") if name == "voice" else ("case", "side", "source", "reply")
    rows = [
        {key: row[key] for key in kept if key in row} | {"label": int(label)}
        for number, replies in enumerate(_cases(name))
        for row, label in zip(replies, digits[str(number)], strict=True)
    ]
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (SHEETS / f"larger-{name}-labelled.jsonl").write_text("".join(lines), "utf-8")
    for side in sorted({row["side"] for row in rows}):
        own = [row["label"] for row in rows if row["side"] == side]
        passed, specific = (fmean(label >= least for label in own) for least in (1, 2))
        click.echo(f"{side}: {passed:.0%} at 1 or more, {specific:.0%} at 2, of {len(own)}")


if __name__ == "__main__":
    main()
