"""What menus and buttons do: each action asks what it must, then queues one job."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
