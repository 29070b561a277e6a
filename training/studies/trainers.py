"""Ways to train a one-hidden-layer network for a given processor time."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pygad
import torch
from torch import Tensor, nn, optim
from torch.nn.functional import cross_entropy

Trainer = Callable[[nn.Module, Tensor, Tensor, float], None]
"""Takes the network, its inputs, their labels and the seconds allowed."""

HIDDEN = 32
_POPULATION = 20


def network(inputs: int, replies: int) -> nn.Module:
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(inputs, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, replies))


def descend(
    make_optimizer: Callable[..., optim.Optimizer],
    model: nn.Module,
    inputs: Tensor,
    labels: Tensor,
    seconds: float,
) -> None:
    optimizer = make_optimizer(model.parameters())
    deadline = time.process_time() + seconds
    while time.process_time() < deadline:
        optimizer.zero_grad()
        cross_entropy(model(inputs), labels).backward()
        optimizer.step()


@torch.no_grad()
def evolve(model: nn.Module, inputs: Tensor, labels: Tensor, seconds: float) -> None:
    def load(genes: np.ndarray) -> None:
        nn.utils.vector_to_parameters(torch.tensor(genes, dtype=torch.float32), model.parameters())

    def fitness(_: pygad.GA, genes: np.ndarray, __: int) -> float:
        load(genes)
        return -cross_entropy(model(inputs), labels).item()

    size = sum(parameter.numel() for parameter in model.parameters())
    search = pygad.GA(
        num_generations=10**6,
        num_parents_mating=_POPULATION // 4,
        initial_population=np.random.default_rng(0).normal(0, 0.2, (_POPULATION, size)),
        fitness_func=fitness,
        crossover_type="uniform",
        mutation_num_genes=20,
        on_generation=lambda _: "stop" if time.process_time() > deadline else None,
        random_seed=0,
        suppress_warnings=True,
    )
    deadline: float = time.process_time() + seconds
    search.run()
    load(search.best_solution()[0])


TRAINERS: dict[str, Trainer] = {
    "momentum": partial(descend, partial(optim.SGD, lr=0.3, momentum=0.9)),
    "Rprop": partial(descend, optim.Rprop),
    "RMSprop": partial(descend, partial(optim.RMSprop, lr=0.01)),
    "Adam": partial(descend, partial(optim.Adam, lr=0.01)),
    "genetic algorithm": evolve,
}
