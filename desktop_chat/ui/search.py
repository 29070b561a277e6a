"""Searching messages: the field, and the list of what it found."""

import re
from collections import Counter

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from desktop_chat.chat.conversations import Found
from desktop_chat.ui.kit import Row, RowList, SearchField, label, wording
from desktop_chat.ui.services import Services

_MOST_FOUND = 100
"""Of the user's own chats, and again of imported ones."""
_INTO_THE_LIST = (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)


class MessageSearch(QObject):
    """Down or Enter goes to the first result, Up from there goes back, and Escape ends it."""

    active = Signal(bool)
    ended = Signal()

    def __init__(self, parent: QObject, services: Services) -> None:
        super().__init__(parent)
        self._services = services
        self.field = SearchField("Search messages")
        self.found = RowList("Messages found")
        self.heading = label(look="section")
        self.field.settled.connect(self._search)
        services.erased.connect(self._search)
        services.replaced.connect(self.field.clear)
        self.field.installEventFilter(self)
        self.found.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if event.key() == Qt.Key.Key_Escape:
            self.field.clear()
            self.ended.emit()
        elif watched is self.field and event.key() in _INTO_THE_LIST:
            self._search(enter=True)
        elif event.key() == Qt.Key.Key_Up and self.found.currentIndex().row() < 1:
            self.field.setFocus()
        else:
            return False
        return True

    def _search(self, *, enter: bool = False) -> None:
        words = self.field.text().strip()
        if words:
            self._services.worker.do(
                lambda app: [
                    _row(words, one) for one in app.conversations.find(words, _MOST_FOUND)
                ],
                lambda rows: self._show(words, rows, enter),
            )
        else:
            self.found.show_rows([])
            self.active.emit(False)

    def _show(self, words: str, rows: list[Row], enter: bool) -> None:
        if words != self.field.text().strip():
            return
        chosen = self.found.current_item()
        self.found.show_rows(rows, chosen.message.id if chosen and not enter else None)
        amount = wording.count(len(rows), "message")
        is_cut = _MOST_FOUND in Counter(row.item.is_imported for row in rows).values()
        heading = f"The latest {amount}" if is_cut else amount
        self.heading.setText(heading if rows else "No message has these words. Try fewer.")
        self.active.emit(True)
        if enter and rows:
            self.found.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            self.found.setCurrentIndex(self.found.spoken.index(0))
            self.found.setFocus()


def _row(words: str, found: Found) -> Row:
    """The text starts near the first word sought, so that the row shows it."""
    message = found.message
    match = re.search(rf"(?i)(?<![a-z]){re.escape(words.split()[0])}", message.text)
    place = match.start() if match else 0
    start = message.text.rfind(" ", 0, place - 4) + 1 if place > 16 else 0
    who = f"You to {found.persona_name}" if message.role == "user" else message.sender
    day = wording.day_name(message.time.date()) if message.time else ""
    text = "…" * bool(start) + message.text[start:]
    detail = " · ".join(filter(None, (who, day)))
    return Row(message.id, text, detail, found, "Imported" * found.is_imported)
