"""Going back on a turn: trying a reply again, stepping between its tries, and editing a message."""

from dataclasses import dataclass, replace

from desktop_chat.chat.turn.companion import Companion, Turn
from desktop_chat.core.erasure import Erasure
from desktop_chat.core.errors import UserError
from desktop_chat.core.facts import Change
from desktop_chat.core.records import SavedMessage, checked_message
from desktop_chat.knowledge.english import words
from desktop_chat.store.database import transaction
from desktop_chat.store.facts import facts_from_messages
from desktop_chat.store.messages import conversations, tries
from desktop_chat.store.personas import get_persona


@dataclass(frozen=True, slots=True)
class Edit:
    erasure: Erasure
    """What went with the old wording."""
    changes: tuple[Change, ...] = ()
    """What the new one taught."""


def try_again(companion: Companion, conversation_id: int) -> Turn:
    """The reply is kept as a try, and the new one is unlike all of those."""
    earlier = []
    for reply in conversations.latest_messages(companion.db, conversation_id, 1):
        if reply.why and reply.why.can_retry:
            _keep(companion, reply)
            kept = tries.kept_tries(companion.db, reply.id)
            earlier = [replace(reply, text=one.text, why=one.why) for one in kept]
    return companion.try_again(conversation_id, unlike=earlier)


def step(companion: Companion, reply_id: int, steps: int) -> None:
    """Put an earlier or a later try in the reply's place, with what it says of the persona."""
    db = companion.db
    with transaction(db):
        reply = conversations.get_message(db, reply_id)
        persona_id = reply and conversations.conversation_persona_id(db, reply.conversation_id)
        persona = get_persona(db, persona_id or 0)
        if not (reply and reply.why and persona and tries.kept_tries(db, reply_id)):
            return
        _keep(companion, reply)
        kept = tries.kept_tries(db, reply_id)
        place = [one.text for one in kept].index(reply.text) + steps
        if 0 <= place < len(kept):
            wanted = kept[place]
            companion.knowledge.retract(reply_id)
            reply = conversations.rewrite_message(db, reply_id, wanted.text, wanted.why)
            if wanted.claims:
                companion.knowledge.commit(persona, reply, wanted.claims)


def edit_in_place(companion: Companion, message_id: int, text: str) -> Edit:
    """Reword a message that the conversation has moved on from. Later messages stay."""
    db, knowledge, text = companion.db, companion.knowledge, checked_message(text)
    old = conversations.get_message(db, message_id)
    if old is None:
        raise UserError("That message has been deleted, so it cannot be changed.")
    reworded, taken_out = {old.id: text}, set(words(old.text)) - set(words(text))
    for reply in conversations.messages_after(db, old.conversation_id, 1, after_id=old.id):
        recites = reply.why and reply.why.source in ("memory", "story")
        if not recites and taken_out.isdisjoint(words(reply.text)):
            reworded[reply.id] = reply.text
    erasure = knowledge.forgetting.delete_message(old.id, reworded)
    if old.mark != "play":
        conversations.mark_message(db, old.id, None)
    changes = []
    for change in companion.read_again(old.id):
        # What was told since is newer than the message, however lately that was edited.
        ended = [change.fact] if change.kind == "retired" else change.previous
        if any((fact.message_id or 0) > old.id for fact in ended):
            knowledge.undo(change)
        else:
            changes.append(change)
    return Edit(erasure, tuple(changes))


def _keep(companion: Companion, reply: SavedMessage) -> None:
    told = facts_from_messages(companion.db, [reply.id])
    tries.keep_try(companion.db, reply, [fact for fact in reversed(told) if not fact.pinned])
