"""Suggested replies as the user would type them, once their own voice is learned."""

from collections.abc import Sequence

from sqlite_utils import Database

from desktop_chat.chat.imitation.manner import in_manner
from desktop_chat.chat.imitation.own import own_voice


def in_my_style(db: Database, suggestions: Sequence[str]) -> tuple[str, ...]:
    mine = own_voice(db)
    return tuple(in_manner(mine, text) if mine else text for text in suggestions)
