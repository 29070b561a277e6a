"""A transcript that reads its conversation from the store as the reader scrolls."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent

from desktop_chat.chat.conversations import Conversations
from desktop_chat.chat.private import is_private
from desktop_chat.ui.conversation import stretch
from desktop_chat.ui.conversation.entries import Entry, Fold, Note, arrange
from desktop_chat.ui.conversation.stretch import Stretch
from desktop_chat.ui.conversation.transcript import Transcript
from desktop_chat.ui.kit import Button
from desktop_chat.ui.worker import Worker


class History(Transcript):
    undo_wanted = Signal(object)
    stretch_shown = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self.conversation_id: int | None = None
        self.stretch = Stretch()
        self.notes: dict[int, list[Note]] = {}
        """By message. They last only while the window is open."""
        self.awaited: Sequence[Entry] = ()
        """What follows the saved messages while a reply is on its way."""
        self._unfolded: set[object] = set()
        self._reads = 0
        self.reading = False
        self.to_latest = Button("Go to the latest message", self._go_to_latest, "round", "down")
        self.to_latest.setParent(self)
        self.to_latest.hide()
        self.note_pressed.connect(self._press)
        self.near_top.connect(lambda: self._page(stretch.with_earlier, self.stretch.at_start))
        self.near_bottom.connect(lambda: self._page(stretch.with_later, self.stretch.at_end))
        self.verticalScrollBar().valueChanged.connect(self._offer_latest)

    def open(self, conversation_id: int | None, message_id: int | None = None) -> None:
        """Show the conversation's end, or the given message."""
        if conversation_id != self.conversation_id:
            self.conversation_id = conversation_id
            self.show_stretch(Stretch(), follow=True)
        self.found_id = None
        if conversation_id and message_id:
            self._read(
                lambda chats: stretch.around(chats, conversation_id, message_id),
                follow=False,
                then=lambda: self.reveal(message_id),
            )
        elif conversation_id:
            self._read(lambda chats: stretch.latest(chats, conversation_id), follow=True)

    def read_again(self) -> None:
        conversation_id, shown = self.conversation_id, self.stretch
        if conversation_id and shown.messages and not self.awaited:
            self._read(lambda chats: stretch.read_again(chats, conversation_id, shown), follow=None)

    def show_stretch(self, shown: Stretch, *, follow: bool | None) -> None:
        self._reads += 1
        self.reading = False
        self.stretch, self.standings = shown, shown.standings
        self.redraw(follow=follow)
        self.stretch_shown.emit()

    def redraw(self, *, follow: bool | None = None) -> None:
        messages, at_end = self.stretch.messages, self.stretch.at_end
        last = messages[-1] if messages and at_end and not self.awaited else None
        self.retry_id = last.id if last and (not last.why or last.why.can_retry) else None
        notes = {} if is_private(self.conversation_id) else self.notes
        entries = [*arrange(messages, notes, self._unfolded), *(self.awaited if at_end else ())]
        self.show_entries(entries, follow=follow)
        self._offer_latest()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.to_latest.move(self.width() // 2 - 16, self.height() - 42)
        self._offer_latest()

    def _press(self, note: Note | Fold) -> None:
        if isinstance(note, Fold):
            self._unfolded ^= {note.key}
            self.redraw()
        else:
            self.undo_wanted.emit(note)

    def _go_to_latest(self) -> None:
        self.open(self.conversation_id)

    def _offer_latest(self) -> None:
        bar = self.verticalScrollBar()
        self.to_latest.setVisible(not self.stretch.at_end or bar.maximum() - bar.value() > 200)

    def _page(self, extend: Callable[[Conversations, Stretch], Stretch], exhausted: bool) -> None:
        if not (exhausted or self.reading):
            shown = self.stretch
            self._read(lambda chats: extend(chats, shown), follow=False)

    def _read(
        self,
        read: Callable[[Conversations], Stretch],
        *,
        follow: bool | None,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        self._reads += 1
        self.reading, number = True, self._reads

        def show(found: Stretch) -> None:
            if number == self._reads:
                self.show_stretch(found, follow=follow)
                then()

        self._worker.do_in(
            self.conversation_id,
            lambda app: stretch.with_standings(app.conversations, read(app.conversations)),
            show,
        )
