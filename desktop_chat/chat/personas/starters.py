"""The personas that ship with the app."""

import functools
import json
from dataclasses import dataclass

from desktop_chat.core import paths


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
