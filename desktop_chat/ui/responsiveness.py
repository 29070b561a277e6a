"""Keeping Python's own machinery from stalling or crashing the window."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

from desktop_chat.ui.worker import Worker

_COLLECT_DELAY_MS = 1000
_MANY_OBJECTS = 20_000


class Collector(QObject):
    """Collects garbage on the main thread only, shortly after work, and never while idle.

    Left to itself, the collector may run on the worker and destroy a widget there, which crashes.
    """

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        gc.disable()
        gc.freeze()
        # Painting re-enters Python many times a frame, and each time waits for a busy worker.
        sys.setswitchinterval(0.0002)
        self._timer = QTimer(self, singleShot=True, interval=_COLLECT_DELAY_MS)
        self._timer.timeout.connect(self._collect)
        worker.idle.connect(self._timer.start)

    def _collect(self) -> None:
        # So many new objects are a library or a model, which stay. Walking them would be a stall.
        if gc.get_count()[0] > _MANY_OBJECTS:
            gc.freeze()
        gc.collect()
