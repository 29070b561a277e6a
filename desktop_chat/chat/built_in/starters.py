"""The personas that ship with the app."""

import functools
import json
from dataclasses import dataclass

from desktop_chat.core import paths

MANNERS = {"warm": "everyday", "dry": "dry", "bubbly": "bubbly"}
"""What a hand-made persona may be, with its voice. None of these voices knows a starter's life."""
_STYLES = {"dry": "theo", "bubbly": "juno"}


@dataclass(frozen=True, slots=True)
class Starter:
    name: str
    voice: str
    description: str
    greeting: str
    facts: list[str]
    small_talk: dict[str, list[str]]
    """Its own replies, by intent."""


@functools.cache
def shipped_starters() -> dict[str, Starter]:
    """By voice, which a renamed starter keeps."""
    files = sorted(paths.resource("starters").glob("[0-9]-*.json"))
    starters = [Starter(**json.loads(file.read_bytes())) for file in files]
    return {starter.voice: starter for starter in starters}


def style_of(voice: str) -> str:
    """The starter whose manner a voice has: its own, or the first one's if it has no other."""
    return voice if voice in shipped_starters() else _STYLES.get(voice, "mira")
