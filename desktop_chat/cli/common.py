"""Options and output that the commands share."""

import json
import unicodedata
from collections.abc import Mapping
from datetime import date
from pathlib import Path

import click

from desktop_chat.core.errors import UserError

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
persona_option = click.option(
    "--persona", "persona_name", metavar="NAME", help="The persona; by default the first starter."
)
force_option = click.option("--force", is_flag=True, help="Replace FILE if it exists.")
existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
new_file = click.Path(dir_okay=False, path_type=Path)

# Messages may come from other people, and a terminal would obey their escape sequences.
_CONTROLS = {
    code: "\N{REPLACEMENT CHARACTER}"
    for code in range(0xA0)
    if unicodedata.category(chr(code)) == "Cc" and chr(code) not in "\n\t"
}


def emit(as_json: bool, record: Mapping[str, object], text: str) -> None:
    """Print one result and flush it: the record as a JSON line, or the text for people."""
    if as_json:
        click.echo(json.dumps(record, default=_iso_format))
    else:
        click.echo(_printable(text))


def note(text: str) -> None:
    """Print progress or a hint on standard error."""
    click.echo(_printable(text), err=True)


def check_free(file: Path, force: bool) -> None:
    if file.exists() and not force:
        raise UserError(
            f"{file} already exists. Choose another name, or add --force to replace it."
        )


def _printable(text: str) -> str:
    return text.replace("\r\n", "\n").translate(_CONTROLS)


def _iso_format(value: date) -> str:
    return value.isoformat()
