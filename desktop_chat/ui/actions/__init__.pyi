from . import conversations, data, forgetting, personas, pictures
from .forgetting import erase_facts

__all__ = ["conversations", "data", "erase_facts", "forgetting", "personas", "pictures"]
