"""Working the real window as a user does, for its tests, its screenshots and its benchmark."""

import random
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QMenu
from sqlite_utils import Database

from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.core.records import Role, SavedMessage
from desktop_chat.store.database import transaction
from desktop_chat.store.messages.conversations import add_message, start_conversation
from desktop_chat.ui.conversation.composer import Composer
from desktop_chat.ui.conversation.tools import EDIT
from desktop_chat.ui.kit.dialogs import Dialog
from desktop_chat.ui.kit.rows import RowList
from desktop_chat.ui.kit.styling import styler
from desktop_chat.ui.window import MainWindow

# An invented chat: what Sam writes, and what Rosa answers.
_TALK = (
    ("How was your day?|How's it going?|Good day?", "not bad at all|long one, glad it's over"),
    (
        "What are you up to?|Busy?|What are you doing?",
        "just got in from the garden|feet up at last",
    ),
    ("I got the job!|I passed!|Good news today", "oh that's brilliant|so proud of you"),
    (
        "I had a rough day|I'm so tired|Work was awful",
        "oh you poor thing|put the kettle on and rest",
    ),
    ("What's for dinner?|Are you cooking?", "soup and a bit of toast|big pot of stew"),
    ("Good morning|Morning!|Hi", "morning|hello you"),
    ("Good night|Off to bed", "night night|sleep tight"),
    ("Is it raining there?|How's the weather?", "tipping it down|sun's out for once"),
    ("I miss you|Thinking of you", "miss you too|always thinking of you"),
    ("Any plans for the weekend?|Doing anything tomorrow?", "market then a long walk|not a thing"),
    ("Thanks for everything|Thank you", "any time|don't be daft"),
    ("I can't decide|What should I do?", "sleep on it|go with your gut"),
)
_ENDINGS = ("love", "love x", "pet", "pet xx", "x", "💛", "my love 💛")


def write_export(path: Path, exchanges: int) -> Path:
    """Write a WhatsApp export of Sam and Rosa."""
    rng, when, lines = random.Random(1), datetime(2024, 3, 14, 9, 0), []
    for number in range(exchanges):
        asked, answered = (rng.choice(ways.split("|")) for ways in rng.choice(_TALK))
        when += timedelta(minutes=3 if number % 3 else 2900)
        stamp = f"{when:%d/%m/%Y, %H:%M} - "
        lines += [f"{stamp}Sam: {asked}", f"{stamp}Rosa: {answered} {rng.choice(_ENDINGS)}"]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def fill_conversation(db: Database, messages: int) -> int:
    """Give the first persona a conversation of numbered messages, and return its id."""
    persona, rng = find_persona(db, None), random.Random(1)
    words = " ".join(asked + " " + answered for asked, answered in _TALK).replace("|", " ").split()
    with transaction(db):
        conversation_id = start_conversation(db, persona.id).id
        for number in range(messages):
            text = f"Message {number} " + " ".join(rng.choices(words, k=rng.choice((3, 8, 40))))
            role: Role = "persona" if number % 2 else "user"
            add_message(db, conversation_id, role, persona.name if number % 2 else "Me", text)
    return conversation_id


def pause(milliseconds: int) -> None:
    """Run the event loop. Unlike QTest.qWait, this lets the worker thread run Python meanwhile."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class Driver:
    def __init__(self) -> None:
        self.window = MainWindow()
        self.window.show()
        self.chat = self.window.chat

    def wait_until(self, done: Callable[[], object], timeout_s: float = 300) -> None:
        deadline = time.monotonic() + timeout_s
        while not done():
            if time.monotonic() > deadline:
                raise TimeoutError(f"Still waiting. The banner says: {self.banner!r}")
            pause(5)

    def settle(self) -> None:
        self.wait_until(lambda: not (self.window.services.worker.busy or styler().busy))

    def quit(self) -> None:
        for dialog in self.window.findChildren(QDialog):
            dialog.close()
        self.window.hide()
        self.window.shut_down()
        self.window.deleteLater()
        pause(1)

    @property
    def banner(self) -> str:
        banner = self.window.services.banner
        return "" if banner.isHidden() else banner.text.text()

    @property
    def messages(self) -> tuple[SavedMessage, ...]:
        return self.chat.history.stretch.messages

    @property
    def dialog(self) -> Dialog:
        return next(one for one in self.window.findChildren(Dialog) if one.isVisible())

    def say(self, text: str) -> SavedMessage:
        """Type a message, press Enter, and return the reply."""
        self.chat.composer.field.insertPlainText(text)
        QTest.keyClick(self.chat.composer.field, Qt.Key.Key_Return)
        self.settle()
        return self.messages[-1]

    def edit(self, text: str, message: SavedMessage | None = None) -> None:
        """Reword a message of mine; by default, the last."""
        self.chat.use_tool(EDIT, message or self.chat.history.chosen_own())
        (box,) = self.dialog.findChildren(Composer)
        box.set_text(text)
        QTest.keyClick(box.field, Qt.Key.Key_Return)
        self.settle()

    def menu(self, title: str, caption: str) -> None:
        def plain(action: QAction) -> str:
            return action.text().replace("&", "").rstrip("…")

        menu = next(one for one in self.window.menuBar().actions() if plain(one) == title).menu()
        assert isinstance(menu, QMenu)
        next(action for action in menu.actions() if plain(action) == caption).trigger()
        self.settle()

    def confirm(self) -> None:
        self.dialog.go.click()
        self.settle()

    def pick_file(self, path: Path) -> None:
        picker = next(one for one in self.window.findChildren(QFileDialog) if one.isVisible())
        (name,) = picker.findChildren(QLineEdit, "fileNameEdit")
        name.setText(str(path))
        picker.accept()
        self.settle()

    def click_row(self, rows: RowList, title: str) -> None:
        index = rows.spoken.index([row.title for row in rows.rows].index(title))
        rows.scrollTo(index)
        where = rows.visualRect(index).center()
        QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=where)
        self.settle()

    def choose_export(self, export: Path) -> None:
        """Go through the wizard as far as ticking Rosa and Sam."""
        self.window.sidebar.learn.click()
        wizard = self.window.wizard
        wizard.add_files([export])
        self.settle()
        self.click_row(wizard.people.me, "Sam")
        self.click_row(wizard.people.speakers, "Rosa")

    def start_learning(self) -> None:
        wizard = self.window.wizard
        wizard.next.click()
        wizard.choices.consent.click()
        wizard.next.click()
