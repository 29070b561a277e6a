"""A starter's answers about itself, in the words written for its backstory."""

from dataclasses import replace

from desktop_chat.chat.built_in import style_of
from desktop_chat.chat.safety import SAD
from desktop_chat.chat.turn.follow_ups import follows_up_its_story
from desktop_chat.chat.turn.free_talk import life_of, may_go_out
from desktop_chat.chat.turn.moment import Moment, Way
from desktop_chat.chat.writing import Repetition, in_voice
from desktop_chat.core.records import Proposal, Why
from desktop_chat.knowledge.english import contracted
from desktop_chat.store.messages import disliked_replies

_OWN_FACTS = 10
_LIKE_QUESTION, _SAME_QUESTION = 0.85, 0.95
"""Cosines with a message that a reply was written for."""


def tell_of_its_life(now: Moment) -> Proposal | None:
    """The truth on what the message asks or assumes, since either writer goes along with mistakes.

    Nobody who is upset is put right, and a question on what it has just told is for the writer.
    """
    life = life_of(now)
    if not life or now.verdict.sadness > SAD or not (truth := life.asked_about(now.turns)):
        return None
    if follows_up_its_story(now):
        return None
    said = [message.text for message in now.said if message.role == "persona"]
    repetition, disliked = Repetition(said, ""), disliked_replies(now.parts.db, now.persona.id)
    plain = in_voice(contracted(truth), style_of(now.persona.voice))
    for text in (*life.answers(now.turns, _LIKE_QUESTION), plain):
        is_welcome = repetition.is_fresh(text) and text not in disliked
        if is_welcome and now.parts.knowledge.allows(now.persona, text, now.conversation):
            return Proposal(text, Why("written", (truth,)))
    return None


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
        fresh = (text for text in life.answers(now.turns, _SAME_QUESTION) if text not in said)
        text = next((text for text in fresh if may_go_out(now, text, reads_moods=True)), None)
        return replace(found, text=text) if text else found

    return with_its_life
