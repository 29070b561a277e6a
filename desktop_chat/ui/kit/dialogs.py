"""Dialogs. They open without a nested event loop, and answer through a callback."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QPlainTextEdit, QWidget

from desktop_chat.ui.kit.layouts import STRETCH, Part, column, row
from desktop_chat.ui.kit.styling import styled
from desktop_chat.ui.kit.widgets import Button, label, line_field

Action = Callable[[], object]


class Dialog(QDialog):
    """A title, some content and buttons. With no `verb` there is only a Close button."""

    def __init__(
        self, parent: QWidget, title: str, *content: Part, verb: str = "", danger: bool = False
    ) -> None:
        super().__init__(parent.window())
        styled(self)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        close = Button("Cancel" if verb else "Close", self.reject)
        self.go = Button(verb, self.accept, "danger" if danger else "primary")
        buttons = row(STRETCH, close, self.go) if verb else row(STRETCH, close)
        parts = (label(title, "heading"), *content, 6, buttons)
        self.setLayout(column(*parts, gap=12, margins=(24, 22, 24, 20)))
        (self.go if verb and not danger else close).setDefault(True)
        self.set_width(460)

    def set_width(self, width: int) -> None:
        self.ensurePolished()
        self.setMinimumWidth(width)
        layout = self.layout()
        assert layout
        self.resize(width, layout.totalHeightForWidth(width))

    def require(self, field: QLineEdit | QPlainTextEdit) -> None:
        """Start in this field, and keep the main button off while it is blank."""
        field.setFocus()
        text = field.text if isinstance(field, QLineEdit) else field.toPlainText
        field.textChanged.connect(lambda: self.go.setEnabled(bool(text().strip())))
        self.go.setEnabled(bool(text().strip()))

    def ask(self, then: Action) -> None:
        self.accepted.connect(then)
        self.open()


def confirm(
    parent: QWidget, title: str, text: str, verb: str, then: Action, *, danger: bool = True
) -> None:
    Dialog(parent, title, label(text), verb=verb, danger=danger).ask(then)


def ask_line(
    parent: QWidget,
    title: str,
    advice: str,
    verb: str,
    then: Callable[[str], object],
    text: str = "",
) -> None:
    field = line_field(title, text=text)
    field.selectAll()
    dialog = Dialog(parent, title, label(advice, "muted"), field, verb=verb)
    dialog.require(field)
    dialog.ask(lambda: then(field.text().strip()))


def pick_files(
    parent: QWidget,
    title: str,
    then: Callable[[list[Path]], object],
    kinds: str = "",
    mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFile,
) -> None:
    picker = _picker(parent, title, kinds)
    picker.setFileMode(mode)
    picker.accepted.connect(lambda: then([Path(name) for name in picker.selectedFiles()]))
    picker.open()


def pick_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    pick_files(parent, title, lambda found: then(found[0]), mode=QFileDialog.FileMode.Directory)


def pick_target(
    parent: QWidget, title: str, file_name: str, kinds: str, then: Callable[[Path], object]
) -> None:
    """Ask where to save. A name typed without an ending gets that of `file_name`."""
    picker = _picker(parent, title, kinds)
    picker.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    picker.setDefaultSuffix(file_name.rpartition(".")[2])
    picker.selectFile(file_name.replace("/", " ").replace("\\", " "))
    picker.accepted.connect(lambda: then(Path(picker.selectedFiles()[0])))
    picker.open()


def _picker(parent: QWidget, title: str, kinds: str) -> QFileDialog:
    picker = styled(QFileDialog(parent.window(), title, str(Path.home()), kinds))
    picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return picker


def dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
