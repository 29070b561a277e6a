"""Adam in a rotated basis: one-sided SOAP (Vyas et al. 2024)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

_MOMENTUM, _VARIANCE, _COVARIANCE = 0.9, 0.98, 0.9
_OBSERVE_EVERY, _ROTATE_EVERY = 4, 32


@dataclass(frozen=True)
class Group:
    weights: Sequence[Tensor]
    rate: float
    weight_decay: float = 0.0
    rotate: bool = False


class RotatedAdam:
    """Runs Adam on each matrix in the eigenbasis of its gradient's input-side covariance.

    A layer's inputs are strongly correlated, so plain Adam spends most of a short run on a few
    directions. Groups that do not rotate get plain AdamW. It is no `torch.optim.Optimizer`,
    because making one imports torch's compiler, which takes seconds.
    """

    def __init__(self, groups: Sequence[Group]) -> None:
        self._members = [(weight, group) for group in groups for weight in group.weights]
        self.states: list[dict[str, Tensor]] = [{} for _ in self._members]

    @torch.no_grad()
    def step(self, rate_scale: float) -> None:
        for (weight, group), state in zip(self._members, self.states, strict=True):
            if weight.grad is not None:
                self._update(weight, weight.grad, state, group, group.rate * rate_scale)

    def _update(
        self, weight: Tensor, gradient: Tensor, state: dict[str, Tensor], group: Group, rate: float
    ) -> None:
        if not state:
            state.update(
                step=torch.zeros(()), mean=torch.zeros_like(weight), square=torch.zeros_like(weight)
            )
        step = int(state["step"].add_(1))
        if group.rotate:
            _track_basis(state, gradient, step)
            gradient = gradient @ state["basis"]
        state["mean"].lerp_(gradient, 1 - _MOMENTUM)
        state["square"].mul_(_VARIANCE).addcmul_(gradient, gradient, value=1 - _VARIANCE)
        # The gradient has served, so its memory is used again.
        spread = torch.sqrt(state["square"], out=gradient).add_(1e-9)
        direction = torch.div(state["mean"], spread, out=spread)
        size = rate * (1 - _VARIANCE**step) ** 0.5 / (1 - _MOMENTUM**step)
        kept = 1 - rate * group.weight_decay
        if group.rotate:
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
