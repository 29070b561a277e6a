"""The store's file on disk: connecting to it, checking it, backing it up and clearing it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
