"""What can be done with several facts at once."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QGridLayout

from desktop_chat.chat.app import App
from desktop_chat.core.facts import Fact
from desktop_chat.ui.actions import erase_facts
from desktop_chat.ui.kit import STRETCH, Button, column, confirm, label, scrolling, wording
from desktop_chat.ui.services import Services

_MOST_SHOWN = 8


class SeveralFacts(QFrame):
    edited = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._facts: Sequence[Fact] = ()
        self.setProperty("look", "card")
        self.heading = label(look="heading")
        self._texts = label(look="muted")
        self.approve = Button("Yes, these are right", self._approve, "primary")
        self.wrong = Button("These are wrong…", self._drop)
        self.retire = Button("Outdated…", self._retire)
        self.erase = Button("Erase…", lambda: erase_facts(self, services, self._facts), "danger")
        buttons = QGridLayout()
        buttons.setSpacing(6)
        buttons.addWidget(self.approve, 0, 0, 1, 2)
        buttons.addWidget(self.wrong, 1, 0, 1, 2)
        buttons.addWidget(self.retire, 2, 0)
        buttons.addWidget(self.erase, 2, 1)
        about = scrolling(column(self.heading, self._texts, STRETCH))
        self.setLayout(column(about, buttons, margins=(16, 14, 16, 14), grow=about))

    def show_facts(self, facts: Sequence[Fact]) -> None:
        self._facts = facts
        self.heading.setText(f"{wording.count(len(facts), 'fact')} chosen")
        lines = [fact.text[:200] for fact in facts[:_MOST_SHOWN]]
        lines += [f"and {len(facts) - len(lines):,} more"] * (len(facts) > len(lines))
        self._texts.setText("\n".join(lines))
        self.approve.setVisible(any(fact.needs_review for fact in facts))
        self.retire.setEnabled(any(fact.current for fact in facts))

    def _approve(self) -> None:
        ids = [fact.id for fact in self._facts if fact.needs_review]
        self._change(lambda app: app.knowledge.confirm_facts(ids), "Approved", len(ids))

    def _retire(self) -> None:
        ids = [fact.id for fact in self._facts if fact.current]
        confirm(
            self,
            f"Mark {wording.count(len(ids), 'fact')} as outdated?",
            "They will no longer count as true, and are kept as history.",
            "Mark as outdated",
            lambda: self._change(lambda app: app.knowledge.retire_facts(ids), "Outdated", len(ids)),
        )

    def _drop(self) -> None:
        facts = self._facts
        confirm(
            self,
            f"Drop {wording.count(len(facts), 'fact')}?",
            "They go for good, and are not learned again from the same messages. No message is "
            "changed.",
            "Drop",
            lambda: self._change(
                lambda app: app.knowledge.forgetting.drop_wrong(facts), "Dropped", len(facts)
            ),
        )

    def _change(self, job: Callable[[App], object], done: str, count: int) -> None:
        def show(_: object) -> None:
            self._services.banner.tell(f"{done}: {wording.count(count, 'fact')}.")
            self.edited.emit()

        self._services.worker.do(job, show)
