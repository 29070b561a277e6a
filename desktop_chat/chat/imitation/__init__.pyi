from . import limits
from .aim import Aim, Offer, aim_at
from .chips import in_my_style
from .habits import asks
from .manner import in_manner, load_manner, manner_from, save_manner
from .other_languages import foreign_history
from .own import is_own_voice, mark_own_voice, own_voice
from .real_replies import HistoryReplies
from .sayings import own_not_knowing, own_small_talk
from .studying import habits_of, study

__all__ = [
    "Aim",
    "HistoryReplies",
    "Offer",
    "aim_at",
    "asks",
    "foreign_history",
    "habits_of",
    "in_manner",
    "in_my_style",
    "is_own_voice",
    "limits",
    "load_manner",
    "manner_from",
    "mark_own_voice",
    "own_not_knowing",
    "own_small_talk",
    "own_voice",
    "save_manner",
    "study",
]
