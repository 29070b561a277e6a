"""What every view is given."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_chat.chat.app import App
from desktop_chat.chat.voices import VoiceRequest
from desktop_chat.core.erasure import Erasure
from desktop_chat.ui.endpoint import Endpoint
from desktop_chat.ui.kit import Banner, apply_theme
from desktop_chat.ui.larger import LargerChoice
from desktop_chat.ui.preferences import (
    PRIVATE_DRAFTS,
    TEXT_PERCENTS,
    load_preferences,
    save_preferences,
)
from desktop_chat.ui.worker import Worker

TITLE = "Desktop Chat"
_SAVE_DELAY_MS = 500


class Services(QObject):
    """The worker, the banner and the preferences, and the notices that views send each other."""

    changed = Signal()
    """Personas, conversations or saved messages have changed."""
    erased = Signal()
    """Words were erased, so no view may go on showing them."""
    replaced = Signal()
    """The whole store was restored, moved or erased."""
    restyled = Signal()
    private_closed = Signal(int)
    chat_wanted = Signal(int)
    """Open this persona's chat."""
    wizard_wanted = Signal(object)
    """Open the wizard, and start on this VoiceRequest unless it is None."""

    def __init__(self) -> None:
        super().__init__()
        self.preferences = load_preferences()
        self.restyle()
        self.worker = Worker()
        self.banner = Banner()
        self.larger = LargerChoice(self.worker)
        self.larger.news.connect(self.banner.tell)
        self.replaced.connect(self.larger.start_over)
        self.endpoint = Endpoint(self.worker)
        self.endpoint.failed.connect(self.banner.warn)
        self.replaced.connect(self.endpoint.read_again)
        self._saved = self.preferences.as_json()
        self._save_timer = QTimer(self, singleShot=True, interval=_SAVE_DELAY_MS)
        self._save_timer.timeout.connect(self.save_now)
        self.replaced.connect(self._close_private)

    def restyle(self) -> None:
        apply_theme(self.preferences.theme, self.preferences.text_percent)
        self.restyled.emit()

    def set_look(self, *, theme: str = "", text_percent: int = 0) -> None:
        self.preferences.theme = theme or self.preferences.theme
        self.preferences.text_percent = text_percent or self.preferences.text_percent
        self.restyle()
        self.save_soon()

    def step_text_size(self, steps: int) -> None:
        place = TEXT_PERCENTS.index(self.preferences.text_percent) + steps
        if 0 <= place < len(TEXT_PERCENTS):
            self.set_look(text_percent=TEXT_PERCENTS[place])

    def save_soon(self) -> None:
        if not self._save_timer.isActive():
            self._save_timer.start()

    def save_now(self) -> None:
        self._save_timer.stop()
        text = self.preferences.as_json()
        if text != self._saved:
            self._saved = text
            self.worker.do(lambda _: save_preferences(text))

    def report(self, job: Callable[[App], object], news: str) -> None:
        """Run a job, and show the news if it succeeds."""
        self.worker.do(job, lambda _: self.banner.tell(news))

    def deleted(self, draft_key_start: str) -> None:
        """A persona or a conversation is gone, and so its drafts go too."""
        self.preferences.drop_drafts(draft_key_start)
        self.save_now()
        self.changed.emit()
        self.erased.emit()

    def _close_private(self) -> None:
        self.preferences.drop_drafts(PRIVATE_DRAFTS)
        self.worker.do(lambda _: self.worker.private.close_all())

    def erased_facts(self, erasure: Erasure, news: str = "") -> None:
        """Clear the words from every view, and offer to train again any voice that learned them."""
        self.changed.emit()
        self.erased.emit()
        if erasure.unfinished:
            self.banner.warn(erasure.unfinished)
            return
        news = news or f"Erased {erasure.amounts or 'nothing'}, from the automatic backups too."
        if not erasure.retrain:
            self.banner.tell(news)
            return
        first = erasure.retrain[0]
        request = VoiceRequest(persona_name=first, keep_previous=False)
        self.banner.tell(
            f"{news} The voice of {' and '.join(erasure.retrain)} may hold these words. "
            "They are kept out of replies, and training again removes them from the voice.",
            f"Train {first} again",
            lambda: self.wizard_wanted.emit(request),
        )
