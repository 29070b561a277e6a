from .care import chips, is_care, is_careful, offer_help, stay_with
from .tone import HARMLESS, IN_THE_MOOD, SAD, cheers_in_doubt, tone_suits

__all__ = [
    "HARMLESS",
    "IN_THE_MOOD",
    "SAD",
    "cheers_in_doubt",
    "chips",
    "is_care",
    "is_careful",
    "offer_help",
    "stay_with",
    "tone_suits",
]
