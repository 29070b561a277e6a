from . import learn
from .catching_up import catch_up
from .comparing import conflicts, repeats
from .from_history import mine_history
from .settling import Telling, approve, settle

__all__ = [
    "Telling",
    "approve",
    "catch_up",
    "conflicts",
    "learn",
    "mine_history",
    "repeats",
    "settle",
]
