"""Remake the screenshots in docs/images from the real window and its real replies.

    xvfb-run -a -s "-screen 0 2600x1800x24" python -m docs.make_screenshots

With `--all FOLDER`, every view is also saved there: light, dark and at the smallest size.
"""

import os
import tempfile
from pathlib import Path

import click
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QDialog

from benchmarks.window_driver import Driver, pause, write_export
from desktop_chat.core import paths
from desktop_chat.store.files.failures import DamagedStoreError
from desktop_chat.ui.app import make_application
from desktop_chat.ui.memory.page import GRAPH
from desktop_chat.ui.persona_view import CHAT, MEMORY, PROFILE, REPLIES
from desktop_chat.ui.window import SMALLEST

IMAGES = Path(__file__).parent / "images"
IN_DOCS = {"chat": "light", "memory": "dark", "story": "light", "learning": "dark"}
SIZE = (1140, 780)
EARLIER = (
    ("I work as a nurse.", "I love hiking.", "I play the piano.", "I don't like mushrooms."),
    ("My aunt Bea is a vet. She lives in Leeds.", "I have a beagle called Rex."),
)
STORY = (
    "Jane went to the store. Mike ran to the bedroom. Jane picked up the milk. Where is the milk?"
)
CHAT_LINES = (
    "Hi! I'm Ingrid and I live in Bergen.",
    "I went hiking this morning and it rained the whole way",
    "Where does my aunt live?",
)


class Tour(Driver):
    def __init__(self, everything: Path | None) -> None:
        super().__init__()
        self._everything = everything
        self.window.resize(*SIZE)
        self.settle()

    def shoot(self, view: str) -> None:
        if self.banner:
            raise click.ClickException(f"Before the {view} view, the window said: {self.banner}")
        if view in IN_DOCS:
            self._save(IMAGES / f"{view}.png", IN_DOCS[view], SIZE)
        if self._everything:
            self._save(self._everything / f"{view}-dark.png", "dark", SIZE)
            self._save(self._everything / f"{view}-small.png", "light", SMALLEST)
            self._save(self._everything / f"{view}-light.png", "light", SIZE)
        for dialog in self.window.findChildren(QDialog):
            dialog.close()

    def _save(self, path: Path, theme: str, size: tuple[int, int]) -> None:
        self.window.services.set_look(theme=theme)
        self.window.resize(*size)
        self.settle()
        pause(120)
        picture = self.window.grab()
        with QPainter(picture) as painter:
            # Without a window manager a dialog has no frame or place, so give it both.
            for dialog in filter(QDialog.isVisible, self.window.findChildren(QDialog)):
                painter.fillRect(self.window.rect(), QColor(20, 20, 40, 90))
                painter.drawPixmap(
                    self.window.rect().center() - dialog.rect().center(), dialog.grab()
                )
            painter.setPen(QColor(128, 128, 150, 90))
            painter.drawRect(self.window.rect().adjusted(0, 0, -1, -1))
        picture.save(str(path), quality=0)

    def chats(self) -> None:
        self.shoot("welcome")
        for conversation in EARLIER:
            for line in conversation:
                self.say(line)
            self.menu("Conversation", "New conversation")
        self.chat.explain(self.say(STORY))
        self.shoot("story")
        self.menu("Conversation", "New conversation")
        for line in CHAT_LINES:
            self.say(line)
        self.shoot("chat")
        self.menu("Conversation", "Why this reply")
        self.shoot("why")
        self.menu("Conversation", "Correct this reply")
        self.shoot("correct")
        self.say("We've moved to Graz")
        self.say("<b>as typed</b> 🎉\nمرحبا، كيف حالك اليوم؟\nשלום!")
        self.window.sidebar.search.setText("aunt")
        self.wait_until(lambda: self.window.sidebar.found.rows)
        self.shoot("search")
        self.window.sidebar.search.clear()
        pause(200)

    def panels(self) -> None:
        self.window.show_tab(MEMORY)
        self.settle()
        self.shoot("facts")
        self.window.view.page.mode.setCurrentIndex(GRAPH)
        self.shoot("memory")
        self.window.show_tab(REPLIES)
        self.settle()
        self.shoot("no-replies")
        lessons = self.window.view.page
        for prompts, replies in (
            ("When is bin day?", "Tuesday, and glass every other week."),
            ("Wish me luck\nFingers crossed for me", "You've got this!\nGo and show them."),
        ):
            lessons.add.click()
            lessons.prompts.setPlainText(prompts)
            lessons.replies.setPlainText(replies)
            lessons.save.click()
            self.settle()
        self.shoot("replies")
        self.window.show_tab(CHAT)
        for view, (title, caption) in {
            "settings": ("File", "Settings"),
            "erase": ("File", "Erase everything"),
            "new-persona": ("Persona", "New persona"),
            "shortcuts": ("Help", "Keyboard shortcuts"),
        }.items():
            self.menu(title, caption)
            self.shoot(view)

    def learning(self, export: Path) -> None:
        self.menu("Persona", "Learn a voice")
        self.shoot("export")
        self.choose_export(export)
        self.shoot("people")
        wizard = self.window.wizard
        wizard.next.click()
        self.shoot("privacy")
        wizard.back.click()
        self.start_learning()
        self.wait_until(lambda: wizard.progress.bar.value() > 750 or not wizard.running)
        self.shoot("learning")
        self.wait_until(lambda: not wizard.running)
        self.shoot("compare")
        wizard.next.click()
        self.settle()
        self.say("I had a rough day")
        self.shoot("imitation")
        self.window.show_tab(PROFILE)
        self.shoot("persona")
        self.menu("Persona", "Export")
        self.shoot("export-persona")

    def damage(self) -> None:
        self.window.services.worker.failed.emit(DamagedStoreError(paths.store_file()))
        self.shoot("damaged")


@click.command()
@click.option("--all", "everything", type=click.Path(file_okay=False, path_type=Path))
@click.option("--no-learning", is_flag=True, help="Skip the views that need a training run.")
def main(everything: Path | None, no_learning: bool) -> None:
    os.environ.setdefault("QT_SCALE_FACTOR", "2")
    app = make_application()
    app.setFont(QFont("Inter"))
    if everything:
        everything.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DESKTOP_CHAT_HOME"] = str(Path(folder, "desktop-chat"))
        tour = Tour(everything)
        try:
            tour.chats()
            tour.panels()
            if not no_learning:
                tour.learning(write_export(Path(folder, "WhatsApp Chat with Rosa.txt"), 300))
            tour.damage()
        finally:
            tour.quit()


if __name__ == "__main__":
    main()
