"""Watching the process that learns a voice."""

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_chat.chat.voices import Event, Failed, Progress, VoiceJob, VoiceRequest
from desktop_chat.ui.worker import Worker

_POLL_MS = 200


class Training(QObject):
    """Starting and ending a process can take a while, so the worker does both, and the polling."""

    happened = Signal(object)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._job: VoiceJob | None = None
        self._timer = QTimer(self, singleShot=True, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def running(self) -> bool:
        return self._job is not None

    def start(self, request: VoiceRequest) -> None:
        self._job = job = VoiceJob(request)
        self._worker.do(
            lambda _: job.start(),
            lambda _: self._timer.start(),
            lambda error: self._report([Failed(str(error))]),
        )

    def cancel(self) -> None:
        if job := self._job:
            self._worker.do(lambda _: job.cancel())

    def _poll(self) -> None:
        if job := self._job:
            self._worker.do(lambda _: job.poll(), self._report)

    def _report(self, events: list[Event]) -> None:
        if all(isinstance(event, Progress) for event in events):
            self._timer.start()
        else:
            self._job = None
        for event in events:
            self.happened.emit(event)
