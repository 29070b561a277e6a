"""Learning a voice in a process of its own, which can be cancelled at any moment."""

import contextlib
import gc
import multiprocessing
import os
from multiprocessing.connection import Connection

from desktop_chat.chat.voices.records import Cancelled, Event, Failed, Progress, VoiceRequest
from desktop_chat.core.files import sweep_scratch
from desktop_chat.core.logs import log_failure, log_file
from desktop_chat.core.processes import follow_parent
from desktop_chat.store.files import explain

_OBJECTS_PER_COLLECTION = 100_000
"""At Python's usual rate, the collector would go through a large history again and again."""
_STOPPED = (
    "Learning stopped unexpectedly, perhaps for lack of memory. "
    "What was there before is safe; start it again to carry on."
)


class VoiceJob:
    """Cancelling kills the process: each of its writes is whole or absent, as after a crash."""

    def __init__(self, request: VoiceRequest) -> None:
        # A fork would copy Qt's and torch's threads in whatever state they are in.
        context = multiprocessing.get_context("spawn")
        self._events, self._childs_end = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(request, self._childs_end), daemon=True)
        self._cancelled = False
        self._stored = not request.files
        self.running = False
        """True from `start` until `poll` has given the last event."""

    def start(self) -> None:
        self._process.start()
        self._childs_end.close()
        self.running = True

    def poll(self, timeout_s: float = 0) -> list[Event]:
        """What has happened since the last call. Finished, Failed or Cancelled comes last, once."""
        events: list[Event] = []
        while self.running and (event := self._receive(0 if events else timeout_s)):
            events.append(event)
            if isinstance(event, Progress):
                self._stored |= event.stage not in ("reading", "storing")
            else:
                self.running = False
                self._stop()
                self._events.close()
        return events

    def cancel(self) -> None:
        if self.running:
            self._cancelled = True
            self._stop()

    def _receive(self, timeout_s: float) -> Event | None:
        try:
            return self._events.recv() if self._events.poll(timeout_s) else None
        except (EOFError, OSError):
            return Cancelled(can_resume=self._stored) if self._cancelled else Failed(_STOPPED)

    def _stop(self) -> None:
        self._process.kill()
        self._process.join()
        sweep_scratch()


def _work(request: VoiceRequest, events: Connection) -> None:
    follow_parent()
    if hasattr(os, "nice"):
        os.nice(2)  # Chatting comes first.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    outcome: Event
    try:
        from desktop_chat.chat.voices.pipeline import learn_voice

        outcome = learn_voice(request, events.send)
    except Exception as error:
        log_failure(error)
        outcome = Failed(explain(error) or f"Learning failed because of a bug; see {log_file()}.")
    with contextlib.suppress(OSError):
        events.send(outcome)
