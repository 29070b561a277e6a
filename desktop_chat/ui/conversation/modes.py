"""The line under the message box: the role-play switch, and the way in and out of privacy."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_chat.chat.private import is_private
from desktop_chat.ui.kit import STRETCH, Button, OneLine, hide_in_place, row
from desktop_chat.ui.worker import Worker

_IN_PLAY = "Nothing said now becomes a fact."


class ModeLine(QWidget):
    private_wanted = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._conversation_id: int | None = None
        self._changes = 0
        self.play = QCheckBox("Role-play")
        self.play.setProperty("look", "small")
        self.play.setToolTip("For games and make-believe: the messages are kept, but not believed")
        self._meaning = OneLine("small", "muted")
        self.private = Button("Private conversation", self.private_wanted.emit, "quiet", "lock")
        self.private.setToolTip("Start one from which nothing is saved or learned")
        hide_in_place(self.private)
        parts = (self.play, self._meaning, STRETCH, self.private)
        self.setLayout(row(*parts, gap=10, margins=(14, 0, 6, 0)))
        self.play.toggled.connect(lambda is_on: self._meaning.setText(_IN_PLAY * is_on))
        self.play.clicked.connect(self._switch)

    def show_conversation(self, conversation_id: int | None) -> None:
        """With None, a new one: its first message takes the switch as it then stands."""

        def show(is_on: bool) -> None:
            if change == self._changes:
                self.play.setChecked(is_on)

        self._conversation_id = conversation_id
        self._changes = change = self._changes + 1
        self.private.setVisible(not is_private(conversation_id))
        if not conversation_id:
            self.play.setChecked(False)
            return
        self._worker.do_in(
            conversation_id, lambda app: app.conversations.is_role_play(conversation_id), show
        )

    def _switch(self, is_on: bool) -> None:
        self._changes += 1
        if chat := self._conversation_id:
            self._worker.do_in(chat, lambda app: app.conversations.set_role_play(chat, is_on))
