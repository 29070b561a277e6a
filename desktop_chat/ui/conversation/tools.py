"""The small buttons under a message. Its menu offers the same."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from desktop_chat.chat.conversations import Standing
from desktop_chat.ui.kit import Button, label, row

COPY, EDIT, DELETE = "Copy", "Edit", "Delete"
GOOD, BAD, AGAIN = "Good reply", "Bad reply", "Try again"
CORRECT, WHY = "Correct this reply", "Why this reply"
EARLIER, LATER = "Earlier try", "Later try"

OF_MINE = {COPY: "copy", EDIT: "edit", DELETE: "bin"}
OF_A_REPLY = {
    COPY: "copy",
    GOOD: "thumb-up",
    BAD: "thumb-down",
    AGAIN: "retry",
    CORRECT: "edit",
    WHY: "why",
    EARLIER: "left",
    LATER: "right",
}


def is_possible(name: str, standing: Standing) -> bool:
    return {EARLIER: standing.number > 1, LATER: standing.number < standing.tries}.get(name, True)


def is_ticked(name: str, standing: Standing) -> bool:
    return name in (GOOD, BAD) and standing.liked is (name == GOOD)


class Tools(QFrame):
    picked = Signal(str)

    def __init__(self, parent: QWidget, glyphs: dict[str, str]) -> None:
        super().__init__(parent)
        self.buttons = {
            name: Button(name, partial(self.picked.emit, name), "icon", glyph)
            for name, glyph in glyphs.items()
        }
        self.count = label(look="small", wrap=False)
        *others, last = self.buttons.values()
        self.setLayout(row(*others, self.count, last, gap=0))
        for name in self.buttons.keys() & (GOOD, BAD):
            self.buttons[name].setCheckable(True)
        self.hide()

    def offer(self, names: list[str], standing: Standing) -> None:
        for name, button in self.buttons.items():
            button.setVisible(name in names)
            button.setEnabled(is_possible(name, standing))
            button.setChecked(is_ticked(name, standing))
        self.count.setText(f"{standing.number}/{standing.tries}")
        self.count.setVisible(LATER in names)
        self.adjustSize()
