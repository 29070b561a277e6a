from . import second_thoughts
from .companion import HISTORY_MESSAGES, Companion, Turn
from .free_talk import write
from .larger_brief import brief
from .larger_talk import best_drafts, model_for
from .moment import Moment
from .own_words import make_own_small_talk
from .second_thoughts import Edit, try_again
from .ways import be_at_a_loss, care

__all__ = [
    "HISTORY_MESSAGES",
    "Companion",
    "Edit",
    "Moment",
    "Turn",
    "be_at_a_loss",
    "best_drafts",
    "brief",
    "care",
    "make_own_small_talk",
    "model_for",
    "second_thoughts",
    "try_again",
    "write",
]
