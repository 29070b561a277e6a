from .page import MemoryPage

__all__ = ["MemoryPage"]
