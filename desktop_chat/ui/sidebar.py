"""Personas, the chosen one's conversations, and search."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QStackedWidget

from desktop_chat.chat.private import is_private
from desktop_chat.core.records import Conversation, Persona
from desktop_chat.ui.kit import STRETCH, Button, Row, RowList, column, frame, label, row, wording
from desktop_chat.ui.own_voice import OWN, description_of, mark_of
from desktop_chat.ui.search import MessageSearch
from desktop_chat.ui.services import Services

LEARN = "Learn a voice"
_KINDS = {"starter": "A starter persona", "custom": "Made by you", "learned": ""}


def persona_summary(persona: Persona) -> str:
    return description_of(persona) or _KINDS[persona.kind]


def conversation_rows(conversations: Sequence[Conversation]) -> list[Row]:
    """Made on the worker thread, since there may be thousands."""
    return [
        Row(
            one.id,
            one.title or "New conversation",
            wording.moment(one.updated),
            one,
            "Not saved" * is_private(one.id),
        )
        for one in conversations
    ]


class Sidebar(QFrame):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.setProperty("look", "sidebar")
        self.searching = MessageSearch(self, services)
        self.search, self.found = self.searching.field, self.searching.found
        self.personas = RowList("Personas")
        self.conversations = RowList("Conversations")
        self.add_persona = Button("Add a persona", None, "icon", "plus")
        self.add_conversation = Button("New conversation", None, "icon", "plus")
        self.learn = Button(LEARN, lambda: services.wizard_wanted.emit(None), glyph="voice")
        self.draft = Button("Draft a reply", glyph="edit")
        self.draft.hide()
        self.settings = Button("Settings", None, "icon", "settings")
        self._no_conversations = label("None yet. Write a message to start one.", "small")
        for note in (self._no_conversations, self.searching.heading):
            note.setContentsMargins(10, 4, 6, 4)

        browsing = column(
            row(label("Personas", "section"), STRETCH, self.add_persona, margins=(10, 0, 2, 0)),
            self.personas,
            8,
            row(
                label("Conversations", "section"),
                STRETCH,
                self.add_conversation,
                margins=(10, 0, 2, 0),
            ),
            self._no_conversations,
            self.conversations,
            gap=2,
            grow=self.conversations,
        )
        self._views = QStackedWidget()
        self._views.addWidget(frame(browsing))
        self._views.addWidget(frame(column(self.searching.heading, self.found, gap=2)))
        foot = column(self.draft, row(self.learn, self.settings, grow=self.learn))
        self.setLayout(column(self.search, self._views, foot, gap=10, margins=(10, 12, 10, 16)))

        self.searching.active.connect(lambda is_on: self._views.setCurrentIndex(int(is_on)))

    def show_personas(self, personas: Sequence[Persona], current: int | None) -> None:
        rows = [
            Row(
                one.id,
                one.name,
                persona_summary(one),
                one,
                badge=mark_of(one).badge,
                avatar=True,
            )
            for one in personas
        ]
        self.personas.show_rows(rows, current)
        self.draft.setVisible(OWN in map(mark_of, personas))
        self._fit_personas()

    def show_conversations(self, rows: Sequence[Row], current: int | None) -> None:
        self.conversations.show_rows(rows, current)
        self._no_conversations.setVisible(not rows)

    def offer_menu(self, rows: RowList, menu: QMenu) -> None:
        def pop_up(at: QPoint) -> None:
            if rows.current_item():
                menu.popup(rows.viewport().mapToGlobal(at))

        rows.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        rows.customContextMenuRequested.connect(pop_up)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_personas()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            QTimer.singleShot(0, self, self._fit_personas)
        super().changeEvent(event)

    def _fit_personas(self) -> None:
        """The personas take what room they need, up to about half."""
        wanted = self.personas.row_height() * len(self.personas.rows)
        self.personas.setFixedHeight(min(wanted, int(self.height() * 0.42)))
