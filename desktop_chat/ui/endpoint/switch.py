"""Running the local endpoint from the window. Its turns queue on the window's own worker."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from desktop_chat.chat.app import App
from desktop_chat.core.errors import UserError
from desktop_chat.server.access import Access, Holder, change_access, load_access, renew_key
from desktop_chat.ui.worker import Worker

if TYPE_CHECKING:
    from desktop_chat.server.listener import Listener


class Endpoint(QObject):
    changed = Signal()
    """It has started or stopped, or has another key."""
    failed = Signal(str)
    wrote = Signal()
    """Another app has changed the store."""
    _asked = Signal(object, object)

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self.access: Access | None = None
        self.url = ""
        """Empty while it is off."""
        self.problem = ""
        self._worker = worker
        self._listener: Listener | None = None
        """Only jobs on the worker touch it."""
        self._asked.connect(self._queue)
        self.read_again()

    def read_again(self) -> None:
        self._apply(load_access)

    def switch(self, on: bool) -> None:
        self._apply(lambda: change_access(in_window=on))

    def use_port(self, port: int) -> None:
        self._apply(lambda: change_access(port=port))

    def renew(self, holder: Holder) -> None:
        self._apply(lambda: renew_key(holder))

    def stop(self) -> None:
        """For when the window closes: the switch stays as it is."""
        self._worker.do(lambda _: self._listen(None))

    def _apply(self, change: Callable[[], Access | None]) -> None:
        def job(_: App) -> tuple[Access | None, str, str]:
            access = change()
            try:
                return access, self._listen(access), ""
            except UserError as error:
                return access, "", f"Other apps cannot connect. {error}"

        def done(state: tuple[Access | None, str, str]) -> None:
            known = self.problem
            self.access, self.url, self.problem = state
            self.changed.emit()
            if self.problem not in (known, ""):
                self.failed.emit(self.problem)

        self._worker.do(job, done)

    def _listen(self, access: Access | None) -> str:
        port = access.port if access and access.in_window else None
        if self._listener and port not in (0, self._listener.port):
            self._listener.stop()
            self._listener = None
        if port is not None and not self._listener:
            from desktop_chat.server.listener import Listener

            self._listener = Listener(self._submit, port)
        return self._listener.url if self._listener else ""

    def _submit(self, job: Callable[[App], Any]) -> Future[Any]:
        """On the server's thread."""
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        self._asked.emit(job, future)
        return future

    def _queue(self, job: Callable[[App], Any], future: Future[Any]) -> None:
        def run(app: App) -> tuple[Any, bool]:
            before = app.db.conn.total_changes
            return job(app), app.db.conn.total_changes != before

        def done(outcome: tuple[Any, bool]) -> None:
            future.set_result(outcome[0])
            if outcome[1]:
                self.wrote.emit()

        self._worker.do(run, done, future.set_exception)
