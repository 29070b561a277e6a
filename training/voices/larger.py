"""What the persona's network adds to the larger model, which DESKTOP_CHAT_MODEL must name.

Each person's voice is learned, and the model drafts replies to what that person was sent later.
A classifier that was trained on six people's real messages then says whose each reply is.
`python -m training.replies.larger sheet voice` then prints the replies for blind labels.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

import click

from desktop_chat.chat.app import App
from desktop_chat.chat.larger.gather import brief
from desktop_chat.chat.larger.model import larger_model
from desktop_chat.chat.larger.prompt import for_talk
from desktop_chat.chat.larger.writing import TALK_TOKENS, best_of, drafts_of, in_its_manner
from desktop_chat.chat.turn.free_talk import write
from desktop_chat.chat.voices.pipeline import learn_voice
from desktop_chat.chat.voices.records import VoiceRequest
from desktop_chat.core import paths
from training.replies.larger import Row, save
from training.trial import trial
from training.voices.scoring import authorship_classifier
from training.voices.speakers import PARTNER, Speaker, chitchat_speakers

_MESSAGES, _LATER = 1000, 300
_LABELLED = ("real", "in manner", "ours")


def choices(app: App, speaker: Speaker, count: int) -> Iterator[tuple[str, dict[str, list[str]]]]:
    """For each message, the replies among which each way of choosing would take one at random."""
    persona, rng = app.persona(speaker.name), random.Random(0)
    exchanges = [
        (asked.text, replied.text)
        for session in speaker.sessions(speaker.later)
        for asked, replied in pairwise(session)
        if replied.own and 3 < len(asked.text.split()) < 30
    ]
    for text, real in rng.sample(exchanges, count):
        now = app.companion.aside(persona, text, rng)
        messages = for_talk(brief(now))
        drafts = drafts_of(now, messages, TALK_TOKENS)
        if notice := larger_model.take_notice():
            raise click.ClickException(notice)
        best = next(best_of(now, messages, drafts), None)
        if drafts and (ours := best or ((written := write(now)) and written.text)):
            styled = [in_its_manner(now, draft) for draft in drafts]
            yield text, {"any draft": drafts, "in manner": styled, "ours": [ours], "real": [real]}


@click.command(help=__doc__)
@click.option("--speakers", "people", default=3, show_default=True, type=click.IntRange(1, 6))
@click.option("--prompts", "count", default=10, show_default=True, help="For each person.")
def main(people: int, count: int) -> None:
    speakers = chitchat_speakers(_MESSAGES, _LATER)[:6]
    classifier = authorship_classifier(speakers)
    shares, chances = defaultdict(list), defaultdict(list)
    rows: list[Row] = []
    for speaker in speakers[:people]:
        column = list(classifier.classes_).index(speaker.name)
        with trial() as chat:
            export = speaker.write_export(paths.data_folder() / "export.txt")
            request = VoiceRequest((export,), (speaker.name,), (PARTNER,), max_seconds=120)
            learn_voice(request, lambda progress: None)
            for number, (text, ways) in enumerate(choices(chat.app, speaker, count)):
                for way, texts in ways.items():
                    shares[way].append(fmean(classifier.predict(texts) == speaker.name))
                    chances[way].append(fmean(classifier.predict_proba(texts)[:, column]))
                case = {"case": f"{speaker.name}:{number}", "turns": [text]}
                rows += [{**case, "side": way, "reply": ways[way][0]} for way in _LABELLED]
    save("voice", "all", rows)
    for way, some in shares.items():
        chance = fmean(chances[way])
        click.echo(f"{way}: {fmean(some):.0%} of {len(some)} attributed; mean chance {chance:.2f}")


if __name__ == "__main__":
    main()
