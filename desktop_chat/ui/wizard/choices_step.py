"""Step three: what to leave out, and the person's consent."""

import re
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from PySide6.QtCore import QDate, Signal
from PySide6.QtWidgets import QCheckBox, QDateEdit, QWidget

from desktop_chat.chat.personas import CONSENT
from desktop_chat.chat.voices import VoiceRequest
from desktop_chat.ui.kit import (
    MOST_ROWS,
    STRETCH,
    Row,
    captioned,
    card,
    column,
    frame,
    label,
    line_field,
    row,
    wording,
)
from desktop_chat.ui.wizard.fitted_rows import FittedRows

if TYPE_CHECKING:
    from desktop_chat.chat.voices import Survey


class ChoicesStep(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.consent = QCheckBox("I have their consent, or the right to decide")
        self.hide_details = QCheckBox("Hide private details")
        self.hide_details.setChecked(True)
        self.skip_dates = QCheckBox("Leave out a stretch of days")
        self.first, self.last = _date_field("First day left out"), _date_field("Last day left out")
        self.words = line_field(
            "Leave out messages with these words", "Words or phrases, with commas between them"
        )
        self.chats = FittedRows("Leave out these chats")
        between = label("to", wrap=False)
        self._dates = frame(
            column(self.skip_dates, row(19, self.first, between, self.last, STRETCH))
        )
        self._chats = frame(column(captioned(self.chats)))
        marked = "The persona will always be marked as an imitation."
        masked = "Phone and card numbers, e-mail addresses, links, codes and passwords."
        self._consent = card(
            label("Consent", "strong"), label(f"{CONSENT} {marked}", "muted"), self.consent
        )
        left_out = card(
            label("Leave out anything that you would rather not meet again", "strong"),
            column(self.hide_details, row(27, label(masked, "small"), gap=0), gap=2),
            self._dates,
            captioned(self.words),
            self._chats,
            gap=12,
        )
        self.setLayout(column(self._consent, left_out, STRETCH, gap=12))
        self.setFocusProxy(self.consent)
        self.consent.toggled.connect(self.changed)
        for field in (self.first, self.last):
            self.skip_dates.toggled.connect(field.setEnabled)

    @property
    def ready(self) -> bool:
        return self._consent.isHidden() or self.consent.isChecked()

    def ask_consent(self, is_needed: bool) -> None:
        """One's own voice needs nobody's."""
        self._consent.setVisible(is_needed)
        self.setFocusProxy(self.consent if is_needed else self.hide_details)

    def show_survey(self, survey: "Survey") -> None:
        self.consent.setChecked(False)
        self.skip_dates.setChecked(False)
        self._dates.setVisible(survey.last is not None)
        if survey.first and survey.last:
            for field in (self.first, self.last):
                field.setDateRange(QDate(survey.first.date()), QDate(survey.last.date()))
            self.first.setDate(self.last.maximumDate().addMonths(-1))
            self.last.setDate(self.last.maximumDate())
        self.chats.show_rows(
            [
                Row(chat.name, chat.name or "Unnamed", wording.count(chat.count, "message"), chat)
                for chat in survey.chats[:MOST_ROWS]
            ]
        )
        self._chats.setVisible(len(survey.chats) > 1)

    def applied_to(self, request: VoiceRequest) -> VoiceRequest:
        first, last = sorted(date(*field.date().getDate()) for field in (self.first, self.last))
        words = (word.strip() for word in re.split("[,;、，]", self.words.text()))
        return replace(
            request,
            left_out_dates=((first, last),) if self.skip_dates.isChecked() else (),
            left_out_chats=tuple(chat.name for chat in self.chats.selected_items()),
            left_out_words=tuple(filter(None, words)),
            mask_private_details=self.hide_details.isChecked(),
        )


def _date_field(name: str) -> QDateEdit:
    field = QDateEdit()
    field.setCalendarPopup(True)
    field.setDisplayFormat("d MMM yyyy")
    field.setAccessibleName(name)
    field.setEnabled(False)
    return field
