"""Learned voices: what users are told about them, and moving between their versions."""

from dataclasses import replace

from sqlite_utils import Database

from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Persona
from desktop_chat.learning import versions
from desktop_chat.store.database import transaction
from desktop_chat.store.personas import get_persona, update_persona

CONSENT = "Learn someone's voice only if they agree, or if you have the right to decide for them."
IMITATION = "An imitation, learned from messages. It is not the real person."

MIN_MESSAGES = 20
"""With fewer of the person's own, nothing can be held out and nothing is trained."""
ENOUGH_MESSAGES = 200


def advice_on_size(speaker: str, count: int) -> str:
    """A sentence if there is too little to learn from, else nothing."""
    wrote = f"{speaker} wrote only {count} message{'s' * (count != 1)}"
    if count < MIN_MESSAGES:
        return f"{wrote}: too few to learn a voice. Add an export with {ENOUGH_MESSAGES} or more."
    if count < ENOUGH_MESSAGES:
        return f"{wrote}: too few for a good likeness, which takes {ENOUGH_MESSAGES} or more."
    return ""


def can_resume(persona: Persona) -> bool:
    """Whether a training was cut short. A VoiceRequest with only the persona's name goes on."""
    return versions.unfinished_folder(persona.id).is_dir()


def previous_version(persona: Persona) -> int | None:
    """The kept version that is not in use: after going back, that is the newer one."""
    return max(set(versions.list_versions(persona.id)) - {persona.version or 0}, default=None)


def go_back(db: Database, persona: Persona) -> Persona:
    """Speak with the other kept version. Going back again undoes it."""
    version = previous_version(current(db, persona))
    if version is None:
        raise UserError(f"{persona.name} has no other version to go back to.")
    return use_version(db, persona, version)


def use_version(db: Database, persona: Persona, version: int) -> Persona:
    with transaction(db):
        switched = replace(current(db, persona), version=version, voice=versions.OWN_VOICE)
        update_persona(db, switched)
    return switched


def current(db: Database, persona: Persona) -> Persona:
    """The persona as the store has it now, since another process may have changed it."""
    found = get_persona(db, persona.id)
    if found is None:
        raise UserError(f'The persona "{persona.name}" has been deleted.')
    return found
