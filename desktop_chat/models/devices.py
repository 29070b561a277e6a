"""Choosing where the networks run."""

import warnings
from collections.abc import Callable
from typing import TypeVar

import torch

T = TypeVar("T")
_CPU, _CARD = torch.device("cpu"), torch.device("cuda")


def pick_device(preference: str = "auto") -> torch.device:
    """A CUDA card that works, unless the CPU is asked for. Apple's MPS gets LSTMs wrong."""
    return _choose(preference)[0]


def train_where_possible(
    preference: str, train: Callable[[torch.device], T], tell: Callable[[str], object]
) -> T:
    """Train on the card or, if it fails at any point, on the processor, and `tell` the user why."""
    device, trouble = _choose(preference)
    if device == _CARD:
        try:
            return train(device)
        except RuntimeError as error:  # cuDNN's and cuBLAS's errors have no narrower type.
            trouble = _trouble(error)
    if trouble:
        tell(f"{trouble}, so the processor did the training.")
    return train(_CPU)


def _choose(preference: str) -> tuple[torch.device, str]:
    """With why it is not the card, where the user would expect that."""
    if preference == "cpu":
        return _CPU, ""
    # torch warns at length of a card or a driver that is too old.
    with warnings.catch_warnings(action="ignore"):
        if not torch.cuda.is_available():
            is_expected = preference == "cuda" or torch.cuda.device_count()
            return _CPU, "PyTorch found no graphics card that it can use" if is_expected else ""
        try:
            _try_card()
        except (RuntimeError, AssertionError) as error:  # torch asserts that it has CUDA.
            return _CPU, _trouble(error)
    return _CARD, ""


def _try_card() -> None:
    """`is_available` only counts cards. This runs the kinds of kernel that a network needs."""
    states, _ = torch.nn.LSTM(8, 8).to(_CARD)(torch.ones(2, 8, device=_CARD))
    (states @ states.T).sum().item()


def _trouble(error: Exception) -> str:
    if isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error):
        return "The graphics card ran out of memory"
    return "PyTorch cannot use this graphics card"
