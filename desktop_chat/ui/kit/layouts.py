"""Layouts written as nested calls."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
READING_WIDTH = 780
Part = QWidget | QLayout | int | None
"""A widget, a layout, a gap in pixels, or STRETCH."""
Margins = tuple[int, int, int, int]
PAGE_MARGINS = (24, 18, 24, 18)
_Box = TypeVar("_Box", bound=QBoxLayout)


def row(
    *parts: Part, gap: int = 8, margins: Margins = (0, 0, 0, 0), grow: Part = None
) -> QHBoxLayout:
    """Parts side by side. `grow` names the one that takes the spare room."""
    return _fill(QHBoxLayout(), parts, gap, margins, grow)


def column(
    *parts: Part, gap: int = 8, margins: Margins = (0, 0, 0, 0), grow: Part = None
) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, gap, margins, grow)


def halves(left: Part, right: Part) -> QHBoxLayout:
    both = row(left, right, gap=14)
    both.setStretch(0, 1)
    both.setStretch(1, 1)
    return both


def frame(layout: QLayout, look: str = "") -> QFrame:
    """A widget around a layout. `look` picks its rules in the style sheet."""
    widget = QFrame()
    widget.setProperty("look", look)
    widget.setLayout(layout)
    return widget


def card(*parts: Part, gap: int = 8, grow: Part = None) -> QFrame:
    return frame(column(*parts, gap=gap, margins=(16, 14, 16, 14), grow=grow), "card")


def centred(layout: QLayout, width: int = READING_WIDTH) -> QHBoxLayout:
    """Keep content to a readable width, in the middle of a wide window."""
    content = frame(layout)
    content.setMaximumWidth(width)
    return row(STRETCH, content, STRETCH, gap=0, grow=content)


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame(layout))
    return area


def refill(layout: QBoxLayout, *widgets: QWidget) -> None:
    """Replace all the widgets in a layout."""
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)
        widget.show()


def _fill(layout: _Box, parts: tuple[Part, ...], gap: int, margins: Margins, grow: Part) -> _Box:
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    for part in parts:
        stretch = 1000 if part is grow else 0
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout
