"""The Memory panel's timeline: what is coming up, and what has been."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_chat.chat.app import App
from desktop_chat.core.events import Entry, Event, State
from desktop_chat.ui.kit import MOST_ROWS, STRETCH, Button, Row, RowList, column, confirm, row
from desktop_chat.ui.services import Services


def list_events(app: App, query: str) -> list[Entry]:
    terms = query.casefold().split()
    entries = app.agenda.timeline()
    return [e for e in entries if all(t in f"{e.title} {e.timing}".casefold() for t in terms)]


class Timeline(QWidget):
    edited = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.events = RowList("Timeline")
        self.done = Button("Done", lambda: self._set("done"))
        self.cancel = Button("Called off", lambda: self._set("cancelled"))
        self.restore = Button("Still on", lambda: self._set("planned"))
        self.remove = Button("Remove…", self._remove, "danger")
        actions = row(self.done, self.cancel, self.restore, STRETCH, self.remove)
        self.setLayout(column(self.events, actions, gap=10, grow=self.events))
        self.events.chosen.connect(self._offer_actions)
        self.events.delete_pressed.connect(self._remove)

    def show_entries(self, entries: list[Entry]) -> None:
        self.events.show_rows_staying([_row(entry) for entry in entries[:MOST_ROWS]])
        self._offer_actions()

    def _offer_actions(self) -> None:
        event: Event | None = self.events.current_item()
        is_open = bool(event and event.state == "planned")
        self.done.setVisible(is_open)
        self.cancel.setVisible(is_open)
        self.restore.setVisible(not is_open)

    def _set(self, state: State) -> None:
        if event := self.events.current_item():
            self._services.worker.do(
                lambda app: app.agenda.set_state(event, state), lambda _: self.edited.emit()
            )

    def _remove(self) -> None:
        def remove() -> None:
            self._services.worker.do(
                lambda app: app.agenda.remove(event), lambda _: self.edited.emit()
            )

        if event := self.events.current_item():
            text = (
                f"“{event.what}” leaves the timeline, and your messages about it stay. To erase "
                "those too, ask in the chat to forget it."
            )
            confirm(self, "Remove this event?", text, "Remove", remove)


def _row(entry: Entry) -> Row:
    event = entry.event
    badge = "Reminder" * event.is_reminder if event.state == "planned" else event.state.title()
    detail = entry.timing[0].upper() + entry.timing[1:]
    return Row(event.key, entry.title, detail, event, badge, faded=not entry.is_ahead)
