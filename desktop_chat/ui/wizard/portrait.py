"""The card that shows how a person writes."""

from datetime import datetime

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_chat.chat.voices import Portrait
from desktop_chat.ui.kit import (
    STRETCH,
    Button,
    card,
    column,
    frame,
    halves,
    label,
    painting,
    row,
    small_font,
    wording,
)


class PortraitCard(QWidget):
    review_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.length, self.words, self.emoji, self.busiest = label(), label(), label(), label()
        self.hours = _HourBars()
        self.to_review, self.facts = label(look="strong"), label(look="muted")
        self.review = Button("Review them", self.review_wanted.emit)
        self._words = _titled("Favourite words", self.words)
        self._emoji = _titled("Favourite emoji", self.emoji)
        self._hours = _titled("Hours, by the export's clock", self.busiest, self.hours)
        left = column(_titled("Length", self.length), self._words, self._emoji, STRETCH, gap=10)
        facts = column(self.to_review, self.facts, gap=2)
        portrait = card(halves(left, column(self._hours, STRETCH)))
        self.setLayout(column(portrait, card(row(facts, self.review, grow=facts)), gap=10))

    def show_portrait(self, portrait: Portrait) -> None:
        length = wording.count(portrait.length, portrait.length_unit)
        self.length.setText(
            f"About {length} a message; {portrait.question_share:.0%} ask something"
        )
        self.words.setText(", ".join(portrait.words))
        self._words.setVisible(bool(portrait.words))
        self.emoji.setText("  ".join(portrait.emoji) or "Hardly any")
        self._hours.setVisible(bool(portrait.hours))
        if portrait.hours:
            first, last = map(_hour, portrait.busiest_hours)
            self.busiest.setText(f"Most often from {first} to {last}")
            self.hours.show_counts(portrait.hours, self.busiest.text())
        found = wording.count(portrait.to_review, "fact awaits", "facts await")
        self.to_review.setText(
            f"{found} your review" if portrait.to_review else "No facts to review"
        )
        self.facts.setText("  ".join(f"“{fact}”" for fact in portrait.facts))
        self.facts.setVisible(bool(portrait.facts))
        self.review.set_caption("Review it" if portrait.to_review == 1 else "Review them")
        self.review.setVisible(bool(portrait.to_review))


class _HourBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Messages by hour of the day")
        self.setFixedHeight(88)
        self._counts: tuple[int, ...] = ()

    def show_counts(self, counts: tuple[int, ...], description: str) -> None:
        self._counts = counts
        self.setAccessibleDescription(description)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, step = self.fontMetrics().height(), self.width() / 24
        floor, most = self.height() - line - 2, max(self._counts, default=1)
        with QPainter(self) as painter:
            for hour, count in enumerate(self._counts):
                left, height = round(hour * step), max(2, round(count / most * floor))
                bar = QRect(left, floor - height, max(1, round(step) - 3), height)
                painting.paint_box(painter, bar, "accent" if count else "line", 2)
                if hour % 6 == 0:
                    box = QRect(left, floor + 2, round(6 * step), line)
                    painting.paint_line(painter, box, _hour(hour), small_font(self.font()), "muted")


def _titled(title: str, *parts: QWidget) -> QWidget:
    return frame(column(label(title, "section"), *parts, gap=3))


def _hour(hour: int) -> str:
    return wording.clock(datetime.min.replace(hour=hour))
