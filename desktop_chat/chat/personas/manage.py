"""Making, finding, renaming and deleting personas."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from sqlite_utils import Database

from desktop_chat.chat.built_in import MANNERS, shipped_starters
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Persona, PersonaKind
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.store import personas, pictures
from desktop_chat.store.database import transaction
from desktop_chat.store.files import cleanup
from desktop_chat.store.starters import made_starters, mark_starter

EVERYDAY_VOICE = "everyday"
MAX_NAME_CHARACTERS = 100


def ensure_starters(db: Database) -> list[Persona]:
    """Every persona, the starters made first if need be. Loads no model.

    A deleted starter stays deleted, unless nobody at all is left to talk to.
    """
    everyone = personas.list_personas(db)
    if everyone and shipped_starters().keys() <= made_starters(db):
        return everyone
    with transaction(db):
        made = made_starters(db) if personas.list_personas(db) else set()
        for voice, starter in shipped_starters().items():
            if voice in made:
                continue
            persona = personas.add_persona(
                db,
                free_name(db, starter.name),
                kind="starter",
                voice=voice,
                description=starter.description,
                greeting=starter.greeting,
            )
            mark_starter(db, voice)
            for fact in starter.facts:
                Knowledge(db).add_fact(persona, fact, about="persona", later=True)
    return personas.list_personas(db)


def find_persona(db: Database, name: str | None) -> Persona:
    """The persona of that name, in any letter case; without a name, the first starter."""
    everyone = ensure_starters(db)
    if name is None:
        return min(everyone, key=lambda persona: persona.kind != "starter")
    found = persona_named(db, name)
    if found is None:
        names = ", ".join(persona.name for persona in everyone)
        raise UserError(f'There is no persona named "{_tidy(name)}". Choose from: {names}.')
    return found


def persona_named(db: Database, name: str) -> Persona | None:
    key = _key(name)
    return next((one for one in personas.list_personas(db) if _key(one.name) == key), None)


def free_name(db: Database, name: str) -> str:
    """The name, with a number after it if it is taken."""
    candidate, number = name, 1
    while persona_named(db, candidate):
        number += 1
        candidate = f"{name[: MAX_NAME_CHARACTERS - 5]} {number}"
    return candidate


def create_persona(
    db: Database,
    name: str,
    facts: Iterable[str] = (),
    *,
    kind: PersonaKind = "custom",
    voice: str = EVERYDAY_VOICE,
    description: str = "",
    greeting: str = "",
) -> Persona:
    """Make the persona with all of its facts or, if one is refused, not at all."""
    ensure_starters(db)
    with transaction(db):
        persona = personas.add_persona(
            db,
            _checked(db, name),
            kind=kind,
            voice=voice,
            description=description,
            greeting=greeting,
        )
        knowledge = Knowledge(db)
        for fact in filter(str.strip, facts):
            knowledge.add_fact(persona, fact, about="persona")
    return persona


def rename_persona(
    db: Database,
    persona: Persona,
    name: str,
    *,
    description: str | None = None,
    greeting: str | None = None,
    manner: str | None = None,
) -> Persona:
    """Change the name and, where they are given, the description, greeting and manner."""
    with transaction(db):
        # Read afresh: a training that ended meanwhile has changed the version.
        current = personas.get_persona(db, persona.id)
        if current is None:
            raise UserError(f'The persona "{persona.name}" has been deleted.')
        edited = replace(
            current,
            name=_checked(db, name, owner=current),
            description=current.description if description is None else description.strip(),
            greeting=current.greeting if greeting is None else greeting.strip(),
        )
        if manner and current.kind == "custom":
            edited = replace(edited, voice=MANNERS[manner])
        if edited.name != current.name:
            edited = replace(edited, greeting=_renamed(edited.greeting, current, edited))
            _rename_in_facts(db, current, edited)
        personas.update_persona(db, edited)
    return edited


def manner_of(persona: Persona) -> str | None:
    """Only a hand-made persona has one, and not if it came from a starter's file."""
    by_voice = {voice: manner for manner, voice in MANNERS.items()}
    return by_voice.get(persona.voice) if persona.kind == "custom" else None


def set_picture(db: Database, persona: Persona, png: bytes) -> None:
    """With no bytes, it has none. An earlier picture leaves the automatic backups too."""
    had_one = persona.name in pictures.pictures_by_name(db)
    with cleanup.deleting(db) if had_one else transaction(db):
        pictures.set_picture(db, persona.id, png)


def pictures_by_name(db: Database) -> dict[str, bytes]:
    return pictures.pictures_by_name(db)


def delete_persona(db: Database, persona: Persona) -> None:
    """Erase all that `describe_deletion` names, from the automatic backups too."""
    with cleanup.deleting(db, persona.id):
        personas.delete_persona(db, persona.id)


def describe_deletion(persona: Persona) -> str:
    return (
        f"Deleting {persona.name} erases its conversations, imported messages, facts, taught "
        "replies and trained voice. What you told it about yourself stays in Memory."
    )


def _rename_in_facts(db: Database, old: Persona, new: Persona) -> None:
    knowledge = Knowledge(db)
    for fact in knowledge.facts(old):
        is_name = fact.text.rstrip(".").casefold() == f"my name is {old.name}".casefold()
        if is_name and fact.persona_id == old.id and fact.current:
            knowledge.edit_fact(new, fact.id, f"My name is {new.name}.")


def _renamed(text: str, old: Persona, new: Persona) -> str:
    if new.name.casefold() in text.casefold() and old.name.casefold() in new.name.casefold():
        return text
    return re.sub(rf"(?i)(?<![\w']){re.escape(old.name)}(?![\w'])", lambda _: new.name, text)


def _checked(db: Database, name: str, owner: Persona | None = None) -> str:
    name = _tidy(name)
    if not any(unicodedata.category(character)[0] in "LNPS" for character in name):
        raise UserError("A persona needs a name.")
    if len(name) > MAX_NAME_CHARACTERS:
        raise UserError(
            f'The name "{name[:30]}…" is too long: use {MAX_NAME_CHARACTERS} characters at most.'
        )
    holder = persona_named(db, name)
    if holder and holder != owner:
        raise UserError(f'There is already a persona named "{holder.name}". Choose another name.')
    return name


def _tidy(name: str) -> str:
    """The name on one line, without control characters."""
    shown = "".join(" " if unicodedata.category(one) in ("Cc", "Cs") else one for one in name)
    return unicodedata.normalize("NFC", " ".join(shown.split()))


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", _tidy(name)).casefold()
