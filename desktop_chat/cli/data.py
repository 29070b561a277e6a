"""`backup`, `restore` and `erase`: all of the user's data at once."""

from pathlib import Path

import click

from desktop_chat.chat.user_data import folder as user_data
from desktop_chat.cli.common import (
    check_free,
    emit,
    existing_file,
    force_option,
    json_option,
    new_file,
)
from desktop_chat.core import paths


@click.command()
@click.argument("file", type=new_file)
@force_option
@json_option
def backup(file: Path, force: bool, as_json: bool) -> None:
    """Save all conversations, facts and personas in one zip file."""
    check_free(file, force)
    user_data.back_up(file)
    text = f"Backed up to {file}. It is not encrypted, so keep it somewhere private."
    emit(as_json, {"file": str(file)}, text)


@click.command()
@click.argument("file", type=existing_file, required=False)
@click.option("--automatic", is_flag=True, help="Use the latest automatic backup.")
@json_option
def restore(file: Path | None, automatic: bool, as_json: bool) -> None:
    """Replace all data with a backup. What is replaced is kept."""
    if automatic == bool(file):
        raise click.UsageError("Give either a backup FILE or --automatic.")
    kept = user_data.restore(file) if file else user_data.restore_automatic_backup()
    text = f"Restored {file or 'the latest automatic backup'}."
    if kept:
        text += f" What it replaced is kept in {kept}."
    emit(as_json, {"file": file and str(file), "kept": kept and str(kept)}, text)


@click.command()
@click.option("--yes", is_flag=True, help="Do not ask first.")
@json_option
def erase(yes: bool, as_json: bool) -> None:
    """Erase all conversations, facts, personas and automatic backups."""
    folder = paths.data_folder()
    if not yes:
        question = f"Erase all Desktop Chat data in {folder}? This cannot be undone."
        click.confirm(question, abort=True, err=True)
    user_data.erase_everything()
    emit(as_json, {"folder": str(folder)}, f"Erased all Desktop Chat data in {folder}.")
