"""The story network's attention: a row for each sentence, a column for each hop."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_chat.core.records import Why
from desktop_chat.ui.kit import painting, small_font


class AttentionGrid(QWidget):
    def __init__(self, why: Why) -> None:
        super().__init__()
        self._why = why
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Attention on the story's sentences")
        self.setAccessibleDescription(
            " ".join(
                f"Hop {number}, {weight:.0%}: {sentence}"
                for number, hop in enumerate(why.attention, 1)
                for weight, sentence in sorted(zip(hop, why.story, strict=False))[-1:]
            )
        )

    def sizeHint(self) -> QSize:
        return QSize(300, self._row_height() * (len(self._why.story) + 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        why, height, small = self._why, self._row_height(), small_font(self.font())
        strong = QFont(self.font())
        strong.setWeight(QFont.Weight.DemiBold)
        cell_width = min(self.fontMetrics().horizontalAdvance("100%") + 14, self.width() // 12 + 6)
        left = self.width() - cell_width * len(why.attention)
        with QPainter(self) as painter:
            heading = small_font(self.font(), QFont.Weight.DemiBold)
            painting.paint_line(painter, QRect(0, 0, left, height), "The story", heading, "muted")
            for line, sentence in enumerate(why.story, 1):
                used = sentence in why.evidence
                box = QRect(0, line * height, left - 10, height)
                font, ink = (strong, "text") if used else (self.font(), "muted")
                painting.paint_line(painter, box, sentence, font, ink)
            for number, hop in enumerate(why.attention):
                top = QRect(left + number * cell_width, 0, cell_width, height)
                caption = f"Hop {number + 1}"
                painting.paint_line(painter, top, caption, small, "muted", painting.CENTRE)
                for line, weight in enumerate(hop, 1):
                    cell = top.translated(0, line * height).adjusted(1, 1, -1, -1)
                    _paint_cell(painter, cell, weight, small)

    def _row_height(self) -> int:
        return self.fontMetrics().height() + 12


def _paint_cell(painter: QPainter, cell: QRect, weight: float, font: QFont) -> None:
    painting.paint_box(painter, cell, "bubble", 6)
    painter.setOpacity(weight)
    painting.paint_box(painter, cell, "accent", 6)
    painter.setOpacity(1)
    if weight >= 0.05:
        ink = "white" if weight > 0.6 else "text"
        painting.paint_line(painter, cell, f"{weight:.0%}", font, ink, painting.CENTRE)
