"""The larger writer: a language model that the user may add, held to the same checks."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
