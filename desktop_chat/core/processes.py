"""What every child process does first."""

import multiprocessing
import os
import signal
import threading


def follow_parent() -> None:
    """End when the parent does. Ctrl+C reaches both processes, and the parent decides."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
