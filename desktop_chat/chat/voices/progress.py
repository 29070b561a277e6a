"""Turning each stage's own progress into the whole job's."""

import time
from collections.abc import Callable
from typing import Any

from desktop_chat.chat.voices.records import Progress, Stage

_SPANS: dict[Stage, tuple[float, float]] = {
    "reading": (0, 0.03),
    "storing": (0.03, 0.06),
    "remembering": (0.06, 0.25),
    "training": (0.25, 0.97),
    "comparing": (0.97, 1),
}


class Reporter:
    def __init__(self, send: Callable[[Progress], None], *, may_train: bool = True) -> None:
        self._send = send
        self._whole = 1 if may_train else _SPANS["training"][0]
        self._started = time.monotonic()
        self._last: tuple[Stage, int] | None = None
        self.notes: list[str] = []
        """Sentences for the user, shown when the job ends."""

    def __call__(self, stage: Stage, done: float, **training: Any) -> None:
        """Sends a few hundred events at most, however often it is called."""
        mark = (stage, int(done * 200))
        if mark != self._last or training.get("held_out_loss"):
            self._last = mark
            start, end = _SPANS[stage]
            self._send(Progress(stage, (start + (end - start) * done) / self._whole, **training))

    def elapsed_s(self) -> float:
        return time.monotonic() - self._started
