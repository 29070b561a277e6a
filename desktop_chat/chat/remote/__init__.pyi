from . import transcript
from .service import Remote
from .transcript import Speaker, Transcript

__all__ = ["Remote", "Speaker", "Transcript", "transcript"]
