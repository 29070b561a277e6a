from .dates import resolve
from .follow_ups import Raised
from .service import Agenda
from .vocabulary import MONTHS

__all__ = ["MONTHS", "Agenda", "Raised", "resolve"]
