"""Listing, exporting and erasing facts."""

from pathlib import Path

import click

from desktop_chat.chat.app import App
from desktop_chat.cli.common import (
    check_free,
    emit,
    force_option,
    json_option,
    new_file,
    note,
    persona_option,
)
from desktop_chat.core.facts import Fact


@click.command()
@click.option("--search", "query", metavar="WORDS", default="", help="Only facts with these words.")
@click.option(
    "--export",
    "file",
    type=new_file,
    metavar="FILE",
    help="Write every fact to FILE: Turtle if it ends in .ttl, else JSON.",
)
@force_option
@persona_option
@json_option
def facts(
    query: str, file: Path | None, force: bool, persona_name: str | None, as_json: bool
) -> None:
    """List what is known of you and of the persona."""
    app = App()
    persona, knowledge = app.persona(persona_name), app.knowledge
    if file:
        check_free(file, force)
        knowledge.export(persona, file)
        emit(as_json, {"file": str(file)}, f"Wrote {file}.")
        return
    found = knowledge.facts(persona, query)
    for fact in found:
        keys = ("id", "text", "subject", "relation", "value", "current", "positive", "pinned")
        record = {key: getattr(fact, key) for key in (*keys, "needs_review", "time", "ended")}
        emit(as_json, record, _line(fact, persona.name))
    if not found:
        note("No fact has those words." if query else "Nothing is known yet.")


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True, type=int)
@persona_option
@json_option
def forget(ids: tuple[int, ...], persona_name: str | None, as_json: bool) -> None:
    """Erase facts, and their words from messages, indexes and automatic backups."""
    app = App()
    app.persona(persona_name)
    erasure = app.knowledge.forget_fact(*ids)
    for fact in erasure.facts:
        emit(as_json, {"id": fact.id}, f"Erased {fact.id}: {fact.text}")
    for name in erasure.retrain:
        note(
            f"{name}'s weights may hold those words. They are kept out of replies;"
            " train again to remove them."
        )


def _line(fact: Fact, persona_name: str) -> str:
    marks = {
        "no longer true": not fact.current,
        "pinned": fact.pinned,
        "to review": fact.needs_review,
    }
    shown = ", ".join(mark for mark, applies in marks.items() if applies)
    teller = "You" if fact.persona_id is None else persona_name
    return f"{fact.id:>4}  {teller}: {fact.text}" + (f"  ({shown})" if shown else "")
