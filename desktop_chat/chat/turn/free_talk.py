"""The reply to most messages: gather what bears on it, and have a writer write."""

from desktop_chat.chat.imitation.secrets import gives_away
from desktop_chat.chat.turn.moment import Moment
from desktop_chat.chat.writing.choose import choose
from desktop_chat.chat.writing.loading import writer_for
from desktop_chat.core.records import Proposal
from desktop_chat.store.conversations import replies_to_other_messages
from desktop_chat.store.ratings import disliked_replies

PERSONA_FACTS = 3
RECENT_CONVERSATIONS = 50
"""No sample repeats how these began, or a voice would open each chat with its safest line."""


def write(now: Moment) -> Proposal | None:
    parts, persona = now.parts, now.persona
    used = replies_to_other_messages(parts.db, persona.id, now.text, RECENT_CONVERSATIONS)
    return choose(
        writer_for(persona, parts.settings.device),
        persona,
        now.conversation,
        facts=facts_for(now),
        real_replies=parts.real_replies.candidates(persona, now.message, now.history),
        allows=lambda text: text not in used and may_go_out(now, text),
        rejected=[reply.text for reply in now.rejected],
        adventurousness=parts.settings.adventurousness,
        rng=now.rng,
    )


def facts_for(now: Moment) -> list[str]:
    """What the persona knows of itself that is nearest to the message."""
    known = now.parts.knowledge.persona_facts(now.persona, now.text, PERSONA_FACTS)
    return [fact for fact in known if not leaks(now, fact)]


def may_go_out(now: Moment, text: str) -> bool:
    """The costly checks, which any writer's best candidates must pass."""
    if text in disliked_replies(now.parts.db, now.persona.id):
        return False
    return not leaks(now, text) and now.parts.knowledge.allows(now.persona, text, now.conversation)


def leaks(now: Moment, text: str) -> bool:
    return gives_away(now.parts.db, now.persona, text, now.text)
