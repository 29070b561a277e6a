"""What the persona's network adds to the larger model, which DESKTOP_CHAT_MODEL must name.

Each person's voice is learned, and the model drafts replies to what that person was sent later.
A classifier that was trained on six people's real messages then says whose each reply is.
`python -m training.replies.larger sheet voice` then prints the replies for blind labels.
"""

import random
from collections import defaultdict
from dataclasses import replace
from statistics import fmean

import click

from desktop_chat.chat.app import App
from desktop_chat.chat.larger.model import larger_model
from desktop_chat.chat.larger.prompt import for_talk
from desktop_chat.chat.larger.voice import VOICE_WEIGHT
from desktop_chat.chat.turn.free_talk import write
from desktop_chat.chat.turn.larger_brief import brief
from desktop_chat.chat.turn.larger_talk import TALK_TOKENS, best_of, drafts_of, in_its_manner
from desktop_chat.chat.turn.moment import Moment
from desktop_chat.chat.turn.ways import be_at_a_loss
from desktop_chat.chat.voices.pipeline import learn_voice
from desktop_chat.chat.voices.records import VoiceRequest
from desktop_chat.core import paths
from desktop_chat.core.records import Role
from training.replies.larger import Row, save
from training.trial import trial
from training.voices.scoring import authorship_classifier
from training.voices.speakers import PARTNER, Exchange, chitchat_speakers

_MESSAGES, _LATER = 1000, 300
_PICKS = {"without the network": 0.0, "ours": VOICE_WEIGHT, "the network alone": 1e6}
"""How much each way of picking a draft heeds the persona's network."""
_LABELLED = ("real", *_PICKS)


def choices(app: App, name: str, exchange: Exchange) -> dict[str, list[str]]:
    """The replies among which each way of choosing would take one at random."""
    *earlier, text = exchange.turns
    now = app.companion.aside(app.persona(name), text, random.Random(0))
    roles: tuple[Role, Role] = ("user", "persona")
    history = [
        replace(now.message, role=role, text=turn)
        for role, turn in zip(roles, earlier, strict=False)
    ]
    now = replace(now, history=history)
    messages = for_talk(brief(now))
    drafts = drafts_of(now, messages, TALK_TOKENS)
    if notice := larger_model.take_notice():
        raise click.ClickException(notice)
    ways = {"real": [exchange.reply]}
    if drafts:
        ways["any draft"] = [draft.text for draft in drafts]
        ways["any, in manner"] = [in_its_manner(now, draft.text) for draft in drafts]
    for way, weight in _PICKS.items():
        ways[way] = [next(best_of(now, messages, drafts, weight), None) or _built_in(now)]
    return ways


def _built_in(now: Moment) -> str:
    now = replace(now, rng=random.Random(0))
    found = write(now) or be_at_a_loss(now)
    return found.text if found else ""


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
            request = VoiceRequest((export,), (speaker.name,), (PARTNER,))
            learn_voice(request, lambda progress: None)
            for number, exchange in enumerate(speaker.later_exchanges(count)):
                ways = choices(chat.app, speaker.name, exchange)
                for way, texts in ways.items():
                    shares[way].append(fmean(classifier.predict(texts) == speaker.name))
                    chances[way].append(fmean(classifier.predict_proba(texts)[:, column]))
                case = {"case": f"{speaker.name}:{number}", "turns": exchange.turns}
                rows += [{**case, "side": way, "reply": ways[way][0]} for way in _LABELLED]
                save("voice", "all", rows)
    for way, some in shares.items():
        chance = fmean(chances[way])
        click.echo(f"{way}: {fmean(some):.0%} of {len(some)} attributed; mean chance {chance:.2f}")


if __name__ == "__main__":
    main()
