from .choosing import alternating_turns, choose, may_say
from .lives import Life, backstory
from .loading import shipped_writer, writer_for
from .repeats import Repetition
from .sampling import Writer
from .written import in_voice, kinds, resemblance, tones_of

__all__ = [
    "Life",
    "Repetition",
    "Writer",
    "alternating_turns",
    "backstory",
    "choose",
    "in_voice",
    "kinds",
    "may_say",
    "resemblance",
    "shipped_writer",
    "tones_of",
    "writer_for",
]
