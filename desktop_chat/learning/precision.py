"""Whether to train in bf16, which some processors do three times as fast and others not at all."""

import os
import time
from collections.abc import Callable

import torch
from torch import Tensor, nn

VARIABLE = "DESKTOP_CHAT_BF16"
"""Set it to 0 to train in fp32 everywhere."""

_FEWEST_WEIGHTS = 1_000_000
_TIME_SHARE = 0.85
_GRADIENT_ERROR = 0.1


def suits_bf16(model: nn.Module, loss: Callable[[], Tensor]) -> bool:
    """`loss` is a forward pass on a real batch, which a processor with bf16 gets to try."""
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    if os.environ.get(VARIABLE) == "0":
        return False
    if weights[0].is_cuda:
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capable = any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)
    if not capable or sum(map(Tensor.numel, model.parameters())) < _FEWEST_WEIGHTS:
        return False
    return bf16_time_share(weights, loss) < _TIME_SHARE


def bf16_time_share(weights: list[nn.Parameter], loss: Callable[[], Tensor]) -> float:
    """Its time over fp32's for a forward and backward pass; infinite if it fails or is wrong."""
    exact, exact_s = _timed_gradient(weights, loss, mixed=False)
    try:
        rough, rough_s = _timed_gradient(weights, loss, mixed=True)
    except RuntimeError:  # oneDNN has no bf16 LSTM for some processors that have bf16.
        return float("inf")
    is_right = (rough - exact).norm() < _GRADIENT_ERROR * exact.norm()
    return rough_s / max(exact_s, 1e-9) if is_right else float("inf")


def _timed_gradient(
    weights: list[nn.Parameter], loss: Callable[[], Tensor], *, mixed: bool
) -> tuple[Tensor, float]:
    """In one thread's CPU time, which a busy machine does not stretch.

    The second pass is timed, as the first builds the kernels.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        for _ in range(2):
            torch.manual_seed(0)
            started = time.thread_time()
            with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
                value = loss()
            gradients = torch.autograd.grad(value, weights, materialize_grads=True)
            seconds = time.thread_time() - started
    finally:
        torch.set_num_threads(threads)
    return torch.cat([gradient.flatten() for gradient in gradients]), seconds
