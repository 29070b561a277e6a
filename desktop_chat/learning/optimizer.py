"""Adam in a rotated basis: one-sided SOAP (Vyas et al. 2024)."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _VARIANCE, _COVARIANCE = 0.9, 0.98, 0.9
_OBSERVE_EVERY, _ROTATE_EVERY = 4, 32


class RotatedAdam(torch.optim.Optimizer):
    """Runs Adam on each matrix in the eigenbasis of its gradient's input-side covariance.

    A layer's inputs are strongly correlated, so plain Adam spends most of a short run on a few
    directions. Groups with `rotate=False`, and all vectors, get plain AdamW.
    """

    def __init__(self, groups: Iterable[dict[str, Any]]) -> None:
        super().__init__(list(groups), {"lr": 0.0, "weight_decay": 0.0, "rotate": True})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    self._update(weight, weight.grad, group)

    def _update(self, weight: Tensor, gradient: Tensor, group: dict[str, Any]) -> None:
        state = self.state[weight]
        if not state:
            state.update(
                step=torch.zeros(()), mean=torch.zeros_like(weight), square=torch.zeros_like(weight)
            )
        step = int(state["step"].add_(1))
        rotates = group["rotate"] and weight.ndim == 2
        if rotates:
            _track_basis(state, gradient, step)
            gradient = gradient @ state["basis"]
        state["mean"].lerp_(gradient, 1 - _MOMENTUM)
        state["square"].mul_(_VARIANCE).addcmul_(gradient, gradient, value=1 - _VARIANCE)
        direction = state["mean"] / state["square"].sqrt().add_(1e-9)
        size = group["lr"] * (1 - _VARIANCE**step) ** 0.5 / (1 - _MOMENTUM**step)
        kept = 1 - group["lr"] * group["weight_decay"]
        if rotates:
            weight.addmm_(direction, state["basis"].T, beta=kept, alpha=-size)
        else:
            weight.mul_(kept).add_(direction, alpha=-size)


def _track_basis(state: dict[str, Tensor], gradient: Tensor, step: int) -> None:
    if step == 1:
        width = gradient.shape[1]
        state["covariance"] = gradient.new_zeros(width, width)
        state["basis"] = torch.eye(width, device=gradient.device)
    early = step in (1, 2, 4, 8, 16)
    if early or step % _OBSERVE_EVERY == 0:
        state["covariance"].addmm_(gradient.T, gradient, beta=_COVARIANCE)
    if early or step % _ROTATE_EVERY == 0:
        covariance = state["covariance"] / (state["covariance"].trace() + 1e-30)
        covariance.diagonal().add_(1e-7)
        basis = torch.linalg.eigh(covariance).eigenvectors
        change = state["basis"].T @ basis
        state.update(
            basis=basis, mean=state["mean"] @ change, square=state["square"] @ change.square()
        )
