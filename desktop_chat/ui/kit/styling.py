"""Giving the style sheet to each part of the window in turn.

Qt answers a change of the application's sheet by restyling every widget at once, hidden or not,
which stalls the window. So the application has no sheet, and each part has its own copy.
"""

from functools import cache
from typing import TypeVar
from weakref import WeakSet

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

_Part = TypeVar("_Part", bound=QWidget)


class Styler(QObject):
    """Restyles one visible part in each turn of the event loop, and a hidden one when it shows."""

    def __init__(self) -> None:
        super().__init__(QApplication.instance())
        self.sheet = ""
        self._parts: WeakSet[QWidget] = WeakSet()
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._restyle_next)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def use(self, sheet: str) -> None:
        self.sheet = sheet
        self._timer.start()

    def add(self, part: QWidget) -> None:
        self._parts.add(part)
        part.installEventFilter(self)
        self._restyle(part)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and isinstance(watched, QWidget):
            self._restyle(watched)
        return False

    def _restyle_next(self) -> None:
        for part in list(self._parts):
            if isValid(part) and part.isVisible() and self._restyle(part):
                self._timer.start()
                return

    def _restyle(self, part: QWidget) -> bool:
        if part.styleSheet() == self.sheet:
            return False
        # Replacing one sheet with another restyles each widget once for every ancestor that it has.
        part.setStyleSheet("")
        part.setStyleSheet(self.sheet)
        return True


@cache
def styler() -> Styler:
    return Styler()


def styled(part: _Part) -> _Part:
    """Keep a widget and all within it in the theme. Parts must not hold one another."""
    styler().add(part)
    return part
