from .pleasantries import (
    admit_being_a_bot,
    small_talk,
    small_talk_intent,
    stock_replies,
    warm_up_small_talk,
)
from .scripts import detects, script
from .starters import MANNERS, shipped_starters, style_of
from .suggestions import suggest
from .world_questions import admit_ignorance

__all__ = [
    "MANNERS",
    "admit_being_a_bot",
    "admit_ignorance",
    "detects",
    "script",
    "shipped_starters",
    "small_talk",
    "small_talk_intent",
    "stock_replies",
    "style_of",
    "suggest",
    "warm_up_small_talk",
]
