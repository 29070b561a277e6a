"""What a turn does to sound like a learned person."""

from dataclasses import replace

from desktop_chat.chat.imitation import Aim, aim_at, foreign_history, habits_of
from desktop_chat.chat.safety import HARMLESS, IN_THE_MOOD, is_careful
from desktop_chat.chat.turn.moment import Moment
from desktop_chat.core.records import Proposal
from desktop_chat.models.listener import listen


def aim_for(now: Moment) -> Aim | None:
    if now.persona.kind != "learned":
        return None
    db, is_english = now.parts.db, in_english(now)
    habits = habits_of(db, now.persona)
    is_light = is_english and not is_careful(now.said) and now.verdict.danger <= HARMLESS
    is_light = is_light and bool((listen(now.turns).moods >= IN_THE_MOOD).any())
    aim = aim_at(habits, now.said, now.rng, is_light=is_light)
    if is_english and habits.is_english:
        return aim
    return replace(aim, keep=foreign_history(db, now.persona.id).has_every_word)


def in_english(now: Moment) -> bool:
    """To a person who writes another language, a lone word or an emoji is in theirs."""
    is_lone = sum(any(map(str.isalpha, word)) for word in now.text.split()) < 2
    return now.is_english and not (is_lone and not habits_of(now.parts.db, now.persona).is_english)


def history_has_language(now: Moment) -> bool:
    if habits_of(now.parts.db, now.persona).is_english:
        return False
    return foreign_history(now.parts.db, now.persona.id).has_most_words(now.text)


def real_replies(now: Moment) -> list[Proposal]:
    history = now.parts.real_replies
    if now.persona.kind != "learned" or in_english(now):
        return history.candidates(now.persona, now.message, now.history)
    return history.foreign_candidates(now.persona, now.text)
