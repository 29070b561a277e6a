"""The scrolling list of bubbles."""

from collections.abc import Mapping, Sequence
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

from desktop_chat.chat.conversations import Standing
from desktop_chat.chat.private import is_private
from desktop_chat.core.records import SavedMessage
from desktop_chat.ui.conversation import tools
from desktop_chat.ui.conversation.bubbles import BubbleDelegate
from desktop_chat.ui.conversation.entries import UNSAVED, Bubble, Entry, Fold, Note, Typing
from desktop_chat.ui.kit import PlainList

_TYPING_FRAME_MS = 90
_KEYS: dict[int, str] = {
    Qt.Key.Key_Delete: tools.DELETE,
    Qt.Key.Key_Left: tools.EARLIER,
    Qt.Key.Key_Right: tools.LATER,
}


class Transcript(PlainList):
    """Shows a stretch of a conversation, and says when the reader nears either end of it."""

    near_top = Signal()
    near_bottom = Signal()
    wanted = Signal(str, object)
    """One of the tools' names, and the message to use it on."""
    note_pressed = Signal(object)

    entries: Sequence[Entry] = ()

    def __init__(self) -> None:
        super().__init__("Messages")
        self.persona_name = ""
        self.is_imported = False
        self.standings: Mapping[int, Standing] = {}
        self.found_id: int | None = None
        self.retry_id: int | None = None
        """The one reply that may be tried again."""
        self._following = True
        """Whether the view is at the end, and so stays there when rows or room change."""
        self._arranging = False
        self._hovered = -1
        self._target: SavedMessage | None = None
        self._own_target: SavedMessage | None = None
        self.delegate = BubbleDelegate(self)
        self.setItemDelegate(self.delegate)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setAutoScroll(False)
        self._typing_timer = QTimer(self, interval=_TYPING_FRAME_MS)
        self._typing_timer.timeout.connect(self._animate)
        self.tools = tools.Tools(self.viewport(), tools.OF_A_REPLY)
        self.own_tools = tools.Tools(self.viewport(), tools.OF_MINE)
        self.buttons = self.tools.buttons
        self.tools.picked.connect(lambda name: self._act(name, self._target))
        self.own_tools.picked.connect(lambda name: self._act(name, self._own_target))
        self.selectionModel().currentChanged.connect(self._place_tools)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.verticalScrollBar().sliderReleased.connect(self._scrolled)

    def show_entries(self, entries: Sequence[Entry], *, follow: bool | None = None) -> None:
        """Replace the rows. Unless told to follow, whatever the reader sees stays in place."""
        self._following = self._following if follow is None else follow
        anchor = self._anchor()
        current = self.entries[self.currentIndex().row()].key if self._has_current() else None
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

    def chosen_own(self) -> SavedMessage | None:
        """My message under the pointer, or else at the keyboard's place, or else my last."""
        mine = (e.message for e in reversed(self.entries) if isinstance(e, Bubble) and e.mine)
        return self._own_target or next(mine, None)

    def standing(self, message: SavedMessage) -> Standing:
        return self.standings.get(message.id, Standing())

    def offered(self, message: SavedMessage) -> list[str]:
        """The names of the tools that may be used on it."""
        if self.is_imported or message.id == UNSAVED:
            return [tools.COPY]
        if message.role == "user":
            return list(tools.OF_MINE)
        if message.why is None:
            return [tools.COPY]
        left_out = [tools.AGAIN] * (message.id != self.retry_id)
        left_out += [tools.EARLIER, tools.LATER] * (self.standing(message).tries < 2)
        left_out += [tools.GOOD, tools.BAD, tools.CORRECT] * is_private(message.conversation_id)
        return [name for name in tools.OF_A_REPLY if name not in left_out]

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
        over_note = self._note_at(point) is not None
        shape = Qt.CursorShape.PointingHandCursor if over_note else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        self._place_tools()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        note = self._note_at(event.position().toPoint())
        if note and event.button() == Qt.MouseButton.LeftButton:
            self.note_pressed.emit(note)

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = -1
        self._place_tools()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entry = self.entries[self.currentIndex().row()] if self._has_current() else None
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if isinstance(entry, Note | Fold) and entry.action and enter:
            self.note_pressed.emit(entry)
        elif isinstance(entry, Bubble) and event.key() in _KEYS:
            self._act(_KEYS[event.key()], entry.message)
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
        standing = self.standing(bubble.message)
        for name in self.offered(bubble.message):
            caption = name + "…" * (name in (tools.EDIT, tools.DELETE, tools.CORRECT))
            action = menu.addAction(caption, partial(self._act, name, bubble.message))
            action.setEnabled(tools.is_possible(name, standing))
            action.setCheckable(tools.is_ticked(name, standing))
            action.setChecked(True)
        menu.popup(self.viewport().mapToGlobal(at))

    def _act(self, name: str, message: SavedMessage | None) -> None:
        if name == tools.COPY:
            self.copy(message)
        elif message:
            self.wanted.emit(name, message)

    def _place_tools(self) -> None:
        """A reply's are always on show. My own message has them only while it is pointed at."""
        current = self.currentIndex().row() if self.hasFocus() else -1
        pointed = (self._hovered, current)
        before = self._target
        latest = reversed(range(len(self.entries)))
        self._target = self._place(self.tools, (*pointed, *latest), mine=False)
        self._own_target = self._place(self.own_tools, pointed, mine=True)
        if self._target != before:
            self.viewport().update()

    def _place(self, strip: tools.Tools, rows: Sequence[int], *, mine: bool) -> SavedMessage | None:
        """Put the strip under the first of the rows that has a saved message of that side."""
        for number in rows:
            entry = self.entries[number] if 0 <= number < len(self.entries) else None
            if isinstance(entry, Bubble) and entry.mine == mine and entry.message.id != UNSAVED:
                strip.offer(self.offered(entry.message), self.standing(entry.message))
                foot = self.delegate.foot_box(self.visualRect(self.spoken.index(number)), entry)
                left = foot.left() - 8 - strip.width() if mine else foot.right() + 8
                strip.move(left, foot.center().y() - strip.height() // 2 + 1)
                strip.show()
                return entry.message
        strip.hide()
        return None

    def _note_at(self, point: QPoint) -> Note | Fold | None:
        """A fold opens at a click anywhere on it, but a note is undone only by its button."""
        index = self.indexAt(point)
        note = self.entries[index.row()] if index.isValid() else None
        if isinstance(note, Note | Fold) and note.action:
            whole, button = self.delegate.note_boxes(self.visualRect(index), note)
            return note if (whole if isinstance(note, Fold) else button).contains(point) else None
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
