"""Backing up, restoring, moving and erasing everything."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_chat.chat.app import App
from desktop_chat.chat.user_data import folder as user_data
from desktop_chat.ui.kit import Dialog, confirm, label, pick_files, pick_folder, pick_target
from desktop_chat.ui.preferences import LATEST, Preferences
from desktop_chat.ui.services import Services

T = TypeVar("T")
_BACKUPS = "Backups (*.zip)"


def back_up(parent: QWidget, services: Services) -> None:
    def save(path: Path) -> None:
        news = f"Everything is backed up in {path}. It holds your messages, so keep it private."
        services.report(lambda _: user_data.back_up(path), news)

    pick_target(parent, "Back up everything", f"Desktop Chat {date.today()}.zip", _BACKUPS, save)


def restore(parent: QWidget, services: Services) -> None:
    def ask(files: list[Path]) -> None:
        text = (
            f"Your personas, chats and memory will be replaced by those in {files[0].name}. "
            "A copy of what you have now is kept."
        )
        confirm(
            parent,
            "Restore this backup?",
            text,
            "Restore",
            lambda: _replace_store(services, lambda: user_data.restore(files[0]), _restored),
        )

    pick_files(parent, "Restore a backup", ask, _BACKUPS)


def restore_automatic(services: Services) -> None:
    _replace_store(services, user_data.restore_automatic_backup, _restored)


def start_afresh(parent: QWidget, services: Services) -> None:
    def start() -> None:
        _replace_store(services, user_data.start_afresh, "The damaged data is kept in {}.".format)

    text = "You will start with no conversations and no memory. The damaged files are kept aside."
    confirm(parent, "Start afresh?", text, "Start afresh", start)


def try_opening_again(services: Services) -> None:
    _replace_store(services, lambda: None, lambda _: "")


def move(parent: QWidget, services: Services) -> None:
    def go(target: Path) -> None:
        news = "Your data is now in {}.".format
        _replace_store(services, lambda: user_data.move_data_folder(target), news)

    pick_folder(parent, "Move your data to", go)


def erase_everything(parent: QWidget, services: Services) -> None:
    def erased(_: None) -> str:
        services.preferences = Preferences()
        services.restyle()
        services.save_now()
        return "Everything is erased. The starter personas are as new."

    text = (
        "Every conversation, fact, persona, learned voice, draft, setting and automatic backup "
        "will be deleted from this computer. Files that you saved elsewhere are not touched."
    )
    sure = QCheckBox("I understand that this cannot be undone")
    dialog = Dialog(parent, "Erase everything?", label(text), sure, verb="Erase", danger=True)
    dialog.go.setEnabled(False)
    sure.toggled.connect(dialog.go.setEnabled)
    dialog.ask(lambda: _replace_store(services, user_data.erase_everything, erased))


def _restored(kept: Path | None) -> str:
    return "The backup is restored." + (f" What it replaced is kept in {kept}." if kept else "")


def _replace_store(services: Services, work: Callable[[], T], news: Callable[[T], str]) -> None:
    """Do `work` with the store closed, then have every view start over."""

    def job(app: App) -> T:
        app.close()
        return work()

    def done(result: T) -> None:
        text = news(result)
        services.preferences.conversation_id = LATEST
        services.replaced.emit()
        if text:
            services.banner.tell(text, lasting=True)

    services.save_now()
    services.banner.dismiss_problem()
    services.worker.do(job, done, lambda error: services.banner.warn(str(error)))
