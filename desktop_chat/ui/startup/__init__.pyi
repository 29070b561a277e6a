from .input_methods import reach_fcitx
from .recovery import RecoveryPage
from .responsiveness import keep_responsive
from .single_instance import SingleInstance

__all__ = ["RecoveryPage", "SingleInstance", "keep_responsive", "reach_fcitx"]
