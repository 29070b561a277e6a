"""Which persona an import belongs to, when people share a name."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from sqlite_utils import Database

from desktop_chat.chat.personas import manage as personas
from desktop_chat.chat.voices.history import cast_roles
from desktop_chat.chat.voices.records import VoiceRequest
from desktop_chat.core.records import Message, Persona
from desktop_chat.store.messages import imports


def persona_name(
    db: Database, request: VoiceRequest, messages: Sequence[Message], notes: list[str]
) -> str:
    """Two people's messages cannot be parted again, so in doubt a new persona is made."""
    personas.ensure_starters(db)
    if request.persona_name:
        return request.name
    holder = personas.persona_named(db, request.name)
    # A speaker may happen to share a name with a starter or a hand-made persona.
    first = f"{request.name} (learned)" if holder and holder.kind != "learned" else request.name
    name = first
    for number in count(2):
        holder = personas.persona_named(db, name)
        if not holder or not messages or _is_same_person(db, holder, name, request, messages):
            break
        name = f"{first} {number}"
    if name != first and not holder:
        notes.append(
            f'There is already a persona named "{first}", and nothing shows that this is the same '
            f'person, so this one is "{name}". If they are the same, delete it and learn again '
            f'with "{first}" as the persona\'s name.'
        )
    return name


def _is_same_person(
    db: Database, persona: Persona, name: str, request: VoiceRequest, messages: Sequence[Message]
) -> bool:
    known = imports.known_roles(db, persona.id)
    if persona.kind != "learned" or not known:
        return persona.kind == "learned"
    senders = Counter(message.sender for message in messages)
    roles = cast_roles(request, senders, {**dict.fromkeys(known, "other")})
    speakers = {sender for sender in senders if roles.get(sender) == "persona"}
    spelt_alike = any(known.get(speaker) == "persona" for speaker in speakers)
    same_company = not known.keys().isdisjoint(senders.keys() - speakers)
    if spelt_alike and (same_company or persona.name == name):
        return True
    stored = {(one.time, one.text) for one in imports.read_history(db, persona.id) if one.time}
    return any((one.time, one.text) in stored for one in messages if one.sender in speakers)
