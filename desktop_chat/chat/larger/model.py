"""The one larger model that every conversation in this process shares."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from desktop_chat.core.logs import log_failure
from desktop_chat.models.larger import Draft, ModelError, Request, Runtime


class LargerModel:
    """It starts on first use, and after a failure stays off until it is chosen again.

    Any thread may call it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._file: Path | None = None
        self._notice = ""
        self._is_holding_notice = False
        self.runtime: Runtime | None = None

    def write(self, file: Path, request: Request) -> list[Draft]:
        """Nothing, if the model has failed."""
        return self._use(file, lambda runtime: runtime.write(request)) or []

    def prepare(self, file: Path, request: Request) -> None:
        self._use(file, lambda runtime: runtime.prepare(request))

    def has_failed(self, file: Path) -> bool:
        with self._lock:
            return self._file == file and self.runtime is None

    def take_notice(self) -> str:
        """What the user has yet to be told of a failure."""
        if self._is_holding_notice:
            return ""
        notice, self._notice = self._notice, ""
        return notice

    @contextmanager
    def holding_notice(self) -> Iterator[None]:
        """For a turn that has nowhere to show one. It is kept for whoever asks next."""
        self._is_holding_notice = True
        try:
            yield
        finally:
            self._is_holding_notice = False

    def stop(self) -> None:
        """Free its memory, and forget any failure."""
        with self._lock:
            self._close()
            self._file, self._notice = None, ""

    def _use(self, file: Path, job: Callable[[Runtime], list[Draft] | None]) -> list[Draft] | None:
        with self._lock:
            try:
                if file != self._file:
                    self._close()
                    self._file = file
                    self.runtime = Runtime(file)
                return job(self.runtime) if self.runtime else None
            except ModelError as error:
                log_failure(error)
                self._close()
                self._notice = (
                    f"The built-in writer is answering instead of the larger model: {error}."
                )
                return None

    def _close(self) -> None:
        if self.runtime:
            self.runtime.close()
        self.runtime = None


larger_model = LargerModel()
