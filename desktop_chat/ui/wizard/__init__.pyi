from .wizard import Wizard

__all__ = ["Wizard"]
