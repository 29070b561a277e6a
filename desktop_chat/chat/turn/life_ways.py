"""A starter's answers about itself, in the words written for its backstory."""

from dataclasses import replace

from desktop_chat.chat.turn.free_talk import life_of, may_go_out
from desktop_chat.chat.turn.moment import Moment, Way
from desktop_chat.core.records import Proposal

_OWN_FACTS = 10


def enlivened(way: Way) -> Way:
    """For "tell me about your cat", more than its name. The user's edits keep the bare answer."""

    def with_its_life(now: Moment) -> Proposal | None:
        found = way(now)
        if not found or not found.why.evidence or not (life := life_of(now)):
            return found
        own = now.parts.knowledge.persona_facts(now.persona, now.text, _OWN_FACTS)
        if not all(fact in own and life.tells(fact) for fact in found.why.evidence):
            return found
        said = {message.text for message in now.said}
        fresh = (text for text in life.answers(now.turns) if text not in said)
        text = next((text for text in fresh if may_go_out(now, text, reads_moods=True)), None)
        return replace(found, text=text) if text else found

    return with_its_life
