from .drafts import DraftsPage
from .marks import OWN, description_of, mark_of

__all__ = ["OWN", "DraftsPage", "description_of", "mark_of"]
