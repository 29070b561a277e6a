"""The scrolling list of bubbles."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QListView, QMenu

from desktop_chat.core.records import SavedMessage
from desktop_chat.ui.conversation.bubbles import BubbleDelegate
from desktop_chat.ui.conversation.entries import UNSAVED, Bubble, Entry, Note, Typing
from desktop_chat.ui.kit.layouts import frame, row
from desktop_chat.ui.kit.rows import PlainList
from desktop_chat.ui.kit.widgets import Button

_TYPING_FRAME_MS = 90


class Transcript(PlainList):
    """Shows a stretch of a conversation, and says when the reader nears either end of it."""

    near_top = Signal()
    near_bottom = Signal()
    again_wanted = Signal()
    correction_wanted = Signal(object)
    why_wanted = Signal(object)
    undo_wanted = Signal(object)
    deletion_wanted = Signal(object)

    entries: Sequence[Entry] = ()

    def __init__(self) -> None:
        super().__init__("Messages")
        self.persona_name = ""
        self.found_id: int | None = None
        self.retry_id: int | None = None
        """The one reply that may be tried again."""
        self._following = True
        """Whether the view is at the end, and so stays there when rows or room change."""
        self._arranging = False
        self._hovered = -1
        self._target: SavedMessage | None = None
        self.delegate = BubbleDelegate(self)
        self.setItemDelegate(self.delegate)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setAutoScroll(False)
        self._typing_timer = QTimer(self, interval=_TYPING_FRAME_MS)
        self._typing_timer.timeout.connect(self._animate)
        self._offers: dict[str, tuple[str, Callable[[SavedMessage | None], object]]] = {
            "Copy": ("copy", self.copy),
            "Try again": ("retry", lambda _: self.again_wanted.emit()),
            "Correct this reply": ("thumb-down", self.correction_wanted.emit),
            "Why this reply": ("why", self.why_wanted.emit),
        }
        self.buttons = {
            name: Button(name, partial(self._act, name, None), "icon", glyph)
            for name, (glyph, _) in self._offers.items()
        }
        self._tools = frame(row(*self.buttons.values(), gap=0))
        self._tools.setParent(self.viewport())
        self._tools.hide()
        self.selectionModel().currentChanged.connect(self._place_tools)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.verticalScrollBar().sliderReleased.connect(self._scrolled)

    def show_entries(self, entries: Sequence[Entry], *, follow: bool | None = None) -> None:
        """Replace the rows. Unless told to follow, whatever the reader sees stays in place."""
        anchor = self._anchor()
        current = self.entries[self.currentIndex().row()].key if self._has_current() else None
        self._following = self._following if follow is None else follow
        self._arranging = True
        self.entries, self._hovered = entries, -1
        self.delegate.keep_only({e.message.text for e in entries if isinstance(e, Bubble)})
        self.spoken.setStringList([entry.spoken for entry in entries])
        self.setCurrentIndex(self._index_of(current))
        self._lay_out(anchor)
        if entries and isinstance(entries[-1], Typing):
            self._typing_timer.start()
        else:
            self._typing_timer.stop()

    def reveal(self, message_id: int) -> None:
        self.found_id = message_id
        self._following = False
        self.setCurrentIndex(index := self._index_of(message_id))
        self.scrollTo(index, QListView.ScrollHint.PositionAtCenter)

    def copy(self, message: SavedMessage | None = None) -> None:
        """Copy a message's text; by default, that of the one at the keyboard's place."""
        if message is None and self._has_current():
            message = getattr(self.entries[self.currentIndex().row()], "message", None)
        if message:
            QGuiApplication.clipboard().setText(message.text)

    def chosen_reply(self) -> SavedMessage | None:
        """The reply under the pointer, or else at the keyboard's place, or else the last."""
        return self._target

    def resizeEvent(self, event: QResizeEvent) -> None:
        anchor = self._anchor()
        self._arranging = True
        super().resizeEvent(event)
        self._lay_out(anchor)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.entries:
            self.delegate.keep_only(set())
            QTimer.singleShot(0, self, lambda: self._lay_out(None))

    def focusInEvent(self, event: QFocusEvent) -> None:
        if not self._has_current():
            self.setCurrentIndex(self.indexAt(QPoint(1, self.viewport().height() - 1)))
        if not self._has_current():
            self.setCurrentIndex(self.spoken.index(len(self.entries) - 1))
        super().focusInEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        self._hovered = self.indexAt(point).row()
        over_undo = self._undo_at(point) is not None
        shape = Qt.CursorShape.PointingHandCursor if over_undo else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        self._place_tools()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        note = self._undo_at(event.position().toPoint())
        if note and event.button() == Qt.MouseButton.LeftButton:
            self.undo_wanted.emit(note)

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = -1
        self._place_tools()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entry = self.entries[self.currentIndex().row()] if self._has_current() else None
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if isinstance(entry, Note) and entry.change and enter:
            self.undo_wanted.emit(entry)
        elif isinstance(entry, Bubble) and entry.mine and event.key() == Qt.Key.Key_Delete:
            self.deletion_wanted.emit(entry.message)
        elif isinstance(entry, Bubble) and enter:
            self._show_menu(entry, self.visualRect(self.currentIndex()).center())
        else:
            before, self._hovered = self.currentIndex(), -1
            super().keyPressEvent(event)
            if self.currentIndex() != before:
                self.scrollTo(self.currentIndex())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        index = self.indexAt(event.pos()) if by_mouse else self.currentIndex()
        if index.isValid() and isinstance(entry := self.entries[index.row()], Bubble):
            self._show_menu(entry, event.pos())

    def _show_menu(self, bubble: Bubble, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name in self._offered(bubble):
            menu.addAction(name, partial(self._act, name, bubble.message))
        if bubble.mine and bubble.message.id != UNSAVED:
            menu.addAction("Delete…", partial(self.deletion_wanted.emit, bubble.message))
        menu.popup(self.viewport().mapToGlobal(at))

    def _act(self, name: str, message: SavedMessage | None) -> None:
        self._offers[name][1](message or self._target)

    def _offered(self, bubble: Bubble) -> list[str]:
        if bubble.mine or bubble.message.why is None:
            return ["Copy"]
        may_retry = bubble.message.id == self.retry_id
        return [name for name in self._offers if may_retry or name != "Try again"]

    def _place_tools(self) -> None:
        current = self.currentIndex().row() if self.hasFocus() else -1
        for number in (self._hovered, current, *reversed(range(len(self.entries)))):
            entry = self.entries[number] if 0 <= number < len(self.entries) else None
            if isinstance(entry, Bubble) and not entry.mine and entry.message.id != UNSAVED:
                break
        else:
            self._target = None
            self._tools.hide()
            return
        self._target = entry.message
        for name, button in self.buttons.items():
            button.setVisible(name in self._offered(entry))
        foot = self.delegate.foot_box(self.visualRect(self.spoken.index(number)), entry)
        self._tools.adjustSize()
        self._tools.move(foot.right() + 8, foot.center().y() - self._tools.height() // 2 + 1)
        self._tools.show()

    def _undo_at(self, point: QPoint) -> Note | None:
        index = self.indexAt(point)
        note = self.entries[index.row()] if index.isValid() else None
        if isinstance(note, Note) and note.change:
            undo = self.delegate.note_boxes(self.visualRect(index), note)[1]
            return note if undo.contains(point) else None
        return None

    def _anchor(self) -> tuple[object, int] | None:
        """The first row in view, and where its bottom is: its top may lose a day divider."""
        index = self.indexAt(QPoint(1, 0))
        if self._following or not index.isValid():
            return None
        return self.entries[index.row()].key, self.visualRect(index).bottom()

    def _lay_out(self, anchor: tuple[object, int] | None) -> None:
        self._arranging = True
        self.doItemsLayout()
        bar = self.verticalScrollBar()
        if self._following:
            bar.setValue(bar.maximum())
        elif anchor and (index := self._index_of(anchor[0])).isValid():
            bar.setValue(bar.value() + self.visualRect(index).bottom() - anchor[1])
        self._arranging = False
        self._place_tools()

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        if self._arranging:
            return
        self._following = bar.value() == bar.maximum()
        if bar.isSliderDown():
            return
        if bar.value() < bar.pageStep():
            self.near_top.emit()
        if bar.maximum() - bar.value() < bar.pageStep():
            self.near_bottom.emit()

    def _animate(self) -> None:
        self.delegate.typing_frame += 1
        self.update(self.spoken.index(len(self.entries) - 1))

    def _has_current(self) -> bool:
        return self.currentIndex().isValid()

    def _index_of(self, key: object) -> QModelIndex:
        return self.spoken.index(next((n for n, e in enumerate(self.entries) if e.key == key), -1))
