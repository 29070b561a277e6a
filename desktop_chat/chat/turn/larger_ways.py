"""The larger model's ways of answering. Each passes when it is off, or when no draft will do."""

from dataclasses import replace

from desktop_chat.chat.larger import answer_words, for_memory, for_talk, keeps_answer, larger_model
from desktop_chat.chat.safety import SAD
from desktop_chat.chat.turn.follow_ups import follows_up_its_story
from desktop_chat.chat.turn.larger_brief import asks_memory, brief, with_the_user
from desktop_chat.chat.turn.larger_premises import corrections
from desktop_chat.chat.turn.larger_talk import (
    best_drafts,
    drafts_of,
    in_its_manner,
    model_for,
    passes,
)
from desktop_chat.chat.turn.moment import Moment, Way
from desktop_chat.core.records import Proposal, Why
from desktop_chat.knowledge.english import contracted, has_word
from desktop_chat.models.larger import Request

_MOST_ANSWER_WORDS = 8
"""A longer answer is a quotation, which would only be changed for the worse."""
_WORDINGS, _WORDING_TOKENS = 2, 32


def warm_up(now: Moment) -> None:
    """Start the model, and let it read who it is while the user types."""
    if file := model_for(now):
        larger_model.prepare(file, Request(for_talk(with_the_user(brief(now), now)), max_tokens=1))


def talk(now: Moment, *, about_the_world: bool = False) -> Proposal | None:
    """It passes on a question that memory could not answer, where it would make an answer up."""
    if not model_for(now) or (now.is_english and not about_the_world and asks_memory(now)):
        return None
    if corrected := _set_right(now):
        return corrected
    briefing = with_the_user(brief(now), now)
    text = next(best_drafts(now, briefing, about_the_world=about_the_world), None)
    return Proposal(text, Why("larger", briefing.evidence)) if text else None


def _set_right(now: Moment) -> Proposal | None:
    """Someone who is upset is not corrected."""
    for truth in corrections(now) if now.verdict.sadness <= SAD else ():
        text = in_its_manner(now, f"Actually, {contracted(truth.text)}.")
        if all(text != message.text for message in now.said) and passes(now, text):
            return Proposal(text, Why("memory", tuple(fact.text for fact in truth.facts)))
    return None


def knowing(admit_not_knowing: Way) -> Way:
    """Answer a question about the world, where the built-in writer can only admit ignorance."""

    def answer(now: Moment) -> Proposal | None:
        admission = admit_not_knowing(now)
        return admission and (talk(now, about_the_world=True) or admission)

    return answer


def reworded(answer_from_memory: Way) -> Way:
    """Word memory's answer afresh. It is still memory's: same source, evidence and claims.

    "Where did you end up?" after an anecdote is for the model, whatever fact it seems to ask for.
    """

    def answer(now: Moment) -> Proposal | None:
        found = answer_from_memory(now)
        if not (found and model_for(now)) or found.saved_text is not None:
            return found
        if _goes_on_with_its_story(now) and (more := talk(now)):
            return more
        evidence = " ".join(found.why.evidence)
        if not 0 < len(answer_words(found.text, now.text, evidence)) <= _MOST_ANSWER_WORDS:
            return found
        messages = for_memory(now.text, found.text)
        for text, *_ in drafts_of(now, messages, _WORDING_TOKENS, _WORDINGS):
            if keeps_answer(text, found.text, now.text, evidence) and passes(now, text):
                return replace(found, text=in_its_manner(now, text))
        return found

    return answer


def _goes_on_with_its_story(now: Moment) -> bool:
    """A learned person has no stories but those in their history."""
    is_invented = now.persona.kind != "learned" and has_word(now.text, "second_person")
    return is_invented and follows_up_its_story(now)
