"""Which larger model is chosen, and its download, which outlasts the views that show it."""

import threading
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_chat.chat.app import App
from desktop_chat.chat.larger import larger_model
from desktop_chat.core.errors import UserError
from desktop_chat.core.settings import load_settings
from desktop_chat.models.larger import (
    ModelError,
    check_file,
    download,
    downloaded_file,
    remove_download,
)
from desktop_chat.ui.worker import Worker, readable

_POLL_MS = 150


class _Download(threading.Thread):
    """Not on the worker, so that chatting goes on. Quitting leaves a part to resume from."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.progress = (0, 0)
        self.error: UserError | None = None
        self.is_cancelled = False

    def run(self) -> None:
        try:
            for progress in download():
                self.progress = progress
                if self.is_cancelled:
                    return
        except Exception as error:
            self.error = readable(error)


class LargerChoice(QObject):
    changed = Signal()
    news = Signal(str)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self.download: _Download | None = None
        self.file = load_settings().larger_model_file
        self.problem = ""
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    def read_again(self) -> None:
        self.file = load_settings().larger_model_file
        self.changed.emit()

    def start_over(self) -> None:
        """After a restore or an erase, the model's cache must not outlast the old messages."""
        self._worker.do(lambda _: larger_model.stop(), lambda _: self.read_again())

    def use_recommended(self) -> None:
        if downloaded_file().exists():
            self.use(downloaded_file())
        elif not self.download:
            self.download, self.problem = _Download(), ""
            self.download.start()
            self._timer.start()
            self.changed.emit()

    def cancel(self) -> None:
        if self.download:
            self.download.is_cancelled = True
            self.changed.emit()

    def use(self, file: Path | None) -> None:
        """With None, go back to the built-in writer."""
        self.problem = ""
        self._worker.do(lambda app: _use(app, file), lambda _: self.read_again(), self._failed)

    def remove(self) -> None:
        self._worker.do(lambda _: remove_download(), lambda _: self.read_again(), self._failed)

    def _poll(self) -> None:
        ended = self.download
        if ended and not ended.is_alive():
            self.download = None
            self._timer.stop()
            if downloaded_file().exists():
                self.use(downloaded_file())
                self.news.emit("The larger model has arrived, and writes from now on.")
            elif ended.error and not ended.is_cancelled:
                self._failed(ended.error)
                self.news.emit(self.problem)
        self.changed.emit()

    def _failed(self, error: UserError) -> None:
        self.problem = str(error)
        self.changed.emit()


def _use(app: App, file: Path | None) -> None:
    try:
        if file:
            check_file(file)
    except ModelError as error:
        raise UserError(f"{error}. Choose a chat model whose name ends in .gguf.") from None
    app.change_settings(larger_model=str(file or ""))
    larger_model.stop()
