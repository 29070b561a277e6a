"""The main window, and moving between personas and conversations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QByteArray, QEvent, QEventLoop, QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QGuiApplication,
    QResizeEvent,
)
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from desktop_chat.chat.app import App, DamagedStoreError
from desktop_chat.chat.conversations import Found
from desktop_chat.chat.personas import ensure_starters, pictures_by_name
from desktop_chat.chat.private import PrivateConversations
from desktop_chat.chat.voices import VoiceRequest
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Persona
from desktop_chat.ui.conversation import ImportedPage
from desktop_chat.ui.kit import Row, column, confirm, dropped_files, frame, painting, row, styled
from desktop_chat.ui.menus import add_menus
from desktop_chat.ui.own_voice import DraftsPage
from desktop_chat.ui.persona_view import CHAT, MEMORY, PersonaView
from desktop_chat.ui.preferences import LATEST
from desktop_chat.ui.services import TITLE, Services
from desktop_chat.ui.sidebar import Sidebar, conversation_rows
from desktop_chat.ui.startup import RecoveryPage
from desktop_chat.ui.upkeep import Upkeep
from desktop_chat.ui.wizard import Wizard

SMALLEST = (760, 540)
_FIRST_SIZE = (1120, 740)


@dataclass(frozen=True, slots=True)
class _Overview:
    personas: list[Persona]
    persona: Persona
    conversations: list[Row]
    pictures: dict[str, bytes]


def _overview(app: App, private: PrivateConversations, persona_id: int) -> _Overview:
    personas = ensure_starters(app.db)
    wanted = next((one for one in personas if one.id == persona_id), None)
    persona = wanted or app.persona(None)
    private.renew_stale(app)
    chats = [*private.with_persona(persona.id), *app.conversations.with_persona(persona.id)]
    return _Overview(personas, persona, conversation_rows(chats), pictures_by_name(app.db))


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.services = services = Services()
        self.sidebar = styled(Sidebar(services))
        self.view = PersonaView(services)
        self.chat = self.view.chat
        self._wizard: Wizard | None = None
        self.recovery: RecoveryPage | None = None
        self._upkeep = Upkeep(services.worker)
        self._may_close = False
        self._openings = 0
        self._stack = QStackedWidget()
        self._stack.addWidget(self.view)
        main = column(styled(services.banner), self._stack, gap=0, grow=self._stack)
        self.setCentralWidget(frame(row(self.sidebar, main, gap=0, grow=main)))
        self.setWindowTitle(TITLE)
        self.setAcceptDrops(True)
        self._fit_text_size()
        if not self.restoreGeometry(QByteArray.fromBase64(services.preferences.geometry.encode())):
            self.resize(*_FIRST_SIZE)
        styled(self.menuBar())
        add_menus(self)
        self._connect()
        self.chat.setFocus()
        services.worker.start()
        self._reopen()

    @property
    def wizard(self) -> Wizard:
        if self._wizard is None:
            self._wizard = Wizard(self.services, self._stack)
            self._wizard.status_changed.connect(self.sidebar.learn.set_caption)
            self._wizard.review_wanted.connect(self._review)
            self._stack.addWidget(self._wizard)
        return self._wizard

    @cached_property
    def imported(self) -> ImportedPage:
        page = styled(ImportedPage(self.services))
        page.left.connect(self._back_to_chat)
        self._stack.addWidget(page)
        return page

    @property
    def learning(self) -> bool:
        return self._wizard is not None and self._wizard.running

    def open_chat(
        self, persona_id: int, conversation_id: int | None = LATEST, message_id: int | None = None
    ) -> None:
        """Go to a conversation; with None, to a new one. The tab stays as it is."""

        def show(overview: _Overview) -> None:
            if opening != self._openings:
                return
            known = [one.item.id for one in overview.conversations]
            gone = conversation_id is not None and conversation_id not in known
            shown = next(iter(known), None) if gone else conversation_id
            self.chat.open(overview.persona, shown, None if gone else message_id)
            self._show_overview(overview)
            self._remember_place()

        self._openings = opening = self._openings + 1
        self.services.preferences.persona_id = persona_id
        self._show_page(self.view)
        self._read_overview(persona_id, show)

    def show_tab(self, tab: int) -> None:
        self._show_page(self.view)
        self.view.tabs.setCurrentIndex(tab)

    def new_conversation(self) -> None:
        self._go_to(self.services.preferences.persona_id, None)
        self.chat.setFocus()

    def new_private_conversation(self) -> None:
        def show(conversation_id: int) -> None:
            self._go_to(persona_id, conversation_id)
            self.chat.setFocus()

        worker, persona_id = self.services.worker, self.services.preferences.persona_id
        worker.do(lambda app: worker.private.start(app, persona_id), show)

    def open_wizard(self, request: VoiceRequest | None = None) -> None:
        self._show_page(self.wizard)
        self.wizard.setFocus()
        if request:
            self.wizard.start(request)

    @cached_property
    def drafts(self) -> DraftsPage:
        page = styled(DraftsPage(self.services))
        page.left.connect(lambda: self.show_tab(CHAT))
        self._stack.addWidget(page)
        return page

    def open_drafts(self) -> None:
        self._show_page(self.drafts)
        self.drafts.open()

    def _review(self, persona_id: int) -> None:
        self._go_to(persona_id)
        self.show_tab(MEMORY)
        self.view.page.filter.setCurrentText("To review")

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def shut_down(self) -> None:
        """End the training process and the worker. Call this once the window has closed."""
        if self._wizard:
            self._wizard.abandon()
        self._upkeep.stop()
        self.services.endpoint.stop()
        if self.view.persona and not self.recovery:
            # A first message is sent only when the job before it has answered.
            while self.services.worker.busy:
                QGuiApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            self.services.preferences.geometry = self.saveGeometry().toBase64().toStdString()
            self.services.save_now()
            self.services.worker.do(App.keep_backup)
        self.services.worker.stop()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.learning and not self._may_close:
            event.ignore()
            text = "A voice is still being learned. You can resume later, under its Persona tab."
            confirm(self, "Stop learning and quit?", text, "Quit", self._close_anyway)

    def changeEvent(self, event: QEvent) -> None:
        # A command may have written to the store while another window was in front.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._catch_up()
        super().changeEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        narrowest = int(self.minimumWidth() * 0.29)
        self.sidebar.setFixedWidth(max(narrowest, min(self.width() // 4, narrowest + 70)))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._accept_files(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if self._accept_files(event):
            self.open_wizard()
            self.wizard.add_files(dropped_files(event))

    def _accept_files(self, event: QDropEvent) -> bool:
        # Agreeing to a move would let the file manager delete the export.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(bool(dropped_files(event)) and not (self.learning or self.recovery))
        return event.isAccepted()

    def _connect(self) -> None:
        services, sidebar = self.services, self.sidebar
        sidebar.personas.chosen.connect(lambda persona: self.open_chat(persona.id))
        sidebar.conversations.chosen.connect(lambda one: self._go_to(one.persona_id, one.id))
        sidebar.found.chosen.connect(self._show_found)
        sidebar.searching.ended.connect(self._back_to_chat)
        self.chat.modes.private_wanted.connect(self.new_private_conversation)
        for rows in (sidebar.personas, sidebar.conversations):
            rows.clicked.connect(lambda: self.view.page.setFocus())
        self.chat.began.connect(self._remember_place)
        services.chat_wanted.connect(self._go_to)
        services.wizard_wanted.connect(self.open_wizard)
        services.restyled.connect(self._fit_text_size)
        services.changed.connect(self._refresh)
        services.endpoint.wrote.connect(self._catch_up)
        services.replaced.connect(self._reopen)
        services.worker.failed.connect(self._failed)
        QGuiApplication.styleHints().colorSchemeChanged.connect(services.restyle)

    def _fit_text_size(self) -> None:
        """Larger text needs a larger window, as far as the screen allows."""
        scale = max(self.services.preferences.text_percent / 100, 1)
        self.setMinimumSize((QSize(*SMALLEST) * scale).boundedTo(self.screen().availableSize()))

    def _go_to(
        self, persona_id: int, conversation_id: int | None = LATEST, message_id: int | None = None
    ) -> None:
        self.show_tab(CHAT)
        self.open_chat(persona_id, conversation_id, message_id)

    def _show_found(self, found: Found) -> None:
        if found.is_imported:
            self.imported.show_found(found)
            self._show_page(self.imported)
        else:
            self._go_to(found.persona_id, found.message.conversation_id, found.message.id)
        self.sidebar.found.setFocus()

    def _back_to_chat(self) -> None:
        self.show_tab(CHAT)
        self.chat.setFocus()

    def _reopen(self) -> None:
        if self.recovery:
            self.recovery.deleteLater()
            self.recovery = None
        self._upkeep.prepare(None)
        self.sidebar.show()
        self.menuBar().setEnabled(True)
        preferences = self.services.preferences
        self._go_to(preferences.persona_id, preferences.conversation_id)

    def _catch_up(self) -> None:
        self._refresh()
        if not self.chat.history.reading:
            self.chat.history.read_again()

    def _refresh(self) -> None:
        def show(overview: _Overview) -> None:
            if opening != self._openings:
                return
            known = [None, *(one.key for one in overview.conversations)]
            if overview.persona.id == persona_id and self.chat.conversation_id in known:
                self._show_overview(overview)
            else:
                self.open_chat(overview.persona.id)

        persona_id, opening = self.services.preferences.persona_id, self._openings
        if self.view.persona and not self.recovery:
            self._read_overview(persona_id, show)

    def _read_overview(self, persona_id: int, show: Callable[[_Overview], None]) -> None:
        worker = self.services.worker
        worker.do(lambda app: _overview(app, worker.private, persona_id), show)

    def _show_overview(self, overview: _Overview) -> None:
        if painting.use_pictures(overview.pictures):
            self.update()
        self.sidebar.show_personas(overview.personas, overview.persona.id)
        self.sidebar.show_conversations(overview.conversations, self.chat.conversation_id)
        self.view.show_persona(overview.persona)
        self.services.preferences.persona_id = overview.persona.id
        self._upkeep.prepare(overview.persona)

    def _remember_place(self) -> None:
        self.services.preferences.conversation_id = self.chat.conversation_id
        self.services.save_soon()

    def _failed(self, error: UserError) -> None:
        if self.view.persona and not isinstance(error, DamagedStoreError):
            self.services.banner.warn(str(error))
        elif self.recovery is None:
            self._upkeep.prepare(None)
            recovery = styled(RecoveryPage(self.services, error))
            self._stack.addWidget(recovery)
            self._show_page(recovery)
            self.recovery = recovery
            self.services.banner.hide()
            self.sidebar.hide()
            self.menuBar().setEnabled(False)

    def _show_page(self, page: QWidget) -> None:
        if self.recovery is None:
            self._stack.setCurrentWidget(page)

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()
