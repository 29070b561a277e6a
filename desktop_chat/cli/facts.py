"""Listing, exporting and erasing facts."""

from collections.abc import Sequence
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
from desktop_chat.core.erasure import Erasure, Mention
from desktop_chat.core.errors import UserError
from desktop_chat.core.facts import Fact

_MOST_LISTED = 50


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
@click.argument("ids", metavar="[ID]...", nargs=-1, type=int)
@click.option("--wrong", is_flag=True, help="They were misread: drop them and change no text.")
@click.option("--all", "agreed", is_flag=True, help="Also erase all that would only be listed.")
@click.option("--rest", is_flag=True, help="Erase the further matches that were last listed.")
@click.option(
    "--words", metavar="WORDS", help="List the texts with these words; --all erases them."
)
@persona_option
@json_option
def forget(
    ids: tuple[int, ...],
    wrong: bool,
    agreed: bool,
    rest: bool,
    words: str | None,
    persona_name: str | None,
    as_json: bool,
) -> None:
    """Erase facts, and what surely tells of them, from messages, indexes and automatic backups.

    Other places with the same words are listed, and left as they are.
    """
    if [bool(ids), rest, words is not None].count(True) != 1:
        raise click.UsageError("Give either the ids that `facts` shows, --rest or --words.")
    if wrong and (agreed or not ids):
        raise click.UsageError("--wrong takes ids, and changes no text.")
    app = App()
    app.persona(persona_name)
    forgetting, found = app.knowledge.forgetting, [app.knowledge.fact(one) for one in ids]
    if (ids or rest or agreed) and not wrong and app.has_large_store():
        note("Erasing, then rewriting the store and its backup…")
    if wrong:
        forgetting.drop_wrong(found)
        for fact in found:
            emit(as_json, {"id": fact.id}, f"Dropped {fact.id}: {fact.text}")
        note("No message was changed.")
    elif ids:
        _report(forgetting.erase(found, None if agreed else ()), as_json)
    elif rest:
        if not (listed := list(filter(None, forgetting.listed()))):
            raise UserError("No further matches are waiting. Look for some with --words.")
        _report(forgetting.erase_listed(listed), as_json)
    elif not (texts := forgetting.texts_with(words or "")):
        note("No message, fact or taught reply has all of those words. Try fewer.")
    elif agreed:
        _report(forgetting.erase_texts(texts, words or ""), as_json)
    else:
        for text in texts:
            record = {"where": text.where, "text": text.text}
            emit(as_json, record, f"{text.where}: {text.excerpt}")
        note("Nothing was changed. Add --all to erase each of these, whole.")


def _report(erasure: Erasure, as_json: bool) -> None:
    for fact in erasure.facts:
        emit(as_json, {"id": fact.id}, f"Erased {fact.id}: {fact.text}")
    note(f"Erased {erasure.amounts}.")
    for name in erasure.retrain:
        note(
            f"{name}'s weights may hold those words. They are kept out of replies;"
            " train again to remove them."
        )
    if erasure.further:
        _list_further(erasure.further)
    if erasure.unfinished:
        raise UserError(erasure.unfinished)


def _list_further(further: Sequence[Mention]) -> None:
    note(f"Left as they are, since the same words may mean something else ({len(further):,}):")
    for mention in further[:_MOST_LISTED]:
        note(f"  {mention.where}: {mention.excerpt}")
    if len(further) > _MOST_LISTED:
        note(f"  …and {len(further) - _MOST_LISTED:,} more.")
    note("To erase the words there too, run `desktop-chat forget --rest`.")


def _line(fact: Fact, persona_name: str) -> str:
    marks = {
        "no longer true": not fact.current,
        "pinned": fact.pinned,
        "to review": fact.needs_review,
    }
    shown = ", ".join(mark for mark, applies in marks.items() if applies)
    teller = "You" if fact.persona_id is None else persona_name
    return f"{fact.id:>4}  {teller}: {fact.text}" + (f"  ({shown})" if shown else "")
