"""The Help menu's two dialogs."""

from importlib import metadata

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QLabel, QMainWindow, QMenu

from desktop_chat.core import paths
from desktop_chat.ui.kit import Dialog, app_icon, label, row

_IN_VIEWS = (
    ("Send", "Enter"),
    ("New line", "Shift+Enter"),
    ("Move through messages", "Shift+Tab, ↑ ↓"),
    ("A message's actions", "Enter"),
)


def show_shortcuts(window: QMainWindow) -> None:
    """List the shortcuts that the menus really have."""
    native = QKeySequence.SequenceFormat.NativeText
    in_menus = [
        (action.text().replace("&", "").rstrip("…"), action.shortcut().toString(native))
        for menu in window.menuBar().findChildren(QMenu)
        for action in menu.actions()
        if not action.shortcut().isEmpty()
        and (menu.title() != "&Edit" or action is menu.actions()[-1])
    ]
    shortcuts = [*_IN_VIEWS, *in_menus]
    grid, height = QGridLayout(), (len(shortcuts) + 1) // 2
    grid.setHorizontalSpacing(22)
    grid.setVerticalSpacing(6)
    for number, (purpose, keys) in enumerate(shortcuts):
        side, line = divmod(number, height)
        grid.addWidget(label(purpose, wrap=False), line, 2 * side)
        grid.addWidget(label(keys, "muted", wrap=False), line, 2 * side + 1)
    dialog = Dialog(window, "Keyboard shortcuts", grid)
    dialog.set_width(dialog.sizeHint().width())
    dialog.open()


def show_about(window: QMainWindow) -> None:
    picture = QLabel()
    picture.setPixmap(app_icon().pixmap(72, 72))
    text = label(
        f"Version {metadata.version(paths.APP_NAME)}. A private companion: nothing that you write "
        "leaves this computer. Its personas are programs, not people, and can be wrong.\n\n"
        "Free software under the MIT licence. It uses Qt, under the LGPL."
    )
    Dialog(window, "About Desktop Chat", row(picture, text, gap=16, grow=text)).open()
