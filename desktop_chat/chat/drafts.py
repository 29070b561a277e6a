"""Replies that a persona might give to a message, for the user to send. Nothing is saved."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from desktop_chat.chat.discretion import gives_away
from desktop_chat.chat.turn import (
    Companion,
    Moment,
    best_drafts,
    brief,
    care,
    make_own_small_talk,
    model_for,
    write,
)
from desktop_chat.chat.writing import Repetition
from desktop_chat.core.records import Persona, checked_message

DRAFTS = 3
_LARGER_ROUNDS, _BUILT_IN_ROUNDS = 2, 8


def draft_replies(
    companion: Companion, persona: Persona, text: str, seed: int | None = None
) -> list[str]:
    """Three that differ, the best first. A message that tells of danger gets where to find help.

    The message may be anyone's, so the larger model is told nothing about the user.
    """
    rng = random.Random(None if seed is None else f"{seed}/{text}")
    now = companion.aside(persona, checked_message(text), rng)
    if where_to_find_help := care(now):
        return [where_to_find_help.text]
    drafts: list[str] = []
    for draft in _offers(now, drafts):
        is_secret = gives_away(companion.db, persona, draft, now.text, to_others=True)
        if Repetition([now.text, *drafts], now.text).is_fresh(draft) and not is_secret:
            drafts.append(draft)
        if len(drafts) == DRAFTS:
            break
    return drafts


def _offers(now: Moment, taken: Sequence[str]) -> Iterator[str]:
    """The person's own small talk, the larger model's, then the built-in writer's.

    The last avoids the message and the drafts taken so far.
    """
    if own_words := make_own_small_talk(now):
        yield own_words.text
    for _ in range(_LARGER_ROUNDS):
        if model_for(now):
            yield from best_drafts(now, brief(now))
    for _ in range(_BUILT_IN_ROUNDS):
        had = [replace(now.message, role="persona", text=text) for text in (now.text, *taken)]
        if written := write(replace(now, rejected=had)):
            yield written.text
