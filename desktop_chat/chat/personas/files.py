"""A persona as one file: a zip of JSON and safetensors."""

import json
import shutil
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path

from sqlite_utils import Database

from desktop_chat.chat.built_in import MANNERS, shipped_starters
from desktop_chat.chat.discretion import gives_away
from desktop_chat.chat.imitation import load_manner, manner_from, save_manner
from desktop_chat.chat.personas import manage as personas
from desktop_chat.chat.personas.card_macros import fill_macros
from desktop_chat.chat.personas.cards import card_facts, card_replies
from desktop_chat.chat.personas.versions import use_version
from desktop_chat.chat.taught import TaughtReplies
from desktop_chat.core.errors import UserError
from desktop_chat.core.facts import PERSONA, Fact
from desktop_chat.core.files import replacing
from desktop_chat.core.private_details import MASK, has_private_details, mask_chat
from desktop_chat.core.records import Persona
from desktop_chat.importers.cards import read_card
from desktop_chat.knowledge.erasure import Erased
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.learning import versions
from desktop_chat.store.corrections import list_corrections

SUFFIX = ".persona"
FORMAT = 2
MAX_MEMBER_BYTES = 200_000_000
MAX_MANIFEST_BYTES = 20_000_000
MAX_FACTS = 5000

# Only the voice changed in format 2, so earlier releases can still read a file that has none.
_FORMAT_WITHOUT_VOICE = 1
_MANIFEST = "persona.json"
_MODEL_FILES = ("config.json", "subwords.json", "weights.safetensors")


@dataclass(frozen=True)
class _Manifest:
    name: str
    description: str
    greeting: str
    facts: list[str]
    taught: list[tuple[str, str]]
    voice: str = personas.EVERYDAY_VOICE
    learned: bool = False
    manner: dict = field(default_factory=dict)
    format: int = FORMAT


def describe_export(persona: Persona) -> str:
    """What the file holds, for the user to read before they share it."""
    facts = "the facts about itself" + " that you have approved" * (persona.kind == "learned")
    text = (
        f"The file holds {persona.name}'s name, description and greeting, {facts}, and the "
        "replies you taught it, except those you gave as corrections. It holds no picture, no "
        "messages and none of your facts."
    )
    if persona.kind == "learned":
        text += " Facts and replies that hold a private detail are left out."
    if persona.version is not None:
        text += (
            "\n\nIt also holds the trained network. Private details and erased words are taken "
            "out of its vocabulary, but it can still bring up names and phrases from the history. "
            "Share it only with people who may see those."
        )
    return text


def shareable(db: Database, persona: Persona) -> tuple[list[Fact], list[tuple[str, str]]]:
    """The persona's facts and taught replies that other people may see."""
    erased = Erased(db)

    def may_leave(text: str, before: str = "") -> bool:
        return not erased.holds(text) and not gives_away(db, persona, text, before, to_others=True)

    facts = [
        fact
        for fact in Knowledge(db).facts(persona)
        if fact.persona_id == persona.id and fact.node.startswith(PERSONA) and fact.current
        if not fact.needs_review and not has_private_details(fact.text) and may_leave(fact.text)
    ]
    # A correction's prompt is one of the user's own messages.
    corrected = {
        " ".join(text.casefold().split())
        for pair in list_corrections(db, persona.id)
        for text in pair
    }
    taught = [
        (prompt, reply)
        for prompt, reply in TaughtReplies(db).pairs(persona.id)
        if corrected.isdisjoint(" ".join(text.casefold().split()) for text in (prompt, reply))
        if persona.kind != "learned" or MASK not in "".join(mask_chat([prompt, reply]))
        if may_leave(prompt) and may_leave(reply, prompt)
    ]
    return facts, taught


def export_persona(db: Database, persona: Persona, path: Path) -> None:
    facts, taught = shareable(db, persona)
    manifest = _Manifest(
        persona.name,
        persona.description,
        persona.greeting,
        [fact.text for fact in facts],
        taught,
        persona.voice,
        persona.kind == "learned",
        asdict(load_manner(persona.id)),
        FORMAT if persona.version is not None else _FORMAT_WITHOUT_VOICE,
    )
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(_MANIFEST, json.dumps(asdict(manifest), ensure_ascii=False, indent=1))
        if persona.version is not None:
            from desktop_chat.chat.personas.shared_voice import pack_voice

            for name, content in pack_voice(db, persona, persona.version).items():
                archive.writestr(name, content)


def import_persona(db: Database, path: Path) -> Persona:
    """Add the persona in an exported file or a character card. A taken name gets a number."""
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK"
    if not is_zip:
        return _import_card(db, path)
    try:
        with zipfile.ZipFile(path) as archive:
            if _MANIFEST not in archive.namelist():
                return _import_card(db, path)
            return _add(db, _read_manifest(archive, path), archive, path)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> UserError:
    return UserError(f"Cannot import {path}: it is damaged or incomplete. Export it again.")


def _import_card(db: Database, path: Path) -> Persona:
    card = read_card(path)
    description, greeting = (fill_macros(t, card) for t in (card.about, card.first_message))
    manifest = _Manifest(card.name, description, greeting, card_facts(card), card_replies(card))
    return _add(db, manifest, None, path)


def _read_manifest(archive: zipfile.ZipFile, path: Path) -> _Manifest:
    limits = {_MANIFEST: MAX_MANIFEST_BYTES} | dict.fromkeys(_MODEL_FILES, MAX_MEMBER_BYTES)
    if any(each.file_size > limits.get(each.filename, each.file_size) for each in archive.filelist):
        raise UserError(f"Cannot import {path}: it is far larger than any persona.")
    record = json.loads(archive.read(_MANIFEST))
    if record["format"] > FORMAT:
        raise UserError(f"{path} is from a newer Desktop Chat. Update the app to import it.")
    manifest = _Manifest(**record)
    texts = [manifest.name, manifest.description, manifest.greeting, manifest.voice]
    texts += [text for prompt, reply in manifest.taught for text in (prompt, reply)]
    if not all(isinstance(text, str) for text in texts + manifest.facts):
        raise _damaged(path)
    if len(manifest.facts) > MAX_FACTS:
        raise UserError(f"Cannot import {path}: it has more than {MAX_FACTS:,} facts.")
    return manifest


def _add(db: Database, manifest: _Manifest, archive: zipfile.ZipFile | None, path: Path) -> Persona:
    personas.ensure_starters(db)
    voices = {*shipped_starters(), *MANNERS.values()}
    is_trained = manifest.voice == versions.OWN_VOICE
    persona = personas.create_persona(
        db,
        personas.free_name(db, manifest.name),
        manifest.facts,
        kind="learned" if manifest.learned or is_trained else "custom",
        voice=manifest.voice if manifest.voice in voices else personas.EVERYDAY_VOICE,
        description=manifest.description,
        greeting=manifest.greeting,
    )
    try:
        if manifest.taught:
            TaughtReplies(db).teach(persona.id, [(said, reply) for said, reply in manifest.taught])
        if persona.kind == "learned":
            save_manner(persona.id, manner_from(manifest.manner))
        if archive and is_trained:
            persona = _add_model(db, persona, archive, path, is_packed=manifest.format > 1)
    except BaseException:
        personas.delete_persona(db, persona)
        raise
    return persona


def _add_model(
    db: Database, persona: Persona, archive: zipfile.ZipFile, path: Path, *, is_packed: bool
) -> Persona:
    from desktop_chat.chat.personas.shared_voice import unpack_subwords
    from desktop_chat.models.reply import Decoder

    folder = versions.make_folder(versions.unfinished_folder(persona.id))
    for name in _MODEL_FILES:
        with replacing(folder / name) as scratch, scratch.open("wb") as copy:
            shutil.copyfileobj(archive.open(name), copy)
    if is_packed:
        unpack_subwords(folder)
    try:
        voices = Decoder.load(folder).voices
    except UserError as error:
        raise _damaged(path) from error
    if versions.OWN_VOICE not in voices:
        raise _damaged(path)
    return use_version(db, persona, versions.add_version(persona.id, folder))
