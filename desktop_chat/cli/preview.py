"""`preview`: show what an export holds."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path

import click

from desktop_chat.cli.common import emit, json_option, note
from desktop_chat.core.records import Message
from desktop_chat.importers.reading import DateOrder, describe_skipped

_LINES_AT_ONCE = 1000
"""Flushing a million lines one by one would take longer than reading them."""
_SPEAKERS_SHOWN = 10


@click.command()
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy", "ymd"]),
    help="How to read a date such as 01/02/24, where the file does not show it.",
)
@json_option
def preview(files: tuple[Path, ...], date_order: DateOrder | None, as_json: bool) -> None:
    """Show the messages in chat exports: files, zips or folders. Stores nothing."""
    from desktop_chat.importers.exports import read_exports

    export = read_exports(files, date_order=date_order)
    lines = map(_json_line, export.messages) if as_json else _readable_lines(export.messages)
    while batch := "\n".join(islice(lines, _LINES_AT_ONCE)):
        if as_json:
            click.echo(batch)
        else:
            emit(False, {}, batch)

    speakers = Counter(message.sender for message in export.messages)
    busiest = [f"{name} ({count:,})" for name, count in speakers.most_common(_SPEAKERS_SHOWN)]
    if len(speakers) > _SPEAKERS_SHOWN:
        busiest.append(f"and {len(speakers) - _SPEAKERS_SHOWN:,} more")
    note(f"\nMessages: {len(export.messages):,} ({', '.join(export.formats)})")
    note(f"Speakers: {', '.join(busiest)}")
    if export.skipped:
        note(f"Skipped: {describe_skipped(export.skipped)}")
    for remark in export.notes:
        note(remark)


def _json_line(message: Message) -> str:
    return json.dumps(
        {
            "conversation": message.conversation,
            "sender": message.sender,
            "text": message.text,
            "time": message.time and message.time.isoformat(),
        }
    )


def _readable_lines(messages: list[Message]) -> Iterator[str]:
    for number, (name, chat) in enumerate(groupby(messages, lambda message: message.conversation)):
        yield ("\n" if number else "") + f"== {name} =="
        for message in chat:
            time = f"{message.time.isoformat(' ', 'minutes')}  " if message.time else ""
            yield f"{time}{message.sender}: {message.text}".replace("\n", "\n    ")
