"""Which learned persona is the user's own voice."""

from pathlib import Path

from sqlite_utils import Database

from desktop_chat.core import paths
from desktop_chat.core.records import Persona
from desktop_chat.learning.versions import make_folder
from desktop_chat.store.personas import list_personas


def own_voice(db: Database) -> Persona | None:
    """Of several, the newest that is trained. A persona file never brings one."""
    mine = [one for one in list_personas(db) if one.kind == "learned" and is_own_voice(one)]
    return max(mine, key=lambda one: (one.version is not None, one.id), default=None)


def is_own_voice(persona: Persona) -> bool:
    return _marker(persona).is_file()


def mark_own_voice(persona: Persona, *, is_own: bool) -> None:
    if is_own:
        make_folder(paths.persona_folder(persona.id))
        _marker(persona).touch(mode=0o600)
    else:
        _marker(persona).unlink(missing_ok=True)


def _marker(persona: Persona) -> Path:
    return paths.persona_folder(persona.id) / "own-voice"
