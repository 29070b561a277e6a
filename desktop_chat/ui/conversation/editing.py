"""The dialog in which I edit a message of mine."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from desktop_chat.core.records import MAX_MESSAGE_CHARACTERS, SavedMessage
from desktop_chat.ui.conversation.composer import Composer
from desktop_chat.ui.kit import Dialog, hide_in_place, label


def ask_new_wording(
    parent: QWidget, message: SavedMessage, advice: str, verb: str, then: Callable[[str], object]
) -> None:
    def typed() -> str:
        return box.field.text().strip()

    def check() -> None:
        dialog.go.setEnabled(0 < len(typed()) <= MAX_MESSAGE_CHARACTERS and typed() != message.text)

    box = Composer()
    hide_in_place(box.send_button)
    text = label(f"{advice} What was learned from the old wording is forgotten.", "muted")
    dialog = Dialog(parent, "Edit this message", text, box, verb=verb)
    box.send_wanted.connect(dialog.go.click)
    box.field.textChanged.connect(check)
    box.set_text(message.text)
    box.setFocus()
    dialog.ask(lambda: then(typed()))
    dialog.set_width(540)  # Only now does the box know how tall its text is.
