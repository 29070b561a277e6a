"""The Settings dialog. Each choice takes effect at once."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from desktop_chat.core import paths
from desktop_chat.core.settings import load_settings
from desktop_chat.ui.actions import data
from desktop_chat.ui.endpoint import EndpointPanel
from desktop_chat.ui.kit import STRETCH, Button, Dialog, captioned, choice_field, column, label, row
from desktop_chat.ui.larger import LargerPanel
from desktop_chat.ui.preferences import TEXT_PERCENTS
from desktop_chat.ui.services import Services

_THEMES = (("As the system", "system"), ("Light", "light"), ("Dark", "dark"))
_DEVICES = (("Automatic", "auto"), ("Processor", "cpu"), ("NVIDIA card", "cuda"))
_STEPS = 10


def open_settings(window: QWidget, services: Services) -> None:
    def save() -> None:
        chosen = {"device": device.currentData(), "adventurousness": daring.value() / _STEPS}
        asks = asking.isChecked()
        services.worker.do(lambda app: app.change_settings(**chosen, follow_ups=asks))

    saved, preferences = load_settings(), services.preferences
    theme = choice_field("Theme", _THEMES, preferences.theme)
    sizes = ((f"{percent}%", percent) for percent in TEXT_PERCENTS)
    size = choice_field("Text size", sizes, preferences.text_percent)
    device = choice_field("Device", _DEVICES, saved.device)
    daring = QSlider(Qt.Orientation.Horizontal)
    daring.setMaximum(_STEPS)
    daring.setPageStep(1)
    daring.setTracking(False)
    daring.setAccessibleName("How adventurous replies are")
    daring.setValue(round(saved.adventurousness * _STEPS))
    asking = QCheckBox("Ask about my plans, before and after they happen")
    asking.setChecked(saved.follow_ups)
    asking.toggled.connect(save)
    theme.currentIndexChanged.connect(lambda: services.set_look(theme=theme.currentData()))
    size.currentIndexChanged.connect(lambda: services.set_look(text_percent=size.currentData()))
    device.currentIndexChanged.connect(save)
    daring.valueChanged.connect(save)

    folder = paths.data_folder()
    show = Button("Show", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)))
    where = label(str(folder))
    move = Button("Move…", lambda: data.move(window, services))
    whole = (
        Button("Back up…", lambda: data.back_up(window, services)),
        Button("Restore…", lambda: data.restore(window, services)),
        Button("Erase everything…", lambda: data.erase_everything(window, services), "danger"),
    )
    ends = row(label("Safe", "small"), STRETCH, label("Surprising", "small"))
    dialog = Dialog(
        window,
        "Settings",
        row(captioned(theme), captioned(size), captioned(device), gap=12),
        4,
        column(captioned(daring), ends, gap=0),
        asking,
        4,
        column(label("Larger model", "section"), LargerPanel(services.larger), gap=3),
        4,
        column(label("Other apps", "section"), EndpointPanel(services.endpoint), gap=3),
        4,
        column(label("Data folder", "section"), row(where, show, move, grow=where), gap=3),
        row(*whole, STRETCH),
    )
    for button in (move, *whole):
        button.clicked.connect(dialog.close)
    dialog.set_width(560)
    dialog.open()
