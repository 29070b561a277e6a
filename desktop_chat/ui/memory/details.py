"""One fact: where it came from, its history, and what can be done with it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from desktop_chat.core.facts import USER, Fact, Origin
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.ui.actions import forgetting
from desktop_chat.ui.kit import (
    STRETCH,
    Button,
    ask_line,
    column,
    frame,
    label,
    refill,
    scrolling,
    wording,
)
from desktop_chat.ui.memory.listing import subject_of
from desktop_chat.ui.services import Services

if TYPE_CHECKING:
    from desktop_chat.knowledge.knowledge import Knowledge

_MOST_HISTORY = 12
_WITHOUT_MESSAGE: dict[Origin, str] = {
    "typed": "It was entered directly, not learned from a message.",
    "import": "It was found in the imported history.",
    "chat": "The message has been deleted.",
    "reply": "The reply has been deleted.",
}


class FactDetails(QFrame):
    edited = Signal(int)
    """The store changed. This fact's id is the one to show."""
    _fact = Fact(text="", node=USER)
    _persona: Persona

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.setProperty("look", "card")
        self.text = label(look="heading")
        self._subject = label(look="small")
        self.story = column(gap=5)
        self.approve = Button("Yes, this is right", self._approve, "primary")
        self.pin = Button("Pin", self._pin)
        self.pin.setToolTip("Conversation never replaces a pinned fact")
        self.retire = Button("Outdated", self._retire)
        self.retire.setToolTip("It is no longer true: keep it only as history")
        self.edit = Button("Edit…", self._edit)
        self.wrong = Button("This is wrong", self._drop)
        self.wrong.setToolTip("It was misread: drop it, and leave every message as it is")
        self.erase = Button("Erase…", self._erase, "danger")
        self.erase.setToolTip("Remove it for good, with the words that told it")
        buttons = QGridLayout()
        buttons.setSpacing(6)
        buttons.addWidget(self.approve, 0, 0, 1, 2)
        buttons.addWidget(self.edit, 1, 0, 1, 2)
        for number, button in enumerate((self.pin, self.retire, self.wrong, self.erase)):
            buttons.addWidget(button, 2 + number // 2, number % 2)
        about = scrolling(column(self.text, self._subject, 8, self.story, STRETCH, gap=3))
        self.setLayout(column(about, buttons, margins=(16, 14, 16, 14), grow=about))

    def show_fact(self, persona: Persona, fact: Fact) -> None:
        if fact.id != self._fact.id:
            refill(self.story)
        self._persona, self._fact = persona, fact
        self.text.setText(fact.text)
        self._subject.setText(f"{subject_of(fact, persona)} · {wording.moment(fact.time)}")
        self.approve.setVisible(fact.needs_review)
        self.pin.set_caption("Unpin" if fact.pinned else "Pin")
        for button in (self.edit, self.pin, self.retire):
            button.setEnabled(fact.current)
        self._services.worker.do(
            lambda app: (app.knowledge.source(fact.id), app.knowledge.history(fact.id)),
            lambda found: self._show_story(fact, *found),
            failed=lambda _: self.edited.emit(0),
        )

    def _show_story(self, fact: Fact, source: SavedMessage | None, history: list[Fact]) -> None:
        if fact is not self._fact:
            return
        parts: list[QWidget] = [label("Where it came from", "section")]
        if source:
            who = "You" if source.role == "user" else source.sender
            parts += [label(source.text[:600], "quote"), label(f"{who} wrote this.", "small")]
        else:
            parts.append(label(_WITHOUT_MESSAGE[fact.origin], "muted"))
        if len(history) > 1 or not fact.current:
            parts.append(label("History", "section"))
            parts[-1].setContentsMargins(0, 10, 0, 0)
            for one in reversed(history[-_MOST_HISTORY:]):
                when = f"Ended: {wording.moment(one.ended)}" if one.ended else "True now"
                parts.append(frame(column(label(one.text), label(when, "small"), gap=0)))
        refill(self.story, *parts)

    def _change(self, change: Callable[["Knowledge"], object]) -> None:
        fact_id = self._fact.id
        self._services.worker.do(
            lambda app: change(app.knowledge), lambda _: self.edited.emit(fact_id)
        )

    def _approve(self) -> None:
        fact = self._fact
        self._change(lambda knowledge: knowledge.confirm_fact(fact.id))

    def _pin(self) -> None:
        fact = self._fact
        self._change(lambda knowledge: knowledge.pin_fact(fact.id, not fact.pinned))

    def _retire(self) -> None:
        fact = self._fact
        self._change(lambda knowledge: knowledge.retire_fact(fact.id))

    def _edit(self) -> None:
        persona, fact = self._persona, self._fact

        def save(text: str) -> None:
            self._services.worker.do(
                lambda app: app.knowledge.edit_fact(persona, fact.id, text),
                lambda changes: self.edited.emit(changes[0].fact.id),
            )

        ask_line(
            self, "Edit this fact", "The old wording is kept as history.", "Save", save, fact.text
        )

    def _drop(self) -> None:
        fact = self._fact

        def dropped(_: None) -> None:
            self._services.banner.tell("Dropped, and no message was changed.")
            self.edited.emit(0)

        self._services.worker.do(lambda app: app.knowledge.forgetting.drop_wrong([fact]), dropped)

    def _erase(self) -> None:
        forgetting.erase_facts(self, self._services, [self._fact])
