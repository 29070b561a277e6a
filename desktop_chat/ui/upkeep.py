"""What the worker does when nothing is asked of it."""

from PySide6.QtCore import QObject

from desktop_chat.core.records import Persona
from desktop_chat.store.backups import keep_automatic_backup
from desktop_chat.ui.worker import Worker


class Upkeep(QObject):
    """Loads the open persona's models, backs up, and indexes its imported history in short steps.

    A step starts only when the worker is idle, so what the user asks for comes first.
    """

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self._worker = worker
        self._persona: Persona | None = None
        self._steps = 0
        worker.idle.connect(self._next_step)

    def prepare(self, persona: Persona | None) -> None:
        if persona != self._persona:
            self._persona, self._steps = persona, 0 if persona else -1

    def _next_step(self) -> None:
        if self._persona is None or self._steps < 0 or self._worker.busy:
            return
        persona_id, step = self._persona.id, self._steps
        # Until a step succeeds there is no next one, so a failure is reported only once.
        self._steps = -1

        def go_on(more: object = True) -> None:
            if self._steps < 0 and more:
                self._steps = step + 1

        if step == 0:
            self._worker.do(lambda backend: keep_automatic_backup(backend.db), lambda _: go_on())
        elif step == 1:
            self._worker.do(
                lambda backend: backend.companion.warm_up(persona_id), lambda _: go_on()
            )
        else:
            self._worker.do(lambda backend: backend.recall.catch_up(persona_id), go_on)
