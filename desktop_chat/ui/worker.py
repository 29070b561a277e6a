"""The one thread for all store and model work."""

import itertools
import queue
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import Qt, QThread, Signal

from desktop_chat.chat.app import App, explained
from desktop_chat.chat.private import PrivateConversations
from desktop_chat.core.errors import UserError
from desktop_chat.core.logs import log_failure, log_file

T = TypeVar("T")
OnFailure = Callable[[UserError], object]


class Worker(QThread):
    """Runs jobs in the order given, and hands each result back to the main thread.

    Jobs take plain data and return plain data: they never touch a widget.
    """

    failed = Signal(object)
    """A job without a failure callback of its own raised this UserError."""
    idle = Signal()
    _done = Signal(int, object, object)

    def __init__(self) -> None:
        super().__init__()
        self._jobs: queue.SimpleQueue[tuple[int, Callable[[App], Any]] | None]
        self._jobs = queue.SimpleQueue()
        self.private = PrivateConversations()
        """Only jobs may use it."""
        self._tickets = itertools.count()
        self._callbacks: dict[int, tuple[Callable[[Any], object] | None, OnFailure | None]] = {}
        self._done.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        # The default on macOS, 512 KB, is too small for importing torch.
        self.setStackSize(16 * 2**20)

    @property
    def busy(self) -> bool:
        return bool(self._callbacks)

    def do(
        self,
        job: Callable[[App], T],
        then: Callable[[T], object] | None = None,
        failed: OnFailure | None = None,
    ) -> None:
        ticket = next(self._tickets)
        self._callbacks[ticket] = (then, failed)
        self._jobs.put((ticket, job))

    def do_in(
        self,
        conversation_id: int | None,
        job: Callable[[App], T],
        then: Callable[[T], object] | None = None,
        failed: OnFailure | None = None,
    ) -> None:
        """For a job on a conversation, which may be a private one with an app of its own."""
        self.do(lambda app: job(self.private.app_for(app, conversation_id)), then, failed)

    def stop(self) -> None:
        """Finish the jobs that are waiting, so that nothing sent is lost, and end the thread."""
        self._jobs.put(None)
        self.wait()
        self._callbacks.clear()

    def run(self) -> None:
        app = App()
        while waiting := self._jobs.get():
            self._run_job(app, *waiting)
        self.private.close_all()
        app.close()

    def _run_job(self, app: App, ticket: int, job: Callable[[App], Any]) -> None:
        try:
            with explained():
                self._done.emit(ticket, job(app), None)
        except Exception as error:
            self._done.emit(ticket, None, readable(error))

    def _deliver(self, ticket: int, result: Any, error: UserError | None) -> None:
        if ticket not in self._callbacks:
            return
        then, failed = self._callbacks.pop(ticket)
        if error:
            (failed or self.failed.emit)(error)
        elif then:
            then(result)
        if not self.busy:
            self.idle.emit()


def readable(error: BaseException) -> UserError:
    """Log a failure, and put it in words for the user."""
    if isinstance(error, UserError):
        if error.__cause__:
            log_failure(error)
        return error
    log_failure(error)
    return UserError(
        f"Something went wrong inside Desktop Chat ({type(error).__name__}). Try again. If it "
        f"keeps happening, report it with the file {log_file()}, which holds none of your messages."
    )
