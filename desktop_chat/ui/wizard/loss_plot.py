"""The live plot of the loss."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from desktop_chat.chat.voices import Progress
from desktop_chat.ui.kit import colour, painting, small_font

_MOST_POINTS = 150
_GRID_LINES = 4


class LossPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Plot of the loss")
        self.setMinimumHeight(130)
        self.training: list[tuple[int, float]] = []
        self.held_out: list[tuple[int, float]] = []

    def clear(self) -> None:
        self.training, self.held_out = [], []
        self.update()

    def add(self, progress: Progress) -> None:
        if progress.step is None:
            return
        if progress.loss is not None:
            self.training.append((progress.step, progress.loss))
        if progress.held_out_loss is not None:
            self.held_out.append((progress.step, progress.held_out_loss))
            first, now = self.held_out[0][1], progress.held_out_loss
            self.setAccessibleDescription(f"On unseen messages: from {first:.2f} to {now:.2f}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        font, points = small_font(self.font()), self.training + self.held_out
        with QPainter(self) as painter:
            if not points:
                text = "The curve appears once the messages are read."
                painting.paint_line(painter, self.rect(), text, font, "muted", painting.CENTRE)
                return
            line = self.fontMetrics().height()
            area = self.rect().adjusted(2 * line + 6, line // 2, -6, -line - 14)
            steps, losses = zip(*points, strict=True)
            first, span = min(steps), max(max(steps) - min(steps), 1)
            low, high = min(losses) - 0.05, max(losses) + 0.05
            for number in range(_GRID_LINES):
                share = number / (_GRID_LINES - 1)
                y = round(area.bottom() - share * area.height())
                painter.fillRect(area.left(), y, area.width(), 1, colour("line"))
                box, value = QRect(0, y - line // 2, 2 * line, line), low + share * (high - low)
                painting.paint_line(painter, box, f"{value:.1f}", font, "muted", painting.RIGHT)

            def spot(step: int, loss: float) -> QPointF:
                return QPointF(
                    area.left() + (step - first) / span * area.width(),
                    area.bottom() - (loss - low) / (high - low) * area.height(),
                )

            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            legend = QRect(area.left(), self.height() - line, area.width(), line)
            for name, series, ink, width in (
                ("Messages that it trains on", self.training, "muted", 1.0),
                ("Messages that it has not seen", self.held_out, "accent_text", 2.4),
            ):
                shown = series[:: len(series) // _MOST_POINTS + 1] + series[-1:]
                curve = [spot(*point) for point in shown]
                pen = QPen(colour(ink), width, c=Qt.PenCapStyle.RoundCap)
                pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
                painter.setPen(pen)
                painter.drawPolyline(QPolygonF(curve))
                painter.setBrush(colour(ink))
                for point in curve[-1:]:
                    painter.drawEllipse(point, 2.5, 2.5)
                middle = legend.center().y() + 1
                painter.drawLine(legend.left(), middle, legend.left() + 16, middle)
                painting.paint_line(painter, legend.adjusted(24, 0, 0, 0), name, font, "muted")
                legend.setLeft(legend.left() + painter.fontMetrics().horizontalAdvance(name) + 44)

            # Training ends on its best weights, so a curve that turns up again is no loss.
            best = min(self.held_out, key=lambda point: point[1], default=None)
            if best and best != self.held_out[-1]:
                painter.drawEllipse(kept := spot(*best), 4, 4)
                box = QRect(round(kept.x()) - 3 * line, round(kept.y()) - line - 6, 6 * line, line)
                painting.paint_line(painter, box, "Kept", font, "accent_text", painting.CENTRE)
