"""Keeping Python's own machinery from stalling or crashing the window."""

import ctypes
import gc
import importlib.util
import os
import sys
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from desktop_chat.ui.worker import Worker

_COLLECT_DELAY_MS = 1000
_MANY_OBJECTS = 20_000


def keep_responsive(worker: Worker) -> None:
    Collector(worker)
    sys.meta_path.insert(0, TorchPreloader())
    # Painting re-enters Python many times a frame, and each time waits for a busy worker.
    # Windows waits in whole milliseconds, and would round less down to no wait at all.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)


class Collector(QObject):
    """Collects garbage on the main thread only, shortly after work, and never while idle.

    Left to itself, the collector may run on the worker and destroy a widget there, which crashes.
    """

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        gc.disable()
        gc.freeze()
        self._timer = QTimer(self, singleShot=True, interval=_COLLECT_DELAY_MS)
        self._timer.timeout.connect(self._collect)
        worker.idle.connect(self._timer.start)

    def _collect(self) -> None:
        # So many new objects are a library or a model, which stay. Walking them would be a stall.
        if gc.get_count()[0] > _MANY_OBJECTS:
            gc.freeze()
        gc.collect()


class TorchPreloader:
    """An import hook that loads torch's shared libraries through the C library, just before Python.

    An import holds the interpreter lock while they initialise, which freezes the window for a
    third of a second; a ctypes call lets go of it. If this loads nothing, the import still does.
    """

    _waiting = os.name == "posix"

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name != "torch" or not self._waiting:
            return
        self._waiting = False
        package = importlib.util.find_spec(name)
        folder = Path(package.origin).parent if package and package.origin else None
        for part, scope in (("global_deps", os.RTLD_GLOBAL), ("python", os.RTLD_LOCAL)):
            for library in folder.glob(f"lib/libtorch_{part}.*") if folder else ():
                ctypes.CDLL(None).dlopen(os.fsencode(library), os.RTLD_NOW | scope)
