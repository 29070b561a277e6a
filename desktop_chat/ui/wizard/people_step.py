"""Step two: whose voice to learn, and who the user is."""

from datetime import datetime
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_chat.chat.personas import MAX_NAME_CHARACTERS, advice_on_size
from desktop_chat.importers.reading import describe_skipped
from desktop_chat.ui.kit import (
    MOST_ROWS,
    STRETCH,
    Row,
    captioned,
    column,
    halves,
    label,
    line_field,
    refill,
    wording,
)
from desktop_chat.ui.wizard.fitted_rows import FittedRows

if TYPE_CHECKING:
    from desktop_chat.chat.voices import Speaker, Survey

_HINT = (
    "If one person has several names across apps, tick them all. "
    "To learn your own voice, tick yourself in both lists."
)
_OWN_HINT = "This will be your own voice: it writes as you do."


class PeopleStep(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.speakers = FittedRows("Whose voice should it learn?")
        self.me = FittedRows("Which one is you?")
        self.name = line_field("Name of the persona")
        self.name.setMaxLength(MAX_NAME_CHARACTERS)
        self.summary = label(look="muted")
        self.advice = label(look="problem")
        self._sample_heading = label(look="section")
        self._samples = column(gap=5)
        self.hint = label(_HINT, "small")
        lists = halves(captioned(self.speakers), captioned(self.me))
        parts = (
            self.summary,
            4,
            lists,
            self.hint,
            self.advice,
            self._sample_heading,
            self._samples,
        )
        self.setLayout(column(*parts, 4, captioned(self.name), STRETCH))
        self.setFocusProxy(self.speakers)
        for rows in (self.speakers, self.me):
            rows.chosen.connect(self._show_samples)
            rows.selectionModel().selectionChanged.connect(self._ticked)
        self.name.textChanged.connect(self.changed)

    @property
    def ready(self) -> bool:
        return bool(self.speakers.selected_items() and self.name.text().strip())

    @property
    def is_own_voice(self) -> bool:
        return not set(self.speakers.selected_items()).isdisjoint(self.me.selected_items())

    @property
    def typed_name(self) -> str | None:
        """None while the name is simply the speaker's."""
        name = self.name.text().strip()
        return None if name == self.speakers.selected_items()[0].name else name

    def show_survey(self, survey: "Survey") -> None:
        rows = [
            Row(one.name, one.name, _amount(one.count, one.first, one.last), one)
            for one in survey.speakers[:MOST_ROWS]
        ]
        for view in (self.speakers, self.me):
            view.show_rows(rows)
        reasons = describe_skipped(survey.skipped)
        left_out = f"Skipped: {reasons}." if reasons else ""
        amount = _amount(survey.messages, survey.first, survey.last)
        self.summary.setText(" ".join((f"{amount}.", left_out, *survey.notes)))
        self.name.setText("")
        if len(survey.speakers) == 1:  # A one-sided export leaves nothing to choose.
            self.speakers.selectAll()
        self._ticked()
        self._show_samples(survey.speakers[0])

    def _ticked(self) -> None:
        self.hint.setText(_OWN_HINT if self.is_own_voice else _HINT)
        chosen = self.speakers.selected_items()
        if not self.name.isModified():
            self.name.setText(chosen[0].name if chosen else "")
        count = sum(speaker.count for speaker in chosen)
        self.advice.setText(advice_on_size(chosen[0].name, count) if chosen else "")
        self.advice.setVisible(bool(self.advice.text()))
        self.changed.emit()

    def _show_samples(self, speaker: "Speaker") -> None:
        self._sample_heading.setText(f"Some messages by {speaker.name}")
        refill(self._samples, *(label(text, "quote") for text in speaker.samples[:3]))


def _amount(count: int, first: datetime | None, last: datetime | None) -> str:
    span = " to ".join(dict.fromkeys(f"{time:%b %Y}" for time in (first, last) if time))
    return ", ".join(filter(None, (wording.count(count, "message"), span)))
