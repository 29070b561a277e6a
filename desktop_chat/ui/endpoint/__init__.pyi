from .panel import EndpointPanel
from .switch import Endpoint

__all__ = ["Endpoint", "EndpointPanel"]
