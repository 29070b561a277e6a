"""Measure learned voices through the app's own code. Run it again to resume.

Results are kept under runs/voices, in a folder for the shipped weights and these options. For the
share of sensible replies, put 1 or 0 in the first column of its sensible.tsv and run it again.
"""

import hashlib
import json
import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import click

from desktop_chat.core import paths
from desktop_chat.core.files import replacing
from desktop_chat.learning.sessions import learned_texts
from desktop_chat.models.reply.files import WEIGHTS_FILE
from training.data import RUNS
from training.voices import scoring
from training.voices.measuring import ask, measure_speaker, use_fresh_home
from training.voices.speakers import Speaker, chitchat_speakers, toloka_speaker

EVERYDAY = (Path(__file__).parent / "prompts.txt").read_text("utf-8").splitlines()


@click.command(help=__doc__)
@click.option("--messages", default=1500, show_default=True, help="In each person's export.")
@click.option("--prompts", "count", default=60, show_default=True, help="For the classifier.")
@click.option("--max-seconds", default=30.0, show_default=True, help="Each; Russian gets twice.")
@click.option("--speakers", "people", default=6, show_default=True, type=click.IntRange(2, 6))
def main(messages: int, count: int, max_seconds: float, people: int) -> None:
    weights = hashlib.sha256(paths.resource("reply_model", WEIGHTS_FILE).read_bytes()).hexdigest()
    folder = RUNS / "voices" / f"{weights[:8]}-{messages}-{count}-{max_seconds:g}-{people}"
    folder.mkdir(parents=True, exist_ok=True)
    later = messages // 5
    english = chitchat_speakers(messages, later)[:people]
    russian = toloka_speaker(messages, later)
    shared = {"real": real_prompts(english, count), "everyday": EVERYDAY[:count]}
    results = {}
    for speaker in [*english, russian]:
        asked = (
            {"everyday": real_prompts([russian], min(40, count))} if speaker is russian else shared
        )
        seconds = max_seconds * (2 if speaker is russian else 1)
        work = partial(measure_speaker, speaker, folder, asked, seconds)
        results[speaker.name] = _kept(folder / f"{speaker.name}.json", work)
        click.echo(f"{speaker.name}: {results[speaker.name]['perplexity']}", err=True)
    use_fresh_home(folder / "home")
    starter = _kept(folder / "starter.json", partial(ask, None, shared["everyday"]))

    classifier = scoring.authorship_classifier(english)
    rows = []
    for speaker in [*english, russian]:
        result = results[speaker.name]
        everything = [reply for some in result["replies"].values() for reply in some]
        row = {"speaker": speaker.name, **result["perplexity"]}
        row["copied"] = scoring.share_copied(speaker, everything)
        row["distinct"] = scoring.count_distinct(result["replies"]["everyday"])
        row["from_history"] = mean(reply["source"] == "history" for reply in everything)
        if speaker is not russian:
            written = [reply["text"] for reply in result["replies"]["real"]]
            real = learned_texts(speaker.sessions(speaker.later))
            row["author_of_replies"] = scoring.share_attributed(classifier, speaker, written)
            row["author_of_real"] = scoring.share_attributed(classifier, speaker, real)
            rows.append(row)
        click.echo(json.dumps({k: round(v, 3) if k != "speaker" else v for k, v in row.items()}))

    # Each person's replies to every other prompt, which halves the labelling.
    learned = [
        reply
        for number, speaker in enumerate(english)
        for reply in results[speaker.name]["replies"]["everyday"][number % 2 :: 2]
    ]
    sheet = folder / "sensible.tsv"
    ratio = sum(r["author_of_replies"] for r in rows) / sum(r["author_of_real"] for r in rows)
    sensible = scoring.share_sensible(sheet, {"learned": learned, "starter": starter})
    summary = {"authorship_ratio": round(ratio, 3), "sensible": sensible, "sheet": str(sheet)}
    click.echo(json.dumps(summary))


def real_prompts(speakers: Sequence[Speaker], count: int) -> list[str]:
    """What the people's partners wrote later, which no persona has seen."""
    texts = {
        turn.text
        for speaker in speakers
        for session in speaker.sessions(speaker.later)
        for turn in session
        if not turn.own and len(turn.text.split()) > 3
    }
    return random.Random(0).sample(sorted(texts), count)


def _kept(path: Path, work: Callable[[], Any]) -> Any:
    if not path.exists():
        result = work()
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(result, ensure_ascii=False, indent=1), "utf-8")
    return json.loads(path.read_bytes())


if __name__ == "__main__":
    main()
