"""From exports to a persona that is ready to chat: the work that a VoiceJob does."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout
from sqlite_utils import Database

from desktop_chat.chat.imitation import is_own_voice, mark_own_voice, save_manner, study
from desktop_chat.chat.personas import IMITATION, MIN_MESSAGES, advice_on_size
from desktop_chat.chat.personas import manage as personas
from desktop_chat.chat.voices.history import cast_roles, only_new, speaker_is_user, without_left_out
from desktop_chat.chat.voices.namesakes import persona_name
from desktop_chat.chat.voices.portrait import draw_portrait
from desktop_chat.chat.voices.progress import Reporter
from desktop_chat.chat.voices.records import Finished, Progress, VoiceRequest
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.importers.exports import Export, read_exports
from desktop_chat.importers.reading import describe_skipped
from desktop_chat.knowledge.erasure import Erased, without_blanked, worth_reading
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.knowledge.recall import Recall
from desktop_chat.learning import versions
from desktop_chat.store.database import open_store
from desktop_chat.store.messages import imports

# The rest of a large import gets its vectors later, while the app is idle.
ENCODED_AT_LEAST = 1000
ENCODING_S = 10
LARGE_HISTORY = 30_000
"""ENCODING_S would cover little of this, so an import with no training does not wait for it."""


def learn_voice(request: VoiceRequest, send: Callable[[Progress], None]) -> Finished:
    """Each stage skips what is already done, so the same request resumes a job cut short."""
    report = Reporter(send, may_train=request.max_seconds != 0)
    report("reading", 0)
    with closing(open_store()) as db, ExitStack() as locks:
        export = None
        if request.files:
            export = read_exports(request.files, date_order=request.date_order)
        name = persona_name(db, request, export.messages if export else [], report.notes)
        persona, added = _learned_persona(db, name), 0
        if persona:
            _claim(persona, locks)
        if export:
            persona, added = _import(db, request, export, persona or name, report, locks)
            del export  # Training needs the memory.
        elif persona is None:
            raise UserError(f'There is no learned persona named "{request.name}". Give an export.')
        if request.speakers and request.me:
            mark_own_voice(persona, is_own=speaker_is_user(request))
        history = imports.read_history(db, persona.id)
        own = [message.text for message in history if message.role == "persona"]
        trains = request.max_seconds != 0 and len(own) >= MIN_MESSAGES
        if not own:
            raise UserError(f"{persona.name} has no messages here to learn from. Give an export.")
        if trains:
            request = _as_begun(
                request, versions.make_folder(versions.unfinished_folder(persona.id))
            )
        if advice := advice_on_size(persona.name, len(own)):
            report.notes.append(advice)
        save_manner(persona.id, study(db, persona, history))
        encodes = trains or len(history) <= LARGE_HISTORY
        _read_facts(db, persona, history, report, 0.5 if encodes else 1)
        if encodes:
            _encode(db, persona, report)
        measured = {}
        if trains:
            from desktop_chat.chat.voices.train import train_version

            measured = train_version(db, persona, history, request, report)._asdict()
        portrait = draw_portrait(db, persona, history)
    return Finished(
        persona.id,
        persona.name,
        len(own),
        added,
        round(report.elapsed_s(), 1),
        notes=tuple(report.notes),
        portrait=portrait,
        is_own_voice=is_own_voice(persona),
        **measured,
    )


def _as_begun(request: VoiceRequest, unfinished: Path) -> VoiceRequest:
    """A resume names only the persona, so the choices wait in the unfinished folder."""
    chats, drop = unfinished / "with-chats", unfinished / "drop-previous"
    for marker, chosen in ((chats, request.include_chats), (drop, not request.keep_previous)):
        if chosen:
            marker.touch(mode=0o600)
    return replace(request, include_chats=chats.exists(), keep_previous=not drop.exists())


def _claim(persona: Persona, locks: ExitStack) -> None:
    """One job to a persona. The system drops the lock with its process, even in a crash."""
    folder = versions.make_folder(paths.persona_folder(persona.id))
    try:
        locks.enter_context(FileLock(folder / ".lock", timeout=0, mode=0o600))
    except Timeout:
        raise UserError(f"{persona.name} is being trained already. Let that finish.") from None
    for left_by_a_stopped_job in folder.glob(".*.tmp"):
        left_by_a_stopped_job.unlink()


def _learned_persona(db: Database, name: str) -> Persona | None:
    found = personas.persona_named(db, name)
    if found and found.kind != "learned":
        raise UserError(f'"{found.name}" is not a learned persona. Give the new one another name.')
    return found


def _import(
    db: Database,
    request: VoiceRequest,
    export: Export,
    into: Persona | str,
    report: Reporter,
    locks: ExitStack,
) -> tuple[Persona, int]:
    """Into a persona, or a new one of that name. Nothing is stored until the names are checked."""
    persona = into if isinstance(into, Persona) else None
    report("storing", 0)
    known = imports.known_roles(db, persona.id) if persona else {}
    roles = cast_roles(request, Counter(message.sender for message in export.messages), known)
    kept = without_left_out(export.messages, request)
    stored = imports.read_history(db, persona.id) if persona else []
    fresh = only_new(kept, stored, Erased(db).holds, masked=request.mask_private_details)
    fresh = without_blanked(fresh, stored)
    if not any(roles.get(m.sender) == "persona" for part in (stored, fresh) for m in part):
        raise UserError(f'No message by "{request.name}" is left to learn from. Leave less out.')

    is_new = persona is None
    persona = persona or personas.create_persona(
        db, str(into), kind="learned", voice=versions.START_VOICE, description=IMITATION
    )
    if is_new:
        _claim(persona, locks)
    try:
        imports.add_history(db, persona.id, fresh, roles, lambda done: report("storing", done))
    except Exception:
        if is_new:
            locks.close()
            personas.delete_persona(db, persona)
        raise
    uncounted = {
        **export.skipped,
        "left out by you": len(export.messages) - len(kept),
        "already imported or erased": len(kept) - len(fresh),
    }
    if counts := describe_skipped(uncounted):
        report.notes.append(f"Not added: {counts}.")
    report.notes += export.notes
    return persona, len(fresh)


def _read_facts(
    db: Database, persona: Persona, history: list[SavedMessage], report: Reporter, share: float
) -> None:
    """`share` is how much of the stage this is."""
    report("remembering", 0)
    read_to = imports.facts_read_to(db, persona.id)
    if unread := [message for message in history if message.id > read_to]:
        Knowledge(db).learn_from_history(
            persona, worth_reading(db, unread), lambda done: report("remembering", done * share)
        )
        imports.mark_facts_read(db, persona.id, max(message.id for message in unread))


def _encode(db: Database, persona: Persona, report: Reporter) -> None:
    recall, started = Recall(db), time.monotonic()
    more = recall.catch_up(persona.id, ENCODED_AT_LEAST)
    while more and (spent := time.monotonic() - started) < ENCODING_S:
        report("remembering", (1 + spent / ENCODING_S) / 2)
        more = recall.catch_up(persona.id, 250)
