"""What passes between the app and the model's process."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

CONTEXT_TOKENS = 2560
MAX_DRAFTS = 4

Role = Literal["system", "user", "assistant"]


class Said(NamedTuple):
    role: Role
    text: str


@dataclass(frozen=True, slots=True)
class Request:
    messages: tuple[Said, ...]
    drafts: int = 1
    max_tokens: int = 48
    temperature: float = 0.7
    seed: int = 0


class Draft(NamedTuple):
    text: str
    is_whole: bool
    """False if it ran out of tokens."""
    sureness: float = 0
    """The mean log likelihood of its tokens, by the model that wrote it."""
