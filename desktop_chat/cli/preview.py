"""`preview`: show what an export holds."""

from collections import Counter
from pathlib import Path

import click

from desktop_chat.cli.common import emit, json_option, note
from desktop_chat.importers.chats import DateOrder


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
    conversation = None
    for message in export.messages:
        record = {
            "conversation": message.conversation,
            "sender": message.sender,
            "text": message.text,
            "time": message.time,
        }
        shown = ""
        if not as_json:
            if message.conversation != conversation:
                shown = ("\n" if conversation else "") + f"== {message.conversation} ==\n"
            shown += f"{message.time:%Y-%m-%d %H:%M}  " if message.time else ""
            shown += f"{message.sender}: {message.text}".replace("\n", "\n    ")
        conversation = message.conversation
        emit(as_json, record, shown)

    speakers = Counter(message.sender for message in export.messages)
    note(f"\nMessages: {len(export.messages):,} ({', '.join(export.formats)})")
    busiest = ", ".join(f"{name} ({count:,})" for name, count in speakers.most_common(10))
    note(
        f"Speakers: {busiest}" + (f" and {len(speakers) - 10:,} more" if len(speakers) > 10 else "")
    )
    if export.skipped:
        note("Skipped: " + ", ".join(f"{n:,} {reason}" for reason, n in export.skipped.items()))
    for remark in export.notes:
        note(remark)
