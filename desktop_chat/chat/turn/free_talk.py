"""The reply to most messages: gather what bears on it, and have a writer write."""

from dataclasses import replace

from desktop_chat.chat.built_in import script, small_talk_intent, style_of
from desktop_chat.chat.discretion import gives_away
from desktop_chat.chat.imitation import in_manner
from desktop_chat.chat.safety import is_careful, tone_suits
from desktop_chat.chat.taught import next_in_turn
from desktop_chat.chat.turn.likeness import aim_for, history_has_language, in_english, real_replies
from desktop_chat.chat.turn.moment import Moment, Way
from desktop_chat.chat.writing import Life, alternating_turns, choose, in_voice, may_say, writer_for
from desktop_chat.core.records import Proposal, Why
from desktop_chat.models.danger import assess
from desktop_chat.store.messages import disliked_replies, replies_to_other_messages
from desktop_chat.store.starters import typed_facts

PERSONA_FACTS, LIFE_FACTS = 3, 2
RECENT_CONVERSATIONS = 50
"""No reply repeats how these began, or a voice would open each chat with its safest line."""
WRITERS = ("model", "written", "larger", "history")
_SECOND_TRY = "second try"
_TRYING_AGAIN = ("Sorry, let me try again:", "Let me put that better:", "I'll try that again:")


def write(now: Moment) -> Proposal | None:
    parts, persona, life = now.parts, now.persona, life_of(now)
    used = replies_to_other_messages(parts.db, persona.id, now.text, RECENT_CONVERSATIONS)
    return choose(
        writer_for(persona, parts.settings.device),
        persona,
        now.conversation,
        facts=facts_for(now),
        real_replies=real_replies(now),
        aim=aim_for(now),
        allows=lambda text: text not in used and may_go_out(now, text),
        still_true=life.still_true if life else bool,
        rejected=[reply.text for reply in now.rejected],
        adventurousness=parts.settings.adventurousness,
        is_english=in_english(now),
        rng=now.rng,
    )


def second_try(way: Way) -> Way:
    """After "what do you mean?" or "that's wrong", a second answer to the message before."""

    def again(now: Moment) -> Proposal | None:
        before = _moment_to_redo(now)
        if not (found := before and way(before)):
            return None
        lead = in_manner(now.persona, now.rng.choice(_TRYING_AGAIN), sign_off=False)
        text = f"{in_voice(lead, style_of(now.persona.voice))} {found.text}"
        return replace(found, text=text, why=replace(found.why, kind=_SECOND_TRY))

    return again


def _moment_to_redo(now: Moment) -> Moment | None:
    if len(now.history) < 2 or small_talk_intent(now.text, now.persona.name) != "not_understood":
        return None
    *earlier, message, reply = now.history
    why = reply.why
    if message.role != "user" or not why or why.source not in WRITERS or why.kind == _SECOND_TRY:
        return None
    verdict = assess(alternating_turns(earlier), message.text)
    return replace(now, message=message, history=earlier, verdict=verdict, rejected=[reply])


def admit_not_reading(now: Moment) -> Proposal | None:
    """In a language that its network has not learned, a persona has only its real replies."""
    parts, persona = now.parts, now.persona
    if now.is_english or writer_for(persona, parts.settings.device).has_learned_language_of(
        now.text
    ):
        return None
    if history_has_language(now):
        return None
    for real in parts.real_replies.candidates(persona, now.message, now.history):
        if may_say(persona, real.text) and may_go_out(now, real.text):
            return real
    text = next_in_turn(script("care")["unreadable"]["replies"], now.said)
    return Proposal(text, Why("taught", ("Built-in: it cannot read that language",)))


def life_of(now: Moment) -> Life | None:
    if now.persona.kind != "starter":
        return None
    return Life(now.persona.voice, typed_facts(now.parts.db, now.persona.id))


def facts_for(now: Moment) -> list[str]:
    """What the persona knows of itself that is nearest to the message."""
    life = life_of(now)
    story = life.bearing_on(now.turns, LIFE_FACTS) if life else []
    known = now.parts.knowledge.persona_facts(now.persona, now.text, PERSONA_FACTS)
    return [*story, *(fact for fact in known if not leaks(now, fact))][:PERSONA_FACTS]


def may_go_out(now: Moment, text: str, *, reads_moods: bool = False) -> bool:
    """The costly checks, which any writer's best candidates must pass."""
    if text in disliked_replies(now.parts.db, now.persona.id):
        return False
    careful = is_careful(now.said)
    if now.is_english and not tone_suits(
        text, now.turns, now.verdict, careful=careful, reads_moods=reads_moods
    ):
        return False
    return not leaks(now, text) and now.parts.knowledge.allows(now.persona, text, now.conversation)


def leaks(now: Moment, text: str) -> bool:
    return gives_away(now.parts.db, now.persona, text, now.text)
