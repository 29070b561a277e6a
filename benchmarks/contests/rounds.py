"""Running two sides in turns, each in a process of its own."""

import importlib
import multiprocessing
import resource
import statistics
import time
from collections.abc import Callable, Generator
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from training.data import RUNS

THREADS = 2
KEPT = RUNS / "benchmarks"
"""What takes minutes to set up is kept here between runs."""

Figures = dict[str, Any]
Side = Generator[Figures, Figures, None]
"""Sets up, yields once, and then yields a `cost` for each round. The peer is sent our figures."""

_side: Side


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def contest(our_module: str, peer_module: str, rounds: int) -> Figures:
    """Each process imports only its own side's module, so that its memory is its own."""
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as first, ProcessPoolExecutor(1, spawn) as second:
        first.submit(_set_up, our_module, "ours").result()
        second.submit(_set_up, peer_module, "peer").result()
        our_rounds, peer_rounds = [], []
        for _ in range(rounds):
            our_rounds.append(first.submit(_play, {}).result())
            peer_rounds.append(second.submit(_play, our_rounds[-1]).result())
        we = _summary(our_rounds, first.submit(_finish).result())
        they = _summary(peer_rounds, second.submit(_finish).result())
    return {"ours": we, "peer": they, "ratio": round(they["median"] / we["median"], 2)}


def _set_up(module: str, side: str) -> None:
    global _side
    _side = getattr(importlib.import_module(f"{__package__}.{module}"), side)()
    next(_side)


def _play(told: Figures) -> Figures:
    return _side.send(told)


def _finish() -> int:
    """Peak memory in MB, of this process or of the largest that it started."""
    _side.close()
    whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    return max(resource.getrusage(who).ru_maxrss for who in whose) // 1024


def _summary(rounds: list[Figures], peak_mb: int) -> Figures:
    costs = [each["cost"] for each in rounds]
    spread = {"median": statistics.median(costs), "least": min(costs), "most": max(costs)}
    names = [k for k, v in rounds[0].items() if k != "cost" and isinstance(v, int | float)]
    others = {name: statistics.median(each[name] for each in rounds) for name in names}
    return {k: round(v, 3) for k, v in (spread | others).items()} | {"peak_mb": peak_mb}
