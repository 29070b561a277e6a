"""`teach`: learning replies from a file."""

from dataclasses import asdict
from pathlib import Path

import click

from desktop_chat.chat.app import App
from desktop_chat.chat.taught import MAX_PROMPTS, TaughtReplies
from desktop_chat.cli.common import emit, existing_file, json_option, note, persona_option
from desktop_chat.importers.replies import read_reply_pairs

_WORTH_A_NOTE = 1000
ENCODED_AT_ONCE = 3000
_ENCODED_PER_NOTE = 500


@click.command()
@click.argument("file", type=existing_file)
@click.option("--replace", is_flag=True, help="Drop the replies that these prompts had before.")
@click.option(
    "--multilingual/--english",
    default=None,
    help="The encoder for all that this persona is taught. The multilingual one understands "
    "rewordings in about 50 languages, and is a download of 480 MB.",
)
@click.option("--wait", is_flag=True, help="Index every prompt now, however many there are.")
@persona_option
@json_option
def teach(
    file: Path,
    replace: bool,
    multilingual: bool | None,
    wait: bool,
    persona_name: str | None,
    as_json: bool,
) -> None:
    """Learn replies from a table with prompt and reply columns, or from ChatterBot YAML."""
    notes: list[str] = []
    pairs = read_reply_pairs(file, notes=notes)
    with App() as app:
        persona = app.persona(persona_name)
        if multilingual or len(pairs) >= _WORTH_A_NOTE:
            note(f"Teaching {persona.name}…")
        taught = TaughtReplies(app.db)
        counts = taught.teach(
            persona.id, pairs, replace=replace, multilingual=multilingual, later=True
        )
        if left := _encode(taught, persona.id, MAX_PROMPTS if wait else ENCODED_AT_ONCE):
            notes.append(
                f"All of them work now. {left:,} are found by their words, a little less surely, "
                "until the window has indexed them while idle. To index them now, add --wait."
            )
    for remark in notes:
        note(remark)
    replies = f"{counts.replies:,} {'reply' if counts.replies == 1 else 'replies'}"
    prompts = f"{counts.prompts:,} {'prompt' if counts.prompts == 1 else 'prompts'}"
    emit(as_json, asdict(counts), f"Taught {persona.name} {replies} to {prompts}.")


def _encode(taught: TaughtReplies, persona_id: int, most: int) -> int:
    """Encode up to `most` prompts, showing progress. Returns how many are left."""
    unread = taught.count_unread(persona_id)
    total = min(unread, most)
    for done in range(0, total, _ENCODED_PER_NOTE):
        if total >= _WORTH_A_NOTE:
            note(f"{done / total:4.0%}  Indexing")
        taught.catch_up(persona_id, min(_ENCODED_PER_NOTE, total - done))
    return unread - total
