"""An imported chat, to read around a message that a search found."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_chat.chat.conversations import Found
from desktop_chat.ui.conversation.history import History
from desktop_chat.ui.kit import STRETCH, Button, Emblem, OneLine, column, frame, row
from desktop_chat.ui.services import Services


class ImportedPage(QWidget):
    left = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.history = History(services.worker)
        self.history.is_imported = True
        self._about = OneLine("small", "muted")
        heading = OneLine("heading")
        heading.setText("An imported chat")
        self.back = Button("Back to the chat", self.left.emit)
        names = column(STRETCH, heading, self._about, STRETCH, gap=1)
        parts = (Emblem(38, "book"), names, self.back)
        header = frame(row(*parts, gap=12, margins=(24, 10, 16, 10), grow=names), "header")
        self.setLayout(column(header, self.history, gap=0, grow=self.history))
        self.setFocusProxy(self.history)
        for gone in (services.erased, services.replaced):
            gone.connect(self._leave)

    def show_found(self, found: Found) -> None:
        self._about.setText(f"From the history that {found.persona_name} was learned from")
        self.history.persona_name = found.persona_name
        self.history.open(found.message.conversation_id, found.message.id)

    def _leave(self) -> None:
        self.history.open(None)
        if self.isVisible():
            self.left.emit()
