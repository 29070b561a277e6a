"""Each action in the window, in the small and the large data folder: its time and longest stall.

    xvfb-run -a python -m benchmarks.window

An action lasts until the worker is idle again. A timer ticks every millisecond meanwhile, and the
stall is the longest gap between two ticks. The stall in CPU time is the most work that the window's
own thread did between two, which other programs hardly affect.
"""

import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from benchmarks.homes import LARGE, SMALL, filled_home
from benchmarks.window_driver import Driver, pause, write_export
from desktop_chat.chat.user_data.transcripts import export_conversation
from desktop_chat.ui.app import make_application
from desktop_chat.ui.memory.page import GRAPH
from desktop_chat.ui.persona_view import CHAT, MEMORY, PROFILE, REPLIES
from desktop_chat.ui.startup.responsiveness import keep_responsive

Action = tuple[str, Callable[[], object]]


class Stopwatch(QTimer):
    def __init__(self) -> None:
        super().__init__(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.timeout.connect(self._tick)

    def _tick(self) -> None:
        self._ticks.append((time.perf_counter(), time.thread_time()))

    def measure(self, ui: Driver, action: Callable[[], object]) -> str:
        self._ticks: list[tuple[float, float]] = []
        self._tick()
        self.start()
        action()
        ui.settle()
        elapsed = time.perf_counter() - self._ticks[0][0]
        pause(40)
        self.stop()
        stall, work = (
            max(later - earlier for earlier, later in pairwise(ticks))
            for ticks in zip(*self._ticks, strict=True)
        )
        return f"{1000 * elapsed:,.0f} ms, stall {1000 * stall:.0f} ({1000 * work:.0f} of CPU)"


def actions(ui: Driver, folder: Path) -> Iterator[Action]:
    window, history = ui.window, ui.chat.history

    def scroll() -> None:
        bar = history.verticalScrollBar()
        for _ in range(150):
            bar.setValue(bar.value() - 120)
            pause(4)

    def search() -> None:
        window.sidebar.search.setText("birthday")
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
    yield "go back a try", lambda: ui.menu("Conversation", "Earlier try")
    yield "give a thumb", lambda: ui.menu("Conversation", "Good reply")
    yield "edit a message", lambda: ui.edit("I live in Graz and it rained all day")
    yield "why this reply", lambda: ui.menu("Conversation", "Why this reply")
    ui.dialog.close()
    yield "scroll back", scroll
    yield "resize", lambda: window.resize(900, 640)
    yield "search", search
    yield (
        "go to a found message",
        lambda: ui.click_row(window.sidebar.found, window.sidebar.found.rows[0].title),
    )
    imported = next(row for row in window.sidebar.found.rows if row.item.is_imported)
    yield "read an imported chat", lambda: window.sidebar.found.chosen.emit(imported.item)
    window.sidebar.search.clear()
    yield "start a private conversation", window.new_private_conversation
    yield "send a private message", lambda: ui.say("I had a long walk today")
    yield "close it", ui.chat.close_private.click
    yield "switch persona", lambda: ui.click_row(window.sidebar.personas, "Theo")
    yield "open the long conversation", lambda: ui.click_row(window.sidebar.personas, "Mira")
    yield "export the conversation", export
    yield "open Memory", lambda: window.show_tab(MEMORY)
    yield "choose every fact", window.view.page.facts.selectAll
    yield "show the graph", lambda: window.view.page.mode.setCurrentIndex(GRAPH)
    yield "open Replies", lambda: window.show_tab(REPLIES)
    yield "open Persona", lambda: window.show_tab(PROFILE)
    yield "back to the chat", lambda: window.show_tab(CHAT)
    yield "open Settings", lambda: ui.menu("File", "Settings")
    ui.dialog.close()
    yield "open the wizard", window.open_wizard
    chat = write_export(folder / "chat.txt", 100)
    yield "read an export", lambda: ui.choose_export(chat)
    yield "train, and chat meanwhile", learn
    window.show_tab(CHAT)
    yield "change the theme", lambda: window.services.set_look(theme="dark")
    yield "change the text size", lambda: window.services.step_text_size(1)


def measure(count: int) -> dict[str, str]:
    with filled_home(count) as folder:
        make_application()
        ui, stopwatch = Driver(), Stopwatch()
        keep_responsive(ui.window.services.worker)
        try:
            ui.wait_until(lambda: ui.messages)
            figures = {what: stopwatch.measure(ui, action) for what, action in actions(ui, folder)}
            pause(1500)
            start = time.process_time()
            pause(2000)
            figures["idle"] = f"{500 * (time.process_time() - start):.1f} ms of CPU a second"
            peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            return figures | {"peak memory": f"{peak_mb} MB"}
        finally:
            ui.quit()


def main() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        small, large = fresh.map(measure, (SMALL, LARGE))
    for what in small:
        print(f"| {what} | {small[what]} | {large[what]} |")


if __name__ == "__main__":
    main()
