from .choice import LargerChoice
from .panel import LargerPanel

__all__ = ["LargerChoice", "LargerPanel"]
