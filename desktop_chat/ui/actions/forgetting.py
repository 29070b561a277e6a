"""Erasing a fact and deleting a message, each after saying what will go."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from desktop_chat.chat.app import App
from desktop_chat.chat.private import is_private
from desktop_chat.core.erasure import Erasure, Mention, Place
from desktop_chat.core.facts import Fact
from desktop_chat.core.records import SavedMessage
from desktop_chat.ui.kit import Dialog, Part, confirm, label, wording
from desktop_chat.ui.services import Services

_MOST_LISTED = 500
_MOST_FACTS = 6


class FurtherMentions(QListWidget):
    """The places that an erase leaves alone unless they are ticked."""

    def __init__(self, mentions: Sequence[Mention]) -> None:
        super().__init__()
        self._mentions = mentions
        self.setAccessibleName("Other places with the same words")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrap(True)
        self.setSpacing(3)
        self.setFixedHeight(min(230, 14 + 40 * len(mentions)))
        for mention in mentions[:_MOST_LISTED]:
            item = QListWidgetItem(f"{mention.where}: “{mention.excerpt}”", self)
            item.setCheckState(Qt.CheckState.Unchecked)
        unlisted = len(mentions) - self.count()
        self.every = QCheckBox("Tick them all" + f", and {unlisted:,} more" * bool(unlisted))
        self.every.toggled.connect(self._tick_all)

    def agreed(self) -> set[Place]:
        unlisted = self._mentions[self.count() :] if self.every.isChecked() else ()
        ticked = [
            self._mentions[at]
            for at in range(self.count())
            if self.item(at).checkState() == Qt.CheckState.Checked
        ]
        return {mention.place for mention in (*ticked, *unlisted)}

    def _tick_all(self, ticked: bool) -> None:
        state = Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        for at in range(self.count()):
            self.item(at).setCheckState(state)


def erase_facts(parent: QWidget, services: Services, facts: Sequence[Fact]) -> None:
    def as_they_are(app: App) -> list[Fact]:
        return [app.knowledge.fact(fact.id) for fact in facts]

    def ask(plan: Erasure) -> None:
        told = "\n".join(one.text[:300] for one in plan.facts[:_MOST_FACTS])
        parts: list[Part] = [
            label(told + "\n…" * (len(plan.facts) > _MOST_FACTS), "quote"),
            label(f"This erases {plan.amounts} for good, from the automatic backups too."),
        ]
        further = FurtherMentions(plan.further)
        if plan.further:
            places = wording.count(len(plan.further), "other place")
            advice = (
                f"The same words are in {places}, where they may mean something else. "
                "Only what you tick is changed: a message loses the words, and a fact or a "
                "taught reply is deleted."
            )
            parts += [label(advice, "muted"), further, further.every]
        title = "Erase this fact?" if len(facts) == 1 else f"Erase these {len(facts):,} facts?"
        dialog = Dialog(parent, title, *parts, verb="Erase", danger=True)
        dialog.set_width(560 if plan.further else 460)
        dialog.ask(lambda: erase(further.agreed()))

    def erase(agreed: set[Place]) -> None:
        services.worker.do(
            lambda app: app.knowledge.forgetting.erase(as_they_are(app), agreed),
            services.erased_facts,
        )

    services.worker.do(lambda app: app.knowledge.forgetting.preview(as_they_are(app)), ask)


def report(services: Services, message: SavedMessage, erasure: Erasure, what_went: str) -> None:
    """Say that a message of mine, or its wording, has gone with what it taught."""
    if is_private(message.conversation_id):
        erasure = replace(erasure, facts=(), retrain=())
    taught = f", with {wording.count(len(erasure.facts), 'fact')}" * bool(erasure.facts)
    services.erased_facts(erasure, f"{what_went}{taught}.")


def delete_message(parent: QWidget, services: Services, message: SavedMessage) -> None:
    def delete() -> None:
        services.worker.do_in(
            message.conversation_id,
            lambda app: app.knowledge.forgetting.delete_message(message.id),
            lambda erasure: report(services, message, erasure, "The message is deleted"),
        )

    text = (
        f"“{message.text[:200]}{'…' * (len(message.text) > 200)}” will be deleted for good, with "
        "the reply to it and whatever was learned from it, from the automatic backups too."
    )
    confirm(parent, "Delete this message?", text, "Delete", delete)
