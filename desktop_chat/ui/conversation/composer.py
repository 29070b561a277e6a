"""Where a message is typed."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QSizePolicy, QTextEdit, QWidget

from desktop_chat.core.records import MAX_MESSAGE_CHARACTERS
from desktop_chat.ui.kit import STRETCH, Button, column, frame, label, refill, row, set_look

_MOST_LINES = 6


class MessageField(QTextEdit):
    """Grows with its text. Enter sends, Shift+Enter breaks the line."""

    entered = Signal()
    focus_moved = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self._composing = False
        self.setAccessibleName("Message")
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def text(self) -> str:
        # toPlainText() would turn no-break spaces into ordinary ones.
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self._composing:
            event.accept()  # This Enter is the input method's: it confirms a word.
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
            self.ensureCursorVisible()
        else:
            self.entered.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_moved.emit(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._composing = False
        self.focus_moved.emit(False)

    def _fit(self) -> None:
        wanted = math.ceil(self.document().size().height())
        most = self.fontMetrics().lineSpacing() * _MOST_LINES + 8
        self.setFixedHeight(min(wanted, most))
        policies = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policies.ScrollBarAlwaysOn if wanted > most else policies.ScrollBarAlwaysOff
        )


class Composer(QWidget):
    send_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.field = MessageField()
        self.chips = Chips()
        self.send_button = Button("Send", self.send_wanted.emit, "send", "send")
        self._counter = label(look="problem")
        send = column(STRETCH, self.send_button, gap=0)
        box = frame(row(self.field, send, margins=(12, 5, 5, 5), grow=self.field), "composer")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setLayout(column(self.chips, box, self._counter))
        self.setFocusProxy(self.field)
        self.field.entered.connect(self.send_wanted)
        self.field.textChanged.connect(self._edited)
        self.field.focus_moved.connect(
            lambda has: set_look(box, "composing" if has else "composer")
        )
        self._edited()

    def set_text(self, text: str) -> None:
        self.field.setPlainText(text)
        self.field.moveCursor(QTextCursor.MoveOperation.End)

    def _edited(self) -> None:
        length = len(self.field.text().strip())
        self.send_button.setEnabled(length > 0)
        self._counter.setVisible(length > MAX_MESSAGE_CHARACTERS)
        self._counter.setText(f"{length - MAX_MESSAGE_CHARACTERS:,} characters too long")


class Chips(QWidget):
    """Suggested replies, as many as fit on one line."""

    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[Button] = []
        self._line = row(gap=6)
        self.setLayout(row(STRETCH, self._line, gap=0))
        self.setMinimumWidth(1)
        self.hide()

    def offer(self, suggestions: Sequence[str]) -> None:
        self.buttons = [
            Button(text, partial(self.picked.emit, text), "chip") for text in suggestions
        ]
        refill(self._line, *self.buttons)
        self.setVisible(bool(suggestions))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        room = self.width()
        for number, button in enumerate(self.buttons):
            room -= button.sizeHint().width() + self._line.spacing()
            button.setVisible(room >= 0 or number == 0)
