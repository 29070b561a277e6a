"""The one list widget behind personas, conversations, facts, taught replies and speakers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_chat.ui.kit import painting
from desktop_chat.ui.kit.theme import small_font

Index = QModelIndex | QPersistentModelIndex
MOST_ROWS = 1000
"""Longer lists are cut here, and searched for the rest."""


@dataclass(frozen=True, slots=True)
class Row:
    key: Hashable
    title: str
    detail: str = ""
    item: Any = None
    badge: str = ""
    avatar: bool = False
    faded: bool = False

    @property
    def spoken(self) -> str:
        return ", ".join(filter(None, (self.title[:300], self.badge, self.detail[:300])))


class PlainList(QListView):
    """A painted list whose model holds only the text for screen readers.

    The model is Qt's own, so laying out a long list calls no Python for each row.
    """

    def __init__(self, name: str) -> None:
        super().__init__()
        self.spoken = QStringListModel(self)
        self.setModel(self.spoken)
        self.setAccessibleName(name)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setMouseTracking(True)
        self.verticalScrollBar().setSingleStep(24)


class RowList(PlainList):
    chosen = Signal(object)
    """The user moved to, or clicked, the row with this item."""
    selection_changed = Signal()
    """By the user's doing."""
    delete_pressed = Signal()

    def __init__(self, name: str, *, checkable: bool = False) -> None:
        super().__init__(name)
        self.rows: Sequence[Row] = ()
        self._filling = False
        self.selectionModel().selectionChanged.connect(self._selected)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_RowDelegate(self, checkable))
        if checkable:
            self.setSelectionMode(QListView.SelectionMode.MultiSelection)

    def show_rows(self, rows: Sequence[Row], current: Hashable = None) -> None:
        """Replace the rows, keeping the scroll position."""
        scrolled = self.verticalScrollBar().value()
        self.rows = rows
        self.spoken.setStringList([row.spoken for row in rows])
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self.select(current)

    def show_rows_staying(self, rows: Sequence[Row], wanted: Hashable = None) -> None:
        """Replace the rows and select the wanted one, the one from before, or its successor."""
        place = max(self.currentIndex().row(), 0)
        before = self.rows[place].key if self.selectedIndexes() else None
        keys = [row.key for row in rows]
        in_place = keys[min(place, len(keys) - 1)] if keys else None
        several = {self.rows[index.row()].key for index in self.selectedIndexes()}
        self.show_rows(rows, next((key for key in (wanted, before) if key in keys), in_place))
        if wanted not in keys and len(several) > 1 and several <= set(keys):
            self._select_all_of(several)

    def _select_all_of(self, keys: set[Hashable]) -> None:
        selection = QItemSelection()
        for is_wanted, run in groupby(range(len(self.rows)), lambda n: self.rows[n].key in keys):
            if is_wanted:
                numbers = list(run)
                selection.select(self.spoken.index(numbers[0]), self.spoken.index(numbers[-1]))
        self._filling = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._filling = False

    def select(self, key: Hashable) -> None:
        """Move to a row, or to none, without signalling."""
        number = next((n for n, row in enumerate(self.rows) if row.key == key), -1)
        self._filling = True
        self.clearSelection()
        self.setCurrentIndex(self.spoken.index(number))
        self._filling = False

    def current_item(self) -> Any:
        items = self.selected_items()
        return items[0] if items else None

    def selected_items(self) -> list[Any]:
        return [self.rows[n].item for n in sorted(index.row() for index in self.selectedIndexes())]

    def _selected(self, selected: QItemSelection) -> None:
        if self._filling:
            return
        self.selection_changed.emit()
        if not selected.isEmpty():
            self.chosen.emit(self.rows[selected.indexes()[0].row()].item)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        again = self.selectionModel().isSelected(index)
        super().mousePressEvent(event)
        if again and event.button() == Qt.MouseButton.LeftButton:
            self.chosen.emit(self.rows[index.row()].item)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete and self.selectedIndexes():
            self.delete_pressed.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self.rows[self.currentIndex().row()].item)
        else:
            super().keyPressEvent(event)

    def fit_rows(self, most: int) -> None:
        """Be as tall as the rows. Past `most`, half a row shows that there are more."""
        shown = len(self.rows) if len(self.rows) <= most else most - 0.5
        self.setFixedHeight(int(shown * self.row_height()))

    def row_height(self) -> int:
        return round(self.fontMetrics().height() * 2 + 16)


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, view: RowList, checkable: bool) -> None:
        super().__init__(view)
        self._view = view
        self._checkable = checkable

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._view.row_height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, font = self._view.rows[index.row()], self._view.font()
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        hovered = option.state & QStyle.StateFlag.State_MouseOver
        box = option.rect.adjusted(0, 1, 0, -1)
        fill = "accent_soft" if selected else "hover" if hovered else "transparent"
        painting.paint_box(painter, box, fill, 9, "accent_text" if has_key_focus(option) else None)
        box.adjust(10, 6, -10, -6)
        if self._checkable:
            tick = QRect(box.left(), box.center().y() - 8, 18, 18)
            painting.paint_box(painter, tick, "accent" if selected else "field", 5, "muted")
            if selected:
                painting.paint_glyph(painter, tick.adjusted(1, 1, -1, -1), "check", "white")
            box.setLeft(tick.right() + 11)
        if row.avatar:
            size = box.height() - 2
            painting.paint_avatar(painter, QRect(box.left(), box.top() + 1, size, size), row.title)
            box.setLeft(box.left() + size + 10)
        top = (
            box.adjusted(0, 0, 0, -box.height() // 2 + 1) if row.detail or row.badge else QRect(box)
        )
        title_font = QFont(font)
        title_font.setWeight(QFont.Weight.DemiBold if row.avatar else QFont.Weight.Medium)
        painting.paint_line(painter, top, row.title, title_font, "muted" if row.faded else "text")
        box.setTop(top.bottom() + 1)
        if row.badge:
            badge_font = small_font(font, QFont.Weight.DemiBold)
            width = QFontMetrics(badge_font).horizontalAdvance(row.badge) + 14
            badge = QRect(box.left(), box.top(), width, box.height() + 1)
            painting.paint_box(painter, badge, "notice_soft", 7)
            painting.paint_line(painter, badge, row.badge, badge_font, "notice", painting.CENTRE)
            box.setLeft(badge.right() + 7)
        painting.paint_line(painter, box, row.detail, small_font(font), "muted")


def has_key_focus(option: QStyleOptionViewItem) -> bool:
    """Whether to ring this row: only people who move by keyboard need the ring."""
    view = option.widget
    by_keyboard = view.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    return by_keyboard and bool(option.state & QStyle.StateFlag.State_HasFocus)
