from .acknowledging import acknowledge
from .quoting import dated, excerpt
from .reader import whom_it_asks
from .service import Answers
from .veto import is_consistent

__all__ = [
    "Answers",
    "acknowledge",
    "dated",
    "excerpt",
    "is_consistent",
    "whom_it_asks",
]
