"""Step one: choose the exports."""

import json
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop_chat.core import paths
from desktop_chat.ui.kit import (
    STRETCH,
    Button,
    EmptyView,
    captioned,
    card,
    choice_field,
    column,
    frame,
    label,
    pick_files,
    pick_folder,
    row,
)

_DATE_ORDERS = (
    ("Work it out", None),
    ("Day first: 31/12/2025", "dmy"),
    ("Month first: 12/31/2025", "mdy"),
    ("Year first: 2025/12/31", "ymd"),
)


class FilesStep(QWidget):
    files_picked = Signal(list)
    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        several = QFileDialog.FileMode.ExistingFiles
        self.choose = Button(
            "Choose files…",
            lambda: pick_files(self, "Choose chat exports", self.files_picked.emit, mode=several),
        )
        folder = Button(
            "Choose a folder…",
            lambda: pick_folder(self, "Choose a folder", lambda one: self.files_picked.emit([one])),
        )
        self._clear = Button("Start over", self.cleared.emit)
        self.zone = EmptyView(
            "drop", "", "", row(STRETCH, self.choose, folder, self._clear, STRETCH)
        )
        self.problem = label(look="problem")
        self.date_order = choice_field("Dates in the export", _DATE_ORDERS)
        self._dates = frame(row(captioned(self.date_order), STRETCH))
        self.date_order.setMinimumContentsLength(20)

        guides = json.loads(paths.resource("ui", "export_guides.json").read_bytes())
        app = choice_field("App", guides.items())
        app.setMinimumContentsLength(max(map(len, guides)) - 4)
        app.setMaxVisibleItems(len(guides))
        guide = label(app.currentData(), "muted")
        app.currentIndexChanged.connect(lambda: guide.setText(app.currentData()))
        heading = label("How to get an export from", "strong", wrap=False)
        zone = frame(column(self.zone), "drop")
        parts = (zone, self.problem, self._dates, card(row(heading, app, STRETCH), guide))
        self.setLayout(column(*parts, gap=12, grow=zone))
        self.setFocusProxy(self.choose)
        self.show_files((), "")

    def show_files(self, files: Sequence[Path], state: str, problem: str = "") -> None:
        if files:
            more = f" and {len(files) - 1} more" * (len(files) > 1)
            self.zone.say(files[0].name + more, state)
        else:
            advice = "A file, a zip or a folder. It never leaves this computer."
            self.zone.say("Drop a chat export here", advice)
        self._clear.setVisible(bool(files))
        self._dates.setVisible(bool(files))
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
