"""How soon a long conversation opens, and the longest event-loop stall of each action.

    xvfb-run -a python -m benchmarks.window

A timer ticks every millisecond, and an action's stall is the longest gap between two ticks, from
the action until the worker is idle again. `cpu_ms` is the most processor time that this process
used within one gap: where it is far below the stall, other programs were in the way.
"""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import cast

import click
from PySide6.QtCore import Qt, QTimer

from benchmarks.window_driver import Driver, fill_conversation, pause, write_export
from desktop_chat.chat.transcripts import export_conversation
from desktop_chat.cli.common import emit, json_option
from desktop_chat.store.database import open_store
from desktop_chat.ui.app import make_application
from desktop_chat.ui.memory.page import GRAPH
from desktop_chat.ui.persona_view import CHAT, MEMORY, PROFILE, REPLIES
from desktop_chat.ui.responsiveness import Collector

Action = tuple[str, Callable[[], object]]


class Stopwatch(QTimer):
    def __init__(self) -> None:
        super().__init__(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.timeout.connect(self._tick)

    def measure(self, ui: Driver, action: Callable[[], object]) -> tuple[float, float]:
        """The longest gap in milliseconds: on the clock, and in processor time."""
        self._longest = (0.0, 0.0)
        self._last = (time.perf_counter(), time.process_time())
        self.start()
        action()
        ui.settle()
        pause(40)
        self.stop()
        return 1000 * self._longest[0], 1000 * self._longest[1]

    def _tick(self) -> None:
        now = (time.perf_counter(), time.process_time())
        clock, own = now[0] - self._last[0], now[1] - self._last[1]
        self._longest, self._last = (max(self._longest[0], clock), max(self._longest[1], own)), now


def actions(ui: Driver, folder: Path, train: bool) -> Iterator[Action]:
    window, history = ui.window, ui.chat.history

    def scroll() -> None:
        bar = history.verticalScrollBar()
        for _ in range(150):
            bar.setValue(bar.value() - 120)
            pause(4)

    def search() -> None:
        window.sidebar.search.setText("kettle")
        ui.wait_until(lambda: window.sidebar.found.rows)

    def export() -> None:
        conversation = window.sidebar.conversations.current_item()
        window.services.worker.do(
            lambda backend: export_conversation(backend.db, conversation.id, folder / "chat.md")
        )

    def learn() -> None:
        ui.start_learning()
        ui.say("Shall we chat while that runs?")
        ui.wait_until(lambda: not window.wizard.running)

    yield "load the models", ui.settle
    yield "send a message", lambda: ui.say("I live in Bergen and it rained all day")
    yield "send 20,000 characters", lambda: ui.say(("rain again " * 2000)[:20_000])
    yield "try again", ui.chat.try_again
    yield "why this reply", lambda: ui.menu("Conversation", "Why this reply")
    ui.dialog.close()
    yield "scroll back", scroll
    yield "resize", lambda: window.resize(900, 640)
    yield "search", search
    yield (
        "go to a found message",
        lambda: ui.click_row(window.sidebar.found, window.sidebar.found.rows[-1].title),
    )
    window.sidebar.search.clear()
    yield "export the conversation", export
    yield "open Memory", lambda: window.show_tab(MEMORY)
    yield "show the graph", lambda: window.view.page.mode.setCurrentIndex(GRAPH)
    yield "open Replies", lambda: window.show_tab(REPLIES)
    yield "open Persona", lambda: window.show_tab(PROFILE)
    yield "back to the chat", lambda: window.show_tab(CHAT)
    yield "open Settings", lambda: ui.menu("File", "Settings")
    ui.dialog.close()
    yield "open the wizard", window.open_wizard
    chat = write_export(folder / "chat.txt", 100)
    yield "read an export", lambda: ui.choose_export(chat)
    if train:
        yield "train, and chat meanwhile", learn
    window.show_tab(CHAT)
    yield "change the theme", lambda: window.services.set_look(theme="dark")
    yield "change the text size", lambda: window.services.step_text_size(1)


@click.command()
@click.option("--messages", default=100_000, show_default=True)
@click.option("--train/--no-train", default=True)
@json_option
def main(messages: int, train: bool, as_json: bool) -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ["DESKTOP_CHAT_HOME"] = str(Path(name, "home"))
        with closing(open_store()) as db:
            fill_conversation(db, messages)
        make_application()
        ui, stopwatch = Driver(), Stopwatch()
        Collector(ui.window.services.worker)
        try:
            ui.wait_until(lambda: ui.messages)
            for what, action in actions(ui, Path(name), train):
                stall, busy = stopwatch.measure(ui, action)
                record = {"action": what, "stall_ms": round(stall), "cpu_ms": round(busy)}
                emit(as_json, record, f"{what:28} stall {stall:4.0f} ms, CPU {busy:4.0f} ms")

            ui.click_row(ui.window.sidebar.personas, "Theo")
            start = time.perf_counter()
            ui.window.open_chat(cast(int, ui.window.sidebar.personas.rows[0].key))
            ui.wait_until(lambda: ui.messages)
            ui.window.repaint()
            open_ms = round(1000 * (time.perf_counter() - start))
            ui.settle()
            pause(1500)
            start = time.process_time()
            pause(2000)
            idle_ms = round(500 * (time.process_time() - start), 1)
            emit(
                as_json,
                {"messages": messages, "open_ms": open_ms, "idle_cpu_ms_per_s": idle_ms},
                f"{messages:,} messages open in {open_ms} ms; idle, {idle_ms} ms of CPU a second",
            )
        finally:
            ui.quit()


if __name__ == "__main__":
    main()
