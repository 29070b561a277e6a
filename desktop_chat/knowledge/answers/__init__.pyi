from .acknowledging import acknowledge
from .finding import Finding
from .from_triples import look_up
from .quoting import dated, excerpt
from .reader import whom_it_asks
from .service import Answers
from .veto import is_consistent

__all__ = [
    "Answers",
    "Finding",
    "acknowledge",
    "dated",
    "excerpt",
    "is_consistent",
    "look_up",
    "whom_it_asks",
]
