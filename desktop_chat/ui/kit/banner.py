"""The strip across the window that reports a result or a problem."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from desktop_chat.ui.kit.dialogs import Action
from desktop_chat.ui.kit.layouts import row
from desktop_chat.ui.kit.widgets import Button, label, set_look

_NEWS_MS = 6000


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say the text."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.text = label()
        self._action: Action | None = None
        self._offer = Button("Show", self._take_offer)
        self._timer = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._timer.timeout.connect(self.hide)
        close = Button("Dismiss", self.hide, "icon", "close")
        self.setLayout(row(self.text, self._offer, close, margins=(24, 9, 14, 9), grow=self.text))
        self.hide()

    def tell(
        self, text: str, offer: str = "", action: Action | None = None, *, lasting: bool = False
    ) -> None:
        """Show news. It goes by itself, unless it is lasting or offers something to do."""
        self._show(text, "banner", offer, action)
        if not (action or lasting):
            self._timer.start()

    def warn(self, text: str) -> None:
        self._show(text, "failure", "", None)

    def dismiss_problem(self) -> None:
        if self.property("look") == "failure":
            self.hide()

    def _show(self, text: str, look: str, offer: str, action: Action | None) -> None:
        self._timer.stop()
        self._action = action
        self._offer.set_caption(offer)
        self._offer.setVisible(action is not None)
        self.text.setText(text)
        set_look(self, look)
        self.show()
        announce(self, text)

    def _take_offer(self) -> None:
        self.hide()
        if self._action:
            self._action()
