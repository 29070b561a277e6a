"""Saving a conversation as Markdown, JSON or CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from sqlite_utils import Database

from desktop_chat.chat.user_data.folder import check_not_ours
from desktop_chat.core.errors import UserError
from desktop_chat.core.files import replacing_unseen
from desktop_chat.core.records import SavedMessage
from desktop_chat.store.files import explained
from desktop_chat.store.messages import all_messages, get_conversation
from desktop_chat.store.personas import get_persona

# What Markdown would act on: inline marks anywhere, and list or heading marks at a line's start.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=]|(?<=\d)[.)](?=\s|$)")
# A spreadsheet would run a cell that begins so as a formula.
_FORMULA = re.compile(r"^(?=[=+\-@\t\r])")
# Names that promise what no program could then open.
_OTHER_FORMATS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".xls", ".xlsx", ".html", ".xml", ".zip"}


def export_conversation(db: Database, conversation_id: int, path: Path) -> None:
    """Write JSON or CSV if the name ends that way, and Markdown otherwise."""
    check_not_ours(path)
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise UserError(f"A conversation cannot be saved as {suffix}. Use .md, .json or .csv.")
    conversation = get_conversation(db, conversation_id)
    persona = conversation and get_persona(db, conversation.persona_id)
    if not conversation or not persona:
        raise UserError(f"There is no conversation {conversation_id}.")
    render = {".json": _as_json, ".csv": _as_csv}.get(suffix, _as_markdown)
    parts = render(conversation.title, persona.name, all_messages(db, conversation_id))
    with explained(), replacing_unseen(path) as file:
        file.writelines(part.encode() for part in parts)


def message_record(message: SavedMessage) -> dict[str, object]:
    """A message as JSON holds it, in a transcript or a line of `history`."""
    return {
        "conversation": message.conversation_id,
        "role": message.role,
        "sender": message.sender,
        "text": message.text,
        "time": message.time.isoformat() if message.time else None,
        "source": message.why.source if message.why else None,
    }


def _as_json(title: str, persona: str, messages: Iterable[SavedMessage]) -> Iterator[str]:
    transcript = {"title": title, "persona": persona, "messages": [*map(message_record, messages)]}
    yield json.dumps(transcript, ensure_ascii=False, indent=2) + "\n"


def _as_csv(title: str, persona: str, messages: Iterable[SavedMessage]) -> Iterator[str]:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(("time", "sender", "text"))
    for message in messages:
        cells = (_FORMULA.sub("'", cell) for cell in (message.sender, message.text))
        writer.writerow((message.time or "", *cells))
    yield "\N{BYTE ORDER MARK}" + table.getvalue()  # Without it, Excel assumes a code page.


def _as_markdown(title: str, persona: str, messages: Iterable[SavedMessage]) -> Iterator[str]:
    yield f"# {_literal(title or 'Conversation')}\n\nA conversation with {_literal(persona)}.\n"
    for day, group in groupby(messages, key=lambda message: message.time and message.time.date()):
        if day:
            yield f"\n## {day:%A} {day.day} {day:%B %Y}\n"
        for message in group:
            clock = f" {message.time:%H:%M}" if message.time else ""
            lines = [f"**{_literal(message.sender)}**{clock}"]
            lines += [_literal(line) or "&nbsp;" for line in message.text.splitlines()]
            yield "\n" + "  \n".join(lines) + "\n"


def _literal(line: str) -> str:
    """The line, escaped so that a Markdown viewer shows it as typed."""
    text = line.lstrip()
    indent = "&nbsp;" * (len(line) - len(text))
    return indent + _MARKUP.sub(r"\\\g<0>", text.rstrip())
