"""The endpoint's switch in Settings, and the dialog with its address and keys."""

from PySide6.QtGui import QGuiApplication, QIntValidator
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from desktop_chat.server.access import Holder, url_for
from desktop_chat.ui.endpoint.switch import Endpoint
from desktop_chat.ui.kit import (
    STRETCH,
    Button,
    Dialog,
    Part,
    column,
    confirm,
    label,
    line_field,
    row,
    set_look,
)

_PORTS = (1024, 65535)
_ADVICE = "Add it to the other app as an OpenAI-compatible service."
_OWNER = "With this key it is you talking: it uses your memory, and adds to it."
_GUEST = "For a bot that others talk to: it neither reads nor adds to your memory."


class EndpointPanel(QWidget):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__()
        self._endpoint = endpoint
        self.switch = QCheckBox("Let other apps on this computer connect")
        self.switch.clicked.connect(endpoint.switch)
        self.keys = Button("Address and keys…", lambda: KeysDialog(self, endpoint).open())
        self.setLayout(row(self.switch, STRETCH, self.keys))
        endpoint.changed.connect(self._show)
        self._show()
        endpoint.read_again()  # A command may have renewed a key.

    def _show(self) -> None:
        access = self._endpoint.access
        self.switch.setChecked(bool(access and access.in_window))
        self.keys.setEnabled(self.switch.isChecked())


class KeysDialog(Dialog):
    def __init__(self, parent: QWidget, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self.address, self.key, self.guest_key = map(_shown, ("Address", "Your key", "Guest key"))
        self.port = line_field("Port")
        self.port.setValidator(QIntValidator(*_PORTS, self.port))
        self.port.setFixedWidth(self.port.fontMetrics().horizontalAdvance("0" * 11))
        self.port.editingFinished.connect(lambda: endpoint.use_port(int(self.port.text())))
        self.status = label()
        super().__init__(
            parent,
            "Address and keys",
            _section(self.address, self.status, label("Port", "muted", wrap=False), self.port),
            _section(self.key, label(_OWNER, "muted"), self._renewing("owner", "your key")),
            _section(self.guest_key, label(_GUEST, "muted"), self._renewing("guest", "guest key")),
        )
        for field in (self.key, self.guest_key):
            field.setEchoMode(QLineEdit.EchoMode.Password)
        endpoint.changed.connect(self._show)
        self._show()
        self.set_width(560)

    def _show(self) -> None:
        problem = self._endpoint.problem
        self.status.setText(problem or _ADVICE)
        set_look(self.status, "problem" if problem else "muted")
        if access := self._endpoint.access:
            self.address.setText(self._endpoint.url or url_for(access.port))
            self.port.setText(str(access.port))
            self.key.setText(access.key)
            self.guest_key.setText(access.guest_key)

    def _renewing(self, holder: Holder, name: str) -> Button:
        def ask() -> None:
            text = "Apps that have the old key stop working until you give them the new one."
            confirm(self, f"Renew {name}?", text, "Renew", lambda: self._endpoint.renew(holder))

        button = Button("Renew…", ask)
        button.setAccessibleName(f"Renew {name}")
        return button


def _shown(name: str) -> QLineEdit:
    field = line_field(name)
    field.setReadOnly(True)
    return field


def _section(field: QLineEdit, advice: QWidget, *others: QWidget) -> Part:
    name = field.accessibleName()
    copy = Button("Copy", lambda: QGuiApplication.clipboard().setText(field.text()))
    copy.setAccessibleName(f"Copy {name.lower()}")
    return column(label(name, "section"), row(field, copy, *others, grow=field), advice, gap=5)
