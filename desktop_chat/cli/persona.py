"""`persona`: making, listing, sharing and deleting personas."""

from pathlib import Path

import click

from desktop_chat.chat.app import App
from desktop_chat.chat.built_in import MANNERS
from desktop_chat.chat.personas import manage as personas
from desktop_chat.chat.user_data import check_not_ours
from desktop_chat.cli.common import (
    check_free,
    emit,
    existing_file,
    force_option,
    json_option,
    new_file,
    note,
)
from desktop_chat.core.records import Persona

_KINDS = {"starter": "starter", "custom": "hand-made", "learned": "learned"}


@click.group()
def persona() -> None:
    """Make, list, rename, export, import and delete personas."""


@persona.command()
@click.argument("name")
@click.option(
    "--fact",
    "facts",
    multiple=True,
    metavar="TEXT",
    help='Something true of it, in its own words: "I live in Bergen." May be repeated.',
)
@click.option(
    "--manner",
    type=click.Choice(list(MANNERS), case_sensitive=False),
    default="warm",
    show_default=True,
    help="How it talks.",
)
@json_option
def new(name: str, facts: tuple[str, ...], manner: str, as_json: bool) -> None:
    """Make a persona."""
    with App() as app:
        made = personas.create_persona(app.db, name, facts, voice=MANNERS[manner])
    emit(as_json, _record(made), f"Made {made.name}.")


@persona.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the personas."""
    with App() as app:
        for one in personas.ensure_starters(app.db):
            about = one.description.partition("\n")[0][:100]
            emit(as_json, _record(one), f"{one.name} ({_KINDS[one.kind]})  {about}".rstrip())


@persona.command()
@click.argument("name")
@click.argument("new_name")
@json_option
def rename(name: str, new_name: str, as_json: bool) -> None:
    """Give a persona another name."""
    with App() as app:
        old = app.persona(name)
        renamed = personas.rename_persona(app.db, old, new_name)
    emit(as_json, _record(renamed), f"{old.name} is now {renamed.name}.")


@persona.command()
@click.argument("name")
@click.argument("file", type=new_file)
@force_option
@json_option
def export(name: str, file: Path, force: bool, as_json: bool) -> None:
    """Save a persona as a file that others can import."""
    from desktop_chat.chat.personas import describe_export, export_persona

    check_not_ours(file)
    check_free(file, force)
    with App() as app:
        found = app.persona(name)
        export_persona(app.db, found, file)
    emit(as_json, _record(found) | {"file": str(file)}, f"Saved {found.name} to {file}.")
    note(describe_export(found))


@persona.command("import")
@click.argument("file", type=existing_file)
@json_option
def import_(file: Path, as_json: bool) -> None:
    """Add the persona in an exported file, or in a character card (PNG or JSON)."""
    from desktop_chat.chat.personas import import_persona

    with App() as app:
        added = import_persona(app.db, file)
    emit(as_json, _record(added), f"Imported {added.name}.")


@persona.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@json_option
def delete(name: str, yes: bool, as_json: bool) -> None:
    """Erase a persona with its history, facts, taught replies and weights."""
    with App() as app:
        found = app.persona(name)
        if not yes:
            click.confirm(f"{personas.describe_deletion(found)} Go on?", abort=True, err=True)
        personas.delete_persona(app.db, found)
    emit(as_json, _record(found), f"Deleted {found.name}.")


def _record(one: Persona) -> dict[str, object]:
    return {"name": one.name, "kind": one.kind, "description": one.description}
