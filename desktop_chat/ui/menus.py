"""Menus and their shortcuts, and the sidebar's buttons that do the same."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from desktop_chat.ui.actions import conversations, data, personas
from desktop_chat.ui.conversation import tools
from desktop_chat.ui.help import show_about, show_shortcuts
from desktop_chat.ui.kit import Action, styled
from desktop_chat.ui.persona_view import PROFILE, TABS
from desktop_chat.ui.settings import open_settings

if TYPE_CHECKING:
    from desktop_chat.ui.window import MainWindow

_Key = QKeySequence.StandardKey


def add_menus(window: "MainWindow") -> None:
    bar = window.menuBar()
    _fill_file(window, bar.addMenu("&File"))
    _fill_edit(window, bar.addMenu("&Edit"))
    _fill_conversation(window, bar.addMenu("&Conversation"))
    _fill_persona(window, bar.addMenu("&Persona"))
    _fill_view(window, bar.addMenu("&View"))
    menu = bar.addMenu("&Help")
    _add(menu, "&Keyboard shortcuts", lambda: show_shortcuts(window), "F1")
    _add(menu, "&About Desktop Chat", lambda: show_about(window), role=QAction.MenuRole.AboutRole)


def _fill_file(window: "MainWindow", menu: QMenu) -> None:
    services = window.services
    _add(menu, "&Back up everything…", lambda: data.back_up(window, services))
    _add(menu, "&Restore a backup…", lambda: data.restore(window, services))
    _add(menu, "&Erase everything…", lambda: data.erase_everything(window, services))
    menu.addSeparator()
    settings = _add(
        menu,
        "&Settings…",
        lambda: open_settings(window, services),
        "Ctrl+,",
        role=QAction.MenuRole.PreferencesRole,
    )
    window.sidebar.settings.clicked.connect(settings.trigger)
    menu.addSeparator()
    _add(menu, "&Quit", window.close, "Ctrl+Q", role=QAction.MenuRole.QuitRole)


def _fill_edit(window: "MainWindow", menu: QMenu) -> None:
    def on_field(method: str) -> Action:
        return lambda: getattr(QApplication.focusWidget(), method, lambda: None)()

    def search() -> None:
        window.sidebar.search.setFocus()
        window.sidebar.search.selectAll()

    _add(menu, "&Undo", on_field("undo"), _Key.Undo)
    _add(menu, "&Redo", on_field("redo"), _Key.Redo)
    menu.addSeparator()
    _add(menu, "Cu&t", on_field("cut"), _Key.Cut)
    _add(menu, "&Copy", on_field("copy"), _Key.Copy)
    _add(menu, "&Paste", on_field("paste"), _Key.Paste)
    _add(menu, "Select &all", on_field("selectAll"), _Key.SelectAll)
    menu.addSeparator()
    _add(menu, "&Search messages", search, _Key.Find)


def _fill_conversation(window: "MainWindow", menu: QMenu) -> None:
    sidebar, chat = window.sidebar, window.chat
    new = _add(menu, "&New conversation", window.new_conversation, _Key.New)
    sidebar.add_conversation.clicked.connect(new.trigger)
    _add(menu, "New &private conversation", window.new_private_conversation, "Ctrl+Shift+P")
    play = _add(menu, "Role-pla&y", chat.modes.play.click, "Ctrl+Shift+R")
    play.setCheckable(True)
    chat.modes.play.toggled.connect(play.setChecked)
    menu.addSeparator()
    on_chosen = _with_chosen(window, sidebar.conversations.current_item)
    own = [
        _add(menu, "&Rename…", on_chosen(conversations.rename), "F2"),
        _add(menu, "Export as &Markdown…", on_chosen(conversations.export_markdown), "Ctrl+E"),
        _add(menu, "Export as &JSON…", on_chosen(conversations.export_json)),
        _add(menu, "&Delete…", on_chosen(conversations.delete)),
    ]
    sidebar.offer_menu(sidebar.conversations, _menu_of(window, own))
    sidebar.conversations.delete_pressed.connect(own[-1].trigger)
    menu.addSeparator()

    def on_reply(tool: str) -> Action:
        return lambda: chat.use_tool(tool, chat.history.chosen_reply())

    def edit() -> None:
        chat.use_tool(tools.EDIT, chat.history.chosen_own())

    of_reply = [
        _add(menu, "&Try again", chat.try_again, "Ctrl+R"),
        _add(menu, "E&arlier try", on_reply(tools.EARLIER), "Ctrl+["),
        _add(menu, "&Later try", on_reply(tools.LATER), "Ctrl+]"),
        _add(menu, "&Good reply", on_reply(tools.GOOD), "Ctrl+G"),
        _add(menu, "&Bad reply", on_reply(tools.BAD), "Ctrl+B"),
        _add(menu, "&Correct this reply…", on_reply(tools.CORRECT), "Ctrl+T"),
        _add(menu, "&Why this reply", on_reply(tools.WHY), "Ctrl+I"),
        _add(menu, "&Edit my message…", edit, "Ctrl+Shift+E"),
    ]

    def enable(everything: bool = False) -> None:
        for action in own + of_reply:
            action.setEnabled(everything or chat.conversation_id is not None)

    menu.aboutToShow.connect(enable)
    menu.aboutToHide.connect(lambda: enable(everything=True))


def _fill_persona(window: "MainWindow", menu: QMenu) -> None:
    sidebar, services = window.sidebar, window.services
    making = [
        _add(menu, "&Learn a voice…", window.open_wizard, "Ctrl+L"),
        _add(menu, "&New persona…", lambda: personas.create(window, services), "Ctrl+Shift+N"),
        _add(menu, "&Import a persona…", lambda: personas.import_file(window, services)),
    ]
    sidebar.add_persona.setMenu(_menu_of(window, making))
    draft = _add(menu, "Dra&ft a reply", window.open_drafts, "Ctrl+D")
    sidebar.draft.clicked.connect(draft.trigger)
    menu.addSeparator()
    on_chosen = _with_chosen(window, sidebar.personas.current_item)
    own = [
        _add(menu, "&Rename or edit", lambda: window.show_tab(PROFILE)),
        _add(menu, "&Export…", on_chosen(personas.export)),
        _add(menu, "&Delete…", on_chosen(personas.delete)),
    ]
    sidebar.offer_menu(sidebar.personas, _menu_of(window, own))
    sidebar.personas.delete_pressed.connect(own[-1].trigger)


def _fill_view(window: "MainWindow", menu: QMenu) -> None:
    def go_to(tab: int) -> None:
        window.show_tab(tab)
        window.view.page.setFocus()

    for tab, caption in enumerate(TABS):
        _add(menu, f"&{caption}", partial(go_to, tab), f"Ctrl+{tab + 1}")
    menu.addSeparator()
    larger = _add(menu, "&Larger text", lambda: window.services.step_text_size(1))
    larger.setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
    _add(menu, "&Smaller text", lambda: window.services.step_text_size(-1), "Ctrl+-")
    _add(menu, "&Usual text size", lambda: window.services.set_look(text_percent=100), "Ctrl+0")


def _add(
    menu: QMenu,
    caption: str,
    do: Action,
    keys: str | _Key = "",
    *,
    role: QAction.MenuRole = QAction.MenuRole.NoRole,
) -> QAction:
    action = menu.addAction(caption)
    action.setShortcut(QKeySequence(keys))
    action.setMenuRole(role)
    action.triggered.connect(lambda: do())
    return action


def _menu_of(window: "MainWindow", actions: list[QAction]) -> QMenu:
    menu = styled(QMenu(window))
    menu.addActions(actions)
    return menu


def _with_chosen(
    window: "MainWindow", chosen: Callable[[], Any]
) -> Callable[[Callable[..., object]], Action]:
    """Turn an action on a persona or a conversation into one on whichever is chosen, if any."""
    return lambda act: lambda: (item := chosen()) and act(window, window.services, item)
