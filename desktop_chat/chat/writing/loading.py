"""Loading the network that speaks for a persona."""

import functools
from pathlib import Path

from desktop_chat.chat.built_in import shipped_starters
from desktop_chat.chat.writing.sampling import Writer
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Persona, PersonaKind
from desktop_chat.models.reply import WEIGHTS_FILE, Decoder


def writer_for(persona: Persona, device: str) -> Writer:
    if persona.version is None:
        folder = paths.resource("reply_model")
    else:
        folder = paths.persona_folder(persona.id) / str(persona.version)
    weights = folder / WEIGHTS_FILE
    # A restore or an erase can put other weights under the same name.
    decoder = _load(folder, device, weights.stat().st_mtime_ns if weights.exists() else 0)
    if persona.voice not in decoder.voices:
        raise UserError(f"The model in {folder} has no voice for {persona.name}. Train it again.")
    # Steering was learned from the starters' replies, and would pull a person towards their style.
    return Writer(decoder, persona.voice, steered=persona.kind != "learned")


def shipped_writer(voice: str) -> Writer:
    """A starter's, or one of the people's voices that the shipped model has."""
    kind: PersonaKind = "starter" if voice in shipped_starters() else "learned"
    return writer_for(Persona(0, voice, kind, voice, None, "", ""), "cpu")


@functools.lru_cache(maxsize=2)
def _load(folder: Path, device: str, _changed_ns: int) -> Decoder:
    """Replies use a GPU only when asked to: finding one takes torch, which is slow to start."""
    if device != "cuda":
        return Decoder.load(folder)
    from desktop_chat.models.devices import pick_device

    return Decoder.load(folder, pick_device(device).type)
