"""Measure learned voices through the app's own code. Run it again to resume.

Results are kept under runs/voices, in a folder for the shipped weights and the messages. For the
share of sensible replies, have its sheet.txt labelled as it says, and run this again. Delete the
*-replies.json files to have the same voices answer afresh.
"""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from desktop_chat.core import paths
from desktop_chat.core.files import replacing
from desktop_chat.learning.sessions import learned_texts
from desktop_chat.models.reply.files import WEIGHTS_FILE
from training.data import RUNS
from training.voices import scoring
from training.voices.measuring import Reply, ask, learn, plain_perplexity
from training.voices.sheet import Case, score_sheet, write_sheet
from training.voices.speakers import Speaker, chitchat_speakers, toloka_speaker

EVERYDAY = (Path(__file__).parent / "prompts.txt").read_text("utf-8").splitlines()
EXCHANGES, LABELLED, SHARED_PROMPTS = 40, 15, 40


@click.command(help=__doc__)
@click.option("--messages", default=1500, show_default=True, help="In each person's export.")
@click.option("--skip", default=0, help="Start at this message of each, to tune on other days.")
@click.option("--speakers", "people", default=6, show_default=True, type=click.IntRange(2, 6))
@click.option("--plain", is_flag=True, help="Also measure a plain fine-tune's perplexity.")
def main(messages: int, skip: int, people: int, plain: bool) -> None:
    weights = hashlib.sha256(paths.resource("reply_model", WEIGHTS_FILE).read_bytes()).hexdigest()
    folder = RUNS / "voices" / f"{weights[:8]}-{messages}-{skip}"
    folder.mkdir(parents=True, exist_ok=True)
    english = chitchat_speakers(messages, messages // 5, skip=skip)[:people]
    russian = toloka_speaker(messages, messages // 5, skip=skip)
    classifier, shared = (
        scoring.authorship_classifier(english),
        real_prompts(english, SHARED_PROMPTS),
    )
    cases, attributed = [], []
    for speaker in [*english, russian]:
        home, exchanges = folder / speaker.name, speaker.later_exchanges(EXCHANGES)
        row: dict[str, Any] = {"speaker": speaker.name}
        row |= _kept(folder / f"{speaker.name}.json", partial(learn, speaker, home))
        if plain:
            row["plain"] = _kept(
                folder / f"{speaker.name}-plain.json", partial(plain_perplexity, speaker)
            )
        prompts = {"everyday": EVERYDAY, "shared": shared}
        if speaker is russian:
            prompts = {"everyday": real_prompts([russian], len(EVERYDAY))}
        asked = {kind: [[text] for text in texts] for kind, texts in prompts.items()}
        asked["later"] = [exchange.turns for exchange in exchanges]
        replies = {
            kind: _kept(
                folder / f"{speaker.name}-{kind}-replies.json", partial(ask, speaker, home, some)
            )
            for kind, some in asked.items()
        }
        row |= _describe(speaker, replies)
        if speaker is not russian:
            real = learned_texts(speaker.sessions(speaker.later))
            ours = [reply["text"] for reply in replies["shared"]]
            attributed.append(
                [scoring.share_attributed(classifier, speaker, t) for t in (ours, real)]
            )
            row["attributed_ours_real"] = [round(share, 2) for share in attributed[-1]]
            cases += [
                Case(f"{speaker.name}:{at}", turns, {"real": real, reply["source"]: reply["text"]})
                for at, ((turns, real), reply) in enumerate(
                    zip(exchanges, replies["later"], strict=True)
                )
            ][:LABELLED]
        click.echo(json.dumps(row))
    write_sheet(sheet := folder / "sheet.txt", cases)
    labels = sheet.with_suffix(".labels")
    ratio = sum(ours for ours, _ in attributed) / sum(real for _, real in attributed)
    labelled = score_sheet(labels, cases) if labels.exists() else None
    click.echo(
        json.dumps({"authorship_ratio": round(ratio, 3), "labels": labelled, "sheet": str(sheet)})
    )


def _describe(speaker: Speaker, replies: dict[str, list[Reply]]) -> dict[str, Any]:
    everything = [reply for some in replies.values() for reply in some]
    return {
        "ours": scoring.habits([reply["text"] for reply in replies["later"]]),
        "theirs_later": scoring.habits(learned_texts(speaker.sessions(speaker.later))),
        "theirs_in_export": scoring.habits(learned_texts(speaker.sessions(speaker.history))),
        "sources": Counter(reply["source"] for reply in replies["later"]),
        "copied": round(scoring.share_copied(speaker, everything), 3),
        "distinct": scoring.count_distinct(replies["everyday"]),
        "unknown_words": scoring.count_unknown_words(speaker, everything),
    }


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
