"""`train`: learn a voice from chat exports."""

from datetime import datetime
from pathlib import Path
from typing import get_args

import click

from desktop_chat.chat.voices import Failed, Finished, Portrait, Progress, VoiceJob, VoiceRequest
from desktop_chat.cli.common import emit, json_option, note
from desktop_chat.core.errors import UserError
from desktop_chat.importers.reading import DateOrder

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--speaker",
    "speakers",
    multiple=True,
    metavar="NAME",
    help="Whom to learn; repeat for each of their names.",
)
@click.option(
    "--me",
    multiple=True,
    metavar="NAME",
    help="Your own name in the export. Give it as --speaker too, to learn your own voice.",
)
@click.option("--persona", "persona_name", metavar="NAME", help="By default, the speaker's name.")
@click.option(
    "--max-seconds",
    type=click.FloatRange(0, 86_400),
    help="Limit fine-tuning; with 0, only import.",
)
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="Leave out earlier messages.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="Leave out later messages.")
@click.option("--without-chat", multiple=True, metavar="NAME", help="Leave out a chat.")
@click.option("--without-word", multiple=True, metavar="WORD", help="Leave out messages with it.")
@click.option("--keep-private-details", is_flag=True, help="Store numbers and links unmasked.")
@click.option("--with-our-chats", is_flag=True, help="Also learn from your chats with the persona.")
@click.option("--drop-previous", is_flag=True, help="Keep no earlier version, as after an erase.")
@click.option("--go-back", is_flag=True, help="Train nothing; switch to the other kept version.")
@click.option("--date-order", type=click.Choice(get_args(DateOrder)), help="As for `preview`.")
@json_option
def train(
    files: tuple[Path, ...],
    speakers: tuple[str, ...],
    me: tuple[str, ...],
    persona_name: str | None,
    max_seconds: float | None,
    since: datetime | None,
    until: datetime | None,
    without_chat: tuple[str, ...],
    without_word: tuple[str, ...],
    keep_private_details: bool,
    with_our_chats: bool,
    drop_previous: bool,
    go_back: bool,
    date_order: DateOrder | None,
    as_json: bool,
) -> None:
    """Import FILES and fine-tune a persona that writes like the speaker. Ask for their consent.

    Without FILES, train --persona again from what is stored, or resume its training.
    """
    request = VoiceRequest(
        files,
        speakers,
        me,
        persona_name,
        max_seconds,
        since=since.date() if since else None,
        until=until.date() if until else None,
        left_out_chats=without_chat,
        left_out_words=without_word,
        mask_private_details=not keep_private_details,
        date_order=date_order,
        include_chats=with_our_chats,
        keep_previous=not drop_previous,
    )
    if not request.name:
        raise click.UsageError("Name whom to learn with --speaker; `preview` lists the speakers.")
    if go_back:
        _go_back(request.name, as_json)
    else:
        _report(_run(VoiceJob(request)), as_json)


def _run(job: VoiceJob) -> Finished:
    job.start()
    shown = None
    try:
        while True:
            for event in job.poll(timeout_s=1):
                if isinstance(event, Finished):
                    return event
                if isinstance(event, Failed):
                    raise UserError(event.message)
                if isinstance(event, Progress) and shown != (event.stage, int(event.fraction * 10)):
                    shown = (event.stage, int(event.fraction * 10))
                    left = f", about {event.seconds_left:.0f} s left" if event.seconds_left else ""
                    note(f"{event.fraction:4.0%}  {event.label}{left}")
    except KeyboardInterrupt:
        raise UserError("Cancelled. Run the same command again to carry on.") from None
    finally:
        job.cancel()


def _report(done: Finished, as_json: bool) -> None:
    for sentence in done.notes:
        note(sentence)
    keys = ("persona", "messages", "added", "seconds", "perplexity_before", "perplexity_after")
    what, whose = ("your own voice", "your") if done.is_own_voice else ("an imitation", "their")
    lines = [f"{done.persona} is ready: {what}, from {done.messages:,} of {whose} messages."]
    if done.portrait:
        lines += _portrait_lines(done.portrait)
    if done.perplexity_before and done.perplexity_after:
        lines.append(
            f"Perplexity per character on {whose} latest messages: "
            f"{done.perplexity_before:.2f} before, {done.perplexity_after:.2f} after."
        )
    for each in done.comparisons:
        lines += [f"\n> {each.prompt}", f"  before: {each.before}", f"  after:  {each.after}"]
    emit(as_json, {key: getattr(done, key) for key in keys}, "\n".join(lines))


def _portrait_lines(portrait: Portrait) -> list[str]:
    parts = {
        "Usual length": f"{portrait.length} {portrait.length_unit}{'s' * (portrait.length != 1)}",
        "Favourite words": ", ".join(portrait.words),
        "Favourite emoji": " ".join(portrait.emoji),
        "Busiest hours": portrait.hours and "{}:00 to {}:00".format(*portrait.busiest_hours),
        "Facts to review": portrait.to_review,
    }
    return [f"  {title}: {value}" for title, value in parts.items() if value]


def _go_back(name: str, as_json: bool) -> None:
    from desktop_chat.chat.app import App
    from desktop_chat.chat.personas import go_back

    app = App()
    persona = go_back(app.db, app.persona(name))
    record = {"persona": persona.name, "version": persona.version}
    emit(as_json, record, f"{persona.name} now speaks with version {persona.version}.")
