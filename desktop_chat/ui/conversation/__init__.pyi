from . import tools
from .imported import ImportedPage
from .page import ChatPage

__all__ = ["ChatPage", "ImportedPage", "tools"]
