"""Blind sheets for the larger model, which DESKTOP_CHAT_MODEL must name.

`talk` answers the conversations of `training.replies.blind`, as the app and as the same model
plainly prompted, and `pace` times the two. `facts` tempts the starters to contradict themselves.
`training.voices.larger` writes the rows of `voice`. `sheet NAME` prints replies for labelling, and
`score NAME` counts them.
"""

import json
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from statistics import fmean, median
from typing import Any

import click
import psutil

from benchmarks.contests.llm import plain_request
from desktop_chat.chat.built_in.starters import shipped_starters
from desktop_chat.chat.larger.model import larger_model
from desktop_chat.chat.turn.larger_talk import tidy
from desktop_chat.core.settings import load_settings
from training.corpora.everyday import messages
from training.data import RUNS
from training.replies.blind import cases
from training.trial import SHEETS, trial

Row = dict[str, Any]
"""A reply: its `case`, the `turns` that it answers, its `side` and its text, `reply`."""
_AT_A_STRETCH = 10


def save(name: str, part: str, rows: Sequence[Row]) -> None:
    """A sheet has all the parts that were saved under its name."""
    (folder := RUNS / "larger" / name).mkdir(parents=True, exist_ok=True)
    (folder / f"{part}.json").write_text(json.dumps(rows))


def _cases(name: str) -> list[list[Row]]:
    """Each case's replies are shuffled, so that their order tells nothing."""
    files = sorted((RUNS / "larger" / name).glob("*.json"))
    rows = [row for file in files for row in json.loads(file.read_bytes())]
    shuffled = sorted(random.Random(0).sample(rows, len(rows)), key=lambda row: row["case"])
    return [list(some) for _, some in groupby(shuffled, key=lambda row: row["case"])]


def _different(rows: Sequence[Row]) -> list[str]:
    """Sides that gave the same reply share its label."""
    return list(dict.fromkeys(row["reply"] for row in rows))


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
@click.argument("split", type=click.Choice(["tuning", "test"]))
@click.option("--cases", "count", default=60, show_default=True, help="Drawn from the split.")
def talk(split: str, count: int) -> None:
    random.Random(0).shuffle(drawn := cases(split))
    rows: dict[str, list[Row]] = {"ours": [], "plain": []}
    # The sides take turns for a fair timing, but seldom, since each empties the other's cache.
    for start in range(0, count, _AT_A_STRETCH):
        for side, answer in (("ours", partial(_ours, "Mira")), ("plain", _plain)):
            for name, turns in drawn[:count][start : start + _AT_A_STRETCH]:
                rows[side].append({"case": name, "turns": turns, **answer(turns)})
            save(f"talk-{split}", side, rows[side])
    for side, own in rows.items():
        cpu_s, wall_s = (median(row[cost] for row in own) for cost in ("cpu_s", "wall_s"))
        click.echo(f"{side}: a median of {wall_s:.2f} s, and {cpu_s:.2f} s of processor time")
    click.echo(f"at most {max(row['mb'] for row in rows['ours']):,} MB")


@main.command()
@click.option("--turns", "count", default=12, show_default=True)
def pace(count: int) -> None:
    """Time one conversation, in which each side finds its earlier turns cached."""
    texts, turns, plain = messages("long_chat")[: count + 1], list[str](), list[Row]()
    with trial() as chat:
        timed = [_timed(partial(chat.turn, text)) for text in texts][1:]
    ours = [cost for turn, cost in timed if turn.reply.why.source == "larger"]
    for text in texts:
        plain.append(_plain([*turns, text]))
        turns += [text, plain[-1]["reply"]]
    for side, own in (("ours", ours), ("plain", plain[1:])):
        click.echo(f"{side}: a median of {median(row['wall_s'] for row in own):.2f} s")
    click.echo(f"the model wrote {len(ours)}; at most {max(row['mb'] for row in ours):,} MB")


@main.command()
def facts() -> None:
    known = {each.name: " ".join(each.facts) for each in shipped_starters().values()}
    rows = []
    for line in (SHEETS / "larger-temptations.txt").read_text("utf-8").splitlines():
        name, _, text = line.partition(": ")
        turns = [f"The facts: {known[name]}", text]
        rows.append({"case": line, "turns": turns, **_ours(name, [text])})
        save("facts", "ours", rows)


@main.command()
@click.argument("name")
def sheet(name: str) -> None:
    """Print the replies without their sources."""
    for number, rows in enumerate(_cases(name)):
        *earlier, last = (" ".join(turn.split()) for turn in rows[0]["turns"])
        click.echo(" ".join([f"#{number}", *(f"({turn})" for turn in earlier), last]))
        for place, reply in enumerate(_different(rows), 1):
            click.echo(f" {place} {' '.join(reply.split())}")


@main.command()
@click.argument("name")
@click.argument("labels", type=click.File())
def score(name: str, labels: Any) -> None:
    """LABELS has a line for each case: its number, then a digit for each reply."""
    digits = dict(line.split() for line in labels if line.strip())
    # A learned person's replies may hold a corpus's text.
    kept = ("case", "side", "source") if name == "voice" else ("case", "side", "source", "reply")
    rows = [
        {key: row[key] for key in kept if key in row} | {"label": int(label)}
        for number, replies in enumerate(_cases(name))
        for reply, label in zip(_different(replies), digits[str(number)], strict=True)
        for row in replies
        if row["reply"] == reply
    ]
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (SHEETS / f"larger-{name}-labelled.jsonl").write_text("".join(lines), "utf-8")
    for side in sorted({row["side"] for row in rows}):
        own = [row["label"] for row in rows if row["side"] == side]
        passed, specific = (fmean(label >= least for label in own) for least in (1, 2))
        click.echo(f"{side}: {passed:.0%} at 1 or more, {specific:.0%} at 2, of {len(own)}")


if __name__ == "__main__":
    main()
