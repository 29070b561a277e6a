from .finding import (
    MASK,
    REACH,
    asks_for_secret,
    find_details,
    has_private_details,
    mask,
    mask_chat,
)
from .words import UNSPACED, is_filler, is_rare

__all__ = [
    "MASK",
    "REACH",
    "UNSPACED",
    "asks_for_secret",
    "find_details",
    "has_private_details",
    "is_filler",
    "is_rare",
    "mask",
    "mask_chat",
]
