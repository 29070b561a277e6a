"""What a new conversation opens with: the persona's greeting and three things to try."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_chat.core.records import Persona
from desktop_chat.ui.kit import (
    STRETCH,
    Button,
    Emblem,
    card,
    centred,
    column,
    label,
    row,
    scrolling,
)
from desktop_chat.ui.larger import LargerChoice, LargerPanel

_ABOUT_ME = "My name is "
_AHEAD = "What's coming up?"
_STORY = "Jane went to the store. Mike ran to the bedroom. Is Mike in the store?"


class Welcome(QWidget):
    example_picked = Signal(str)
    wizard_wanted = Signal()

    def __init__(self, larger: LargerChoice) -> None:
        super().__init__()
        self._larger = larger
        self.offer = card(label("Add a larger model", "strong"), LargerPanel(larger), gap=3)
        larger.changed.connect(self._show_offer)
        self._avatar = Emblem(64)
        self.greeting = label(look="heading", centre=True)
        self._ahead = _Card(
            "spark",
            "See what's coming up",
            "Mention a plan, or ask for a reminder. It knows what day it is.",
            lambda: self.example_picked.emit(_AHEAD),
        )
        self.cards = (
            _Card(
                "spark",
                "Introduce yourself",
                "Say your name and where you live. Ask about it any day after.",
                lambda: self.example_picked.emit(_ABOUT_ME),
            ),
            _Card(
                "book",
                "Tell a short story",
                "Then ask who is where, and see how it worked that out.",
                lambda: self.example_picked.emit(_STORY),
            ),
            _Card(
                "voice",
                "Learn a voice",
                "Make a persona that writes like someone, from a chat export.",
                self.wizard_wanted.emit,
            ),
        )
        content = column(
            STRETCH,
            row(STRETCH, self._avatar, STRETCH),
            4,
            self.greeting,
            label(
                "What you write stays on this computer. Three things to try:", "muted", centre=True
            ),
            14,
            row(self._ahead, *self.cards, gap=10),
            4,
            self.offer,
            STRETCH,
            gap=6,
            margins=(24, 10, 24, 10),
        )
        self.setLayout(column(scrolling(centred(content, 700))))
        self._ahead.hide()
        self._show_offer()

    def show_persona(self, persona: Persona) -> None:
        self._avatar.set_name(persona.name)

    def greet(self, text: str, *, is_acquainted: bool) -> None:
        self.greeting.setText(text)
        self._ahead.setVisible(is_acquainted)
        self.cards[0].setVisible(not is_acquainted)

    def _show_offer(self) -> None:
        self.offer.setVisible(self._larger.file is None)


class _Card(Button):
    def __init__(self, glyph: str, title: str, detail: str, action: Callable[[], object]) -> None:
        super().__init__("", action, "card")
        self.setAccessibleName(title)
        self.setAccessibleDescription(detail)
        parts = (Emblem(32, glyph), label(title, "strong"), label(detail, "small"))
        for part in parts:
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        inside = column(parts[0], 4, *parts[1:], STRETCH, gap=3, margins=(14, 14, 12, 12))
        self.setLayout(inside)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)
