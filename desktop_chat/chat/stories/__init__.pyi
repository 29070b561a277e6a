from .files import answer_file
from .follow import Stories

__all__ = ["Stories", "answer_file"]
