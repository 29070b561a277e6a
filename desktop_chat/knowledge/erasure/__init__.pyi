from .by_words import FORGETTING
from .mistakes import worth_reading
from .service import Forgetting, History
from .targets import find_targets
from .tombstones import Erased, is_left_of, without_blanked

__all__ = [
    "FORGETTING",
    "Erased",
    "Forgetting",
    "History",
    "find_targets",
    "is_left_of",
    "without_blanked",
    "worth_reading",
]
