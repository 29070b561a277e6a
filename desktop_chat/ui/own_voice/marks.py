"""How a learned persona is marked: as an imitation, or as the user's own voice."""

from typing import NamedTuple

from desktop_chat.chat.imitation import is_own_voice
from desktop_chat.chat.personas import IMITATION
from desktop_chat.core.records import Persona


class Mark(NamedTuple):
    badge: str = ""
    meaning: str = ""


OWN = Mark("Your voice", "Learned from your own messages.")


def mark_of(persona: Persona) -> Mark:
    if persona.kind != "learned":
        return Mark()
    return OWN if is_own_voice(persona) else Mark("Imitation", IMITATION)


def description_of(persona: Persona) -> str:
    """The saved one calls any learned voice an imitation, which a shared copy of it is."""
    is_unedited = persona.kind == "learned" and persona.description == IMITATION
    return mark_of(persona).meaning if is_unedited else persona.description
