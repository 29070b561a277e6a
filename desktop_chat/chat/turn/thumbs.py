"""How the user's thumbs bear on the choice of a reply."""

from desktop_chat.chat.taught import plain_words
from desktop_chat.chat.turn.free_talk import may_go_out
from desktop_chat.chat.turn.moment import Moment
from desktop_chat.core.records import Proposal, Why
from desktop_chat.store.messages import liked_replies

_SAME_MESSAGE = 0.75
"""The share of their words that two messages have in common."""
_CHANCE = 0.5
"""A liked reply comes back often, but it is no rule, as a taught one is."""


def repeat_liked(now: Moment) -> Proposal | None:
    """A reply that was liked after much the same message, once in a conversation at most."""
    if now.rng.random() >= _CHANCE:
        return None
    asked, said = set(plain_words(now.text)), {message.text for message in now.said}
    for prompt, reply in liked_replies(now.parts.db, now.persona.id):
        before = set(plain_words(prompt))
        is_same = asked and len(asked & before) >= _SAME_MESSAGE * len(asked | before)
        if reply.why and is_same and reply.text not in said and may_go_out(now, reply.text):
            return Proposal(reply.text, Why(reply.why.source, kind="liked"))
    return None
