"""A reply that the judge may choose, with where it came from."""

from typing import Literal, NamedTuple

Origin = Literal["sampled", "near", "life", "kind", "answer"]


class Candidate(NamedTuple):
    text: str
    origin: Origin
    nearness: float = 0
    """A written reply's score in the listener's space, or the chance of a stock reply's kind."""
    scene: float = 0
    message: float = 0
    """How like these are to the scene and the message that it was written for."""
