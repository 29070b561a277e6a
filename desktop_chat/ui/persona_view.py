"""Everything about one persona: a header, and tabs for its chat, memory, replies and profile."""

from typing import Any

from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_chat.core.records import Persona
from desktop_chat.ui.conversation import ChatPage
from desktop_chat.ui.kit import STRETCH, Emblem, OneLine, column, frame, label, row, styled, tab_bar
from desktop_chat.ui.lessons import LessonsPage
from desktop_chat.ui.memory import MemoryPage
from desktop_chat.ui.own_voice import mark_of
from desktop_chat.ui.profile import ProfilePage
from desktop_chat.ui.services import Services
from desktop_chat.ui.sidebar import persona_summary

CHAT, MEMORY, REPLIES, PROFILE = range(4)
TABS = {"Chat": ChatPage, "Memory": MemoryPage, "Replies": LessonsPage, "Persona": ProfilePage}


class PersonaView(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.persona: Persona | None = None
        self.chat = styled(ChatPage(services))
        # Other tabs are built when first opened, so that the window appears sooner.
        self._pages: dict[int, Any] = {CHAT: self.chat}
        self._stack = QStackedWidget()
        self._stack.addWidget(self.chat)
        self._avatar = Emblem(38)
        self.name = OneLine("heading")
        self._summary = OneLine("small", "muted")
        self.imitation = label(look="badge", wrap=False)
        self.imitation.hide()
        self.tabs = tab_bar("Views", TABS)
        self.tabs.currentChanged.connect(self._show_tab)
        below = row(self.imitation, self._summary, STRETCH, gap=6)
        names = column(STRETCH, self.name, below, STRETCH, gap=1)
        header = row(self._avatar, names, self.tabs, gap=12, margins=(24, 10, 16, 10), grow=names)
        parts = (styled(frame(header, "header")), self._stack)
        self.setLayout(column(*parts, gap=0, grow=self._stack))

    @property
    def page(self) -> Any:
        return self._stack.currentWidget()

    def show_persona(self, persona: Persona) -> None:
        self.persona = persona
        badge, meaning = mark_of(persona)
        self._avatar.set_name(persona.name)
        self.name.setText(persona.name)
        self._summary.setText(meaning or persona_summary(persona))
        self.imitation.setText(badge)
        self.imitation.setToolTip(meaning)
        self.imitation.setVisible(bool(badge))
        self.page.show_persona(persona)

    def _show_tab(self, tab: int) -> None:
        if tab not in self._pages:
            self._pages[tab] = styled(list(TABS.values())[tab](self._services))
            self._stack.addWidget(self._pages[tab])
        self._stack.setCurrentWidget(self._pages[tab])
        if self.persona:
            self.page.show_persona(self.persona)
        if tab == CHAT and not self.tabs.hasFocus():
            self.chat.setFocus()
