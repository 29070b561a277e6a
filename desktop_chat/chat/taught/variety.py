"""Choosing among ready-made replies without repeating."""

import random
from collections.abc import Sequence

from desktop_chat.core.records import SavedMessage


def unused(replies: Sequence[str], history: Sequence[SavedMessage]) -> list[str]:
    """The replies that the persona has not given in this conversation."""
    said = {_letters(message.text) for message in history if message.role == "persona"}
    return [reply for reply in replies if _letters(reply) not in said]


def least_used(replies: Sequence[str], history: Sequence[SavedMessage], rng: random.Random) -> str:
    """One that is unused or, when all have been given, the one given longest ago."""
    fresh = unused(replies, history)
    return rng.choice(fresh) if fresh else next_in_turn(replies, history)


def next_in_turn(replies: Sequence[str], history: Sequence[SavedMessage]) -> str:
    """The first that is unused or, when all have been given, the one given longest ago."""
    last_said = {_letters(message.text): place for place, message in enumerate(history)}
    return min(replies, key=lambda reply: last_said.get(_letters(reply), -1))


def _letters(text: str) -> str:
    """A learned persona's replies are saved in its own case and punctuation."""
    return "".join(filter(str.isalnum, text.casefold())) or text
