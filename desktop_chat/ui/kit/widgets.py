"""Small widgets. Each shows its text as typed, never as markup, and has an accessible name."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QTabBar,
    QWidget,
)

from desktop_chat.ui.kit import painting
from desktop_chat.ui.kit.layouts import STRETCH, Part, centred, column, row

_WIDEST_CHOICE = 13
"""In wide characters, so about 18 usual ones. A longer caption, such as a name, is shortened."""


def label(text: str = "", look: str = "", *, wrap: bool = True, centre: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("look", look)
    widget.setWordWrap(wrap)
    if wrap:
        # Otherwise one long word, such as a link, would widen the whole window.
        widget.setMinimumWidth(1)
    if centre:
        widget.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    return widget


def set_look(widget: QWidget, look: str) -> None:
    widget.setProperty("look", look)
    widget.style().unpolish(widget)
    widget.style().polish(widget)
    widget.update()


def hide_in_place(widget: QWidget) -> None:
    """Hide it, and keep its room so that nothing around it moves."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)
    widget.hide()


class Button(QPushButton):
    """A button. With the looks "icon", "round" and "send", its text is its tooltip and name."""

    def __init__(
        self, text: str, action: Callable[[], object] | None = None, look: str = "", glyph: str = ""
    ) -> None:
        super().__init__()
        self._glyph = glyph
        self.setProperty("look", look)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(painting.ICON_SIZE, painting.ICON_SIZE))
        self.set_caption(text)
        self._tint()
        self.toggled.connect(self._tint)
        if action:
            self.clicked.connect(lambda: action())

    def set_caption(self, text: str) -> None:
        self.setAccessibleName(text)
        if self.property("look") in ("icon", "round", "send"):
            self.setToolTip(text)
        else:
            self.setText((" " if self._glyph else "") + text.replace("&", "&&"))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.EnabledChange):
            self._tint()
        super().changeEvent(event)

    def _tint(self) -> None:
        if self._glyph:
            filled = self.property("look") in ("primary", "send") and self.isEnabled()
            ink = "white" if filled else "accent_text" if self.isChecked() else "muted"
            self.setIcon(painting.icon(self._glyph, ink))


def line_field(name: str, hint: str = "", text: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setAcceptDrops(False)  # A dropped file is for the window.
    field.setAccessibleName(name)
    field.setPlaceholderText(hint)
    return field


class SearchField(QLineEdit):
    settled = Signal()
    """The text changed, and typing has paused."""

    def __init__(self, name: str) -> None:
        super().__init__(placeholderText=name, clearButtonEnabled=True)
        self.setAcceptDrops(False)
        self.setAccessibleName(name)
        lens = painting.icon("search", "#85859a")
        self.addAction(lens, QLineEdit.ActionPosition.LeadingPosition).setText(name)
        pause = QTimer(self, singleShot=True, interval=150)
        pause.timeout.connect(self.settled)
        self.textChanged.connect(lambda: pause.start())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        super().keyPressEvent(event)


def text_field(name: str, hint: str = "", text: str = "") -> QPlainTextEdit:
    field = QPlainTextEdit(text)
    field.setAcceptDrops(False)
    field.setAccessibleName(name)
    field.setPlaceholderText(hint)
    field.setTabChangesFocus(True)
    field.setMinimumHeight(56)
    return field


def choice_field(
    name: str, choices: Iterable[tuple[str, object]], chosen: object = None
) -> QComboBox:
    """A drop-down list of (caption, value) pairs."""
    field = QComboBox()
    field.setAccessibleName(name)
    field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for caption, value in choices:
        field.addItem(caption, value)
    longest = max((len(field.itemText(at)) for at in range(field.count())), default=0)
    field.setMinimumContentsLength(min(longest, _WIDEST_CHOICE))
    field.setCurrentIndex(max(field.findData(chosen), 0))
    return field


def tab_bar(name: str, captions: Iterable[str]) -> QTabBar:
    tabs = QTabBar()
    tabs.setAccessibleName(name)
    tabs.setDrawBase(False)
    tabs.setExpanding(False)
    tabs.setUsesScrollButtons(False)
    for caption in captions:
        tabs.addTab(caption)
    return tabs


def captioned(field: QWidget) -> Part:
    """A field under its accessible name."""
    return column(label(field.accessibleName(), "section"), field, gap=5)


class Emblem(QWidget):
    """A persona's avatar, or an icon on a tinted tile."""

    def __init__(self, size: int, glyph: str = "") -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self._glyph = glyph
        self._name = ""

    def set_name(self, name: str) -> None:
        self._name = name
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._name:
                painting.paint_avatar(painter, self.rect(), self._name)
            elif self._glyph:
                size, inset = self.width(), self.width() // 5
                painting.paint_box(painter, self.rect(), "accent_soft", size * 0.3)
                inner = QRect(inset, inset, size - 2 * inset, size - 2 * inset)
                painting.paint_glyph(painter, inner, self._glyph, "accent_text")


class OneLine(QLabel):
    """A label that shortens its text with an ellipsis when room is short."""

    def __init__(self, look: str, ink: str = "text") -> None:
        super().__init__()
        self._ink = ink
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setMinimumWidth(1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width() + 2, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painting.paint_line(painter, self.rect(), self.text(), self.font(), self._ink)


class EmptyView(QWidget):
    """What stands in an empty view: why it is empty, and what to do."""

    def __init__(self, glyph: str, heading: str = "", advice: str = "", *below: Part) -> None:
        super().__init__()
        self.heading = label(heading, "heading", centre=True)
        self.advice = label(advice, "muted", centre=True)
        emblem = row(STRETCH, Emblem(52, glyph), STRETCH)
        parts = (STRETCH, emblem, 4, self.heading, self.advice, 6, *below, STRETCH)
        self.setLayout(centred(column(*parts, margins=(12, 12, 12, 12)), 460))

    def say(self, heading: str, advice: str) -> None:
        self.heading.setText(heading)
        self.advice.setText(advice)
