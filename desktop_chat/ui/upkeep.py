"""What the worker does when nothing is asked of it."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject

from desktop_chat.chat.app import App
from desktop_chat.core.records import Persona
from desktop_chat.ui.worker import Worker

Step = Callable[[App], bool | None]
"""Returns True to be run again."""


class Upkeep(QObject):
    """Loads the open persona's models, backs up, and indexes a large import in short steps.

    A step starts only when the worker is idle, so what the user asks for comes first.
    """

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self._worker = worker
        self._persona: Persona | None = None
        self._steps: deque[Step] = deque()
        self._stopped = False
        worker.idle.connect(self._next_step)

    def prepare(self, persona: Persona | None) -> None:
        if persona == self._persona:
            return
        self._persona, self._steps = persona, deque()
        if persona:
            self._steps.append(lambda app: app.companion.warm_up(persona.id))
            self._steps.append(App.keep_backup)
            self._steps.append(lambda app: app.companion.taught.catch_up(persona.id))
        if persona and persona.kind == "learned":
            self._steps.append(lambda app: app.recall.catch_up(persona.id))

    def stop(self) -> None:
        self._stopped = True

    def _next_step(self) -> None:
        if self._steps and not self._stopped:
            steps = self._steps
            step = steps.popleft()
            self._worker.do(step, lambda again: steps.append(step) if again else None)
