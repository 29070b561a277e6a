"""The offer of the larger model: what it costs and gains, and the buttons that fit its state."""

import os

from PySide6.QtWidgets import QProgressBar, QWidget

from desktop_chat.core.settings import MODEL_VARIABLE
from desktop_chat.models.larger import downloaded_file, has_memory_to_spare, partial_files
from desktop_chat.ui.kit import STRETCH, Button, column, label, pick_files, row
from desktop_chat.ui.larger.choice import LargerChoice

_OFFER = (
    "Its replies are more often to the point, and it can answer questions about the world, though "
    "not always rightly. It costs a 1.1 GB download, 1.6 GB of memory and a few seconds a reply. "
    "It runs on this computer too."
)
_ADVICE = {
    True: "Recommended for this computer.",
    False: "This computer has under 8 GB of memory, so it may slow down.",
}
_STEPS = 1000


class LargerPanel(QWidget):
    def __init__(self, choice: LargerChoice) -> None:
        super().__init__()
        self._choice = choice
        self.status, self.problem = label(look="small"), label(look="problem")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Download of the larger model")
        self.get = Button("Download", choice.use_recommended)
        self.pick = Button("Use my own file…", self._pick)
        self.cancel = Button("Cancel download", choice.cancel)
        self.turn_off = Button("Turn off", lambda: choice.use(None))
        self.remove = Button("Delete download", choice.remove)
        buttons = row(self.get, self.cancel, self.turn_off, self.pick, self.remove, STRETCH)
        self.setLayout(column(self.status, self.problem, self.bar, buttons, gap=8))
        choice.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        choice, is_whole = self._choice, downloaded_file().exists()
        download, is_begun = choice.download, bool(partial_files())
        is_idle = not download and not os.environ.get(MODEL_VARIABLE)
        self.status.setText(self._status())
        self.problem.setText(choice.problem)
        self.get.set_caption(
            "Turn on" if is_whole else "Resume download" if is_begun else "Download"
        )
        for widget, is_shown in (
            (self.problem, choice.problem),
            (self.bar, download),
            (self.get, is_idle and not choice.file),
            (self.cancel, download),
            (self.turn_off, is_idle and choice.file),
            (self.pick, is_idle),
            (self.remove, is_idle and (is_whole or is_begun) and choice.file != downloaded_file()),
        ):
            widget.setVisible(bool(is_shown))
        if download:
            done, total = download.progress
            self.bar.setMaximum(_STEPS if total else 0)
            self.bar.setValue(_STEPS * done // (total or 1))
            self.cancel.setEnabled(not download.is_cancelled)

    def _status(self) -> str:
        file, download = self._choice.file, self._choice.download
        if download:
            done, total = (count // 10**6 for count in download.progress)
            amount = f": {done:,} of {total:,} MB" if total else ""
            return f"Downloading from Hugging Face{amount}. You can chat meanwhile."
        if file is None:
            return f"{_OFFER} {_ADVICE[has_memory_to_spare()]}"
        name = "SmolLM2 1.7B" if file == downloaded_file() else file.name
        because = f", as {MODEL_VARIABLE} says" if os.environ.get(MODEL_VARIABLE) else ""
        if not file.is_file():
            return f"{name} is chosen{because}, but it is missing, so the built-in writer answers."
        return f"{name} is writing the replies{because}. What it says of the world is unchecked."

    def _pick(self) -> None:
        kinds = "Chat models (*.gguf)"
        choice = self._choice
        pick_files(self, "Choose a chat model", lambda files: choice.use(files[0]), kinds)
