"""The endpoint with an App of its own, for when there is no window."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from desktop_chat.chat.app import App, explained
from desktop_chat.server.listener import Listener


@contextmanager
def serving(port: int) -> Iterator[Listener]:
    app = App()

    def run(job: Callable[[App], Any]) -> Any:
        with explained():
            return job(app)

    def submit(job: Callable[[App], Any]) -> Future[Any]:
        return worker.submit(run, job)

    with ThreadPoolExecutor(1) as worker:
        try:
            first = submit(lambda app: app.persona(None)).result()
            listener = Listener(submit, port)
            try:
                submit(lambda app: app.companion.warm_up(first.id))
                yield listener
            finally:
                listener.stop()
        finally:
            submit(App.close)
