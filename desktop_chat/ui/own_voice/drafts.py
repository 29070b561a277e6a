"""The page that drafts replies, in the user's own voice, to a message that they received."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from desktop_chat.chat.app import App
from desktop_chat.chat.imitation import own_voice
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Persona
from desktop_chat.ui.kit import (
    PAGE_MARGINS,
    STRETCH,
    Button,
    Emblem,
    EmptyView,
    OneLine,
    announce,
    captioned,
    centred,
    column,
    frame,
    label,
    refill,
    row,
    scrolling,
    text_field,
)
from desktop_chat.ui.services import Services

DRAFT = "Draft a reply"
_COPIED_MS = 2000
_HOW_TO_LEARN = (
    "Drafts are written as you would write them. Give it an export of one of your chats, and "
    "tick yourself in both lists."
)


class DraftsPage(QWidget):
    left = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._asked = 0
        self.cards: list[DraftCard] = []
        self.message = text_field("The message that you received", "Paste it here")
        self.message.setMaximumHeight(110)
        self.message.textChanged.connect(self._drop_drafts)
        self.write = Button("Write drafts", self._write, "primary")
        self.write.setToolTip("Ctrl+Enter")
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            shortcut = QShortcut(QKeySequence(keys), self.message)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(self.write.click)
        self.note = label(look="muted")
        self._list = column(gap=10)
        hint = label("Neither the message nor the drafts are saved.", "small")
        asking = (captioned(self.message), row(hint, self.write, grow=hint), self.note, self._list)
        self._form = scrolling(centred(column(*asking, STRETCH, gap=12, margins=PAGE_MARGINS)))
        self.learn = Button("Learn my voice", lambda: services.wizard_wanted.emit(None), "primary")
        offer = row(STRETCH, self.learn, STRETCH)
        self._no_voice = EmptyView("voice", "First, learn your own voice", _HOW_TO_LEARN, offer)
        self._views = QStackedWidget()
        self._views.addWidget(self._form)
        self._views.addWidget(self._no_voice)

        heading, self._about = OneLine("heading"), OneLine("small", "muted")
        heading.setText(DRAFT)
        names = column(STRETCH, heading, self._about, STRETCH, gap=1)
        parts = (Emblem(38, "edit"), names, Button("Back to the chat", self.left.emit))
        header = frame(row(*parts, gap=12, margins=(24, 10, 16, 10), grow=names), "header")
        self.setLayout(column(header, self._views, gap=0, grow=self._views))
        services.erased.connect(self._drop_drafts)
        services.replaced.connect(self.message.clear)
        for notice in (services.changed, services.replaced):
            notice.connect(self._find_voice)
        self._drop_drafts()

    def open(self) -> None:
        self._find_voice()
        self.message.selectAll()
        self.message.setFocus()

    def _find_voice(self) -> None:
        self._services.worker.do(lambda app: own_voice(app.db), self._show_voice)

    def _show_voice(self, voice: Persona | None) -> None:
        self._about.setText(f"In your own voice, “{voice.name}”" if voice else "In your own voice")
        self._views.setCurrentWidget(self._form if voice else self._no_voice)

    def _write(self) -> None:
        def show(drafts: Sequence[str], note: str) -> None:
            if asked == self._asked:
                self._show(drafts, note)
                announce(self, note or f"Drafts: {len(drafts)}")

        def failed(error: UserError) -> None:
            show((), str(error))

        self._drop_drafts()
        self.write.setEnabled(False)
        self.write.set_caption("Writing…")
        asked, text = self._asked, self.message.toPlainText()
        self._services.worker.do(lambda app: _drafts(app, text), lambda got: show(*got), failed)

    def _drop_drafts(self) -> None:
        """Those still being written are dropped when they arrive."""
        self._asked += 1
        self._show((), "")

    def _show(self, drafts: Sequence[str], note: str) -> None:
        self.cards = [DraftCard(number, text) for number, text in enumerate(drafts, 1)]
        refill(self._list, *self.cards)
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self.write.set_caption("Write others" if drafts else "Write drafts")
        self.write.setEnabled(bool(self.message.toPlainText().strip()))


class DraftCard(QFrame):
    def __init__(self, number: int, text: str) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.words = label(text)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._name = f"Copy draft {number}: {text}"
        self.copy = Button("Copy", self._copy, glyph="copy")
        self._offer_copying()
        self.setLayout(
            row(self.words, self.copy, gap=14, margins=(16, 12, 12, 12), grow=self.words)
        )

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.words.text())
        self.copy.set_caption("Copied")
        QTimer.singleShot(_COPIED_MS, self, self._offer_copying)

    def _offer_copying(self) -> None:
        self.copy.set_caption("Copy")
        self.copy.setAccessibleName(self._name)


def _drafts(app: App, text: str) -> tuple[list[str], str]:
    """With a note for the user, if there is anything to tell."""
    from desktop_chat.chat.drafts import draft_replies
    from desktop_chat.chat.larger import larger_model

    if not (voice := own_voice(app.db)):
        raise UserError("Your own voice has been deleted. Learn it again to get drafts.")
    drafts = draft_replies(app.companion, voice, text)
    none = "" if drafts else "Your voice has no reply to that. Try a shorter part of the message."
    return drafts, larger_model.take_notice() or none
