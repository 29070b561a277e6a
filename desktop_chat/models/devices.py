"""Choosing where the networks run."""

import torch


def pick_device(preference: str = "auto") -> torch.device:
    """CUDA where there is one, unless the CPU is asked for. Apple's MPS gets LSTMs wrong."""
    return torch.device("cuda" if preference != "cpu" and torch.cuda.is_available() else "cpu")
