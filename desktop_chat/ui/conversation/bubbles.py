"""Measuring and painting the rows of a transcript."""

import math
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRect, QRectF, QSize
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QFontMetrics,
    QPainter,
    QPalette,
    QTextDocument,
)
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from desktop_chat.ui.conversation.entries import Bubble, Fold, Note, Typing
from desktop_chat.ui.kit import (
    READING_WIDTH,
    Index,
    colour,
    has_key_focus,
    painting,
    small_font,
    wording,
)

if TYPE_CHECKING:
    from desktop_chat.ui.conversation.transcript import Transcript

_MARGIN = 24
_AVATAR = 32
_INDENT = _AVATAR + 10
_PAD_X, _PAD_Y = 14, 9
_RADIUS = 17
_RUN_GAP = 3
_FOOT = 27
_DIVIDER = 42


@dataclass(slots=True)
class _Text:
    document: QTextDocument
    unwrapped_width: int
    width: int = -1
    size: tuple[int, int] = (0, 0)


class BubbleDelegate(QStyledItemDelegate):
    def __init__(self, view: "Transcript") -> None:
        super().__init__(view)
        self._view = view
        self._texts: dict[str, _Text] = {}
        self.typing_frame = 0

    def keep_only(self, texts: set[str]) -> None:
        self._texts = {text: laid for text, laid in self._texts.items() if text in texts}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        entry = self._view.entries[index.row()]
        if isinstance(entry, Bubble):
            height = sum(text.size[1] + 2 * _PAD_Y + _RUN_GAP for text in self._run(entry))
            return QSize(1, bool(entry.day) * _DIVIDER + height - _RUN_GAP + _FOOT)
        return QSize(
            1, self._view.fontMetrics().height() + (30 if isinstance(entry, Typing) else 13)
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, row = self._view.entries[index.row()], option.rect
        ring = "text" if has_key_focus(option) else None
        if isinstance(entry, Bubble):
            self._paint_bubble(painter, row, entry, ring)
        elif isinstance(entry, Note | Fold):
            self._paint_note(painter, row, entry, ring)
        else:
            self._paint_typing(painter, row, entry)

    def foot_box(self, row: QRect, bubble: Bubble) -> QRect:
        """The time under a bubble. A reply's buttons follow it."""
        width = QFontMetrics(self._small()).horizontalAdvance(self._foot(bubble)) + 2
        lane = self._lane(row)
        left = lane.right() - width - 6 if bubble.mine else lane.left() + _INDENT + 6
        return QRect(left, row.bottom() - _FOOT + 1, width, _FOOT - 3)

    def note_boxes(self, row: QRect, note: Note | Fold) -> tuple[QRect, QRect]:
        """The whole note, and the part that undoes or unfolds it."""
        metrics, lane = QFontMetrics(self._small()), self._lane(row).adjusted(_INDENT, 0, 0, -7)
        undo_width = metrics.horizontalAdvance(note.action) + 22 if note.action else 10
        width = min(metrics.horizontalAdvance(note.text) + 30 + undo_width, lane.width())
        left = lane.right() - width + 1 if note.mine else lane.left()
        box = QRect(left, lane.top(), width, lane.height())
        return box, box.adjusted(width - undo_width, 0, 0, 0)

    def _paint_bubble(
        self, painter: QPainter, row: QRect, bubble: Bubble, ring: str | None
    ) -> None:
        lane = self._lane(row)
        if bubble.day:
            self._paint_divider(painter, lane, bubble.day)
            lane.setTop(lane.top() + _DIVIDER)
        if not bubble.mine:
            self._paint_avatar(
                painter, lane, bubble.message.sender * (bubble.message.role == "other")
            )
        for text in self._run(bubble):
            self._paint_text(painter, lane, bubble, text, ring)
            lane.setTop(lane.top() + text.size[1] + 2 * _PAD_Y + _RUN_GAP)
        foot = self.foot_box(row, bubble)
        painting.paint_line(painter, foot, self._foot(bubble), self._small(), "muted")
        liked = self._view.standing(bubble.message).liked
        if liked is not None and bubble.message != self._view.chosen_reply():
            thumb = QRect(foot.right() + 8, foot.center().y() - 7, 15, 15)
            painting.paint_glyph(painter, thumb, "thumb-up" if liked else "thumb-down", "muted")

    def _foot(self, bubble: Bubble) -> str:
        message = bubble.message
        sender = message.sender * (self._view.is_imported and not bubble.mine)
        play = "not remembered" * (bubble.mine and message.mark == "play")
        time = wording.clock(message.time) if message.time else ""
        return " · ".join(filter(None, (" ".join(sender[:40].split()), play, time)))

    def _run(self, bubble: Bubble) -> list[_Text]:
        """A line of a reply in someone's voice is a message of its own, and gets its own bubble."""
        text, why = bubble.message.text, bubble.message.why
        is_run = why and why.source in ("model", "written", "history")
        return [self._laid_out(line) for line in (re.split("\n+", text) if is_run else [text])]

    def _paint_text(
        self, painter: QPainter, lane: QRect, bubble: Bubble, text: _Text, ring: str | None
    ) -> None:
        width, height = text.size[0] + 2 * _PAD_X, text.size[1] + 2 * _PAD_Y
        left = lane.right() - width + 1 if bubble.mine else lane.left() + _INDENT
        box = QRect(left, lane.top(), width, height)
        painting.paint_box(painter, box, "accent" if bubble.mine else "bubble", _RADIUS, ring)
        if bubble.message.id == self._view.found_id:
            glow = box.adjusted(-2, 0, 2, 2)
            painting.paint_box(painter, glow, "transparent", _RADIUS + 1, "notice")
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(
            QPalette.ColorRole.Text, colour("white" if bubble.mine else "text")
        )
        corner = QPointF(box.left() + _PAD_X, box.top() + _PAD_Y)
        context.clip = QRectF(self._view.viewport().rect()).translated(-corner)
        painter.save()
        painter.translate(corner)
        text.document.documentLayout().draw(painter, context)
        painter.restore()

    def _paint_divider(self, painter: QPainter, lane: QRect, day: str) -> None:
        font = small_font(self._view.font(), QFont.Weight.Medium)
        box = QRect(lane.left(), lane.top(), lane.width(), _DIVIDER)
        gap, middle = QFontMetrics(font).horizontalAdvance(day) // 2 + 14, box.center()
        for left, right in ((box.left(), middle.x() - gap), (middle.x() + gap, box.right())):
            painter.fillRect(left, middle.y(), right - left, 1, colour("line"))
        painting.paint_line(painter, box, day, font, "muted", painting.CENTRE)

    def _paint_note(
        self, painter: QPainter, row: QRect, note: Note | Fold, ring: str | None
    ) -> None:
        box, undo = self.note_boxes(row, note)
        painting.paint_box(painter, box, "card", box.height() / 2, ring or "line")
        spark = QRect(box.left() + 9, box.center().y() - 6, 14, 14)
        painting.paint_glyph(painter, spark, "spark", "accent_text")
        words = box.adjusted(28, 0, -undo.width(), 0)
        painting.paint_line(painter, words, note.text, self._small(), "muted")
        if note.action:
            font = small_font(self._view.font(), QFont.Weight.DemiBold)
            painting.paint_line(painter, undo, note.action, font, "accent_text", painting.CENTRE)

    def _paint_typing(self, painter: QPainter, row: QRect, typing: Typing) -> None:
        lane = self._lane(row)
        box = QRect(lane.left() + _INDENT, lane.top(), 64, lane.height() - 12)
        self._paint_avatar(painter, lane)
        painting.paint_box(painter, box, "bubble", _RADIUS)
        for dot in range(3):
            lift = max(math.sin((self.typing_frame - 2 * dot) * 0.55), 0)
            ink = colour("muted")
            ink.setAlphaF(0.45 + 0.55 * lift)
            painter.setBrush(ink)
            centre = QPointF(box.left() + 20 + 12 * dot, box.center().y() + 2 - 3 * lift)
            painter.drawEllipse(centre, 3.2, 3.2)

    def _paint_avatar(self, painter: QPainter, lane: QRect, name: str = "") -> None:
        box = QRect(lane.left(), lane.top() + 2, _AVATAR, _AVATAR)
        painting.paint_avatar(painter, box, name or self._view.persona_name)

    def _lane(self, row: QRect) -> QRect:
        """The row's middle part. It ignores the scroll bar, whose coming must not rewrap text."""
        width = self._lane_width()
        return QRect((self._view.width() - width) // 2, row.top(), width, row.height())

    def _lane_width(self) -> int:
        return min(self._view.width(), READING_WIDTH) - 2 * _MARGIN

    def _small(self) -> QFont:
        return small_font(self._view.font())

    def _laid_out(self, text: str) -> _Text:
        if (laid := self._texts.get(text)) is None:
            document = QTextDocument()
            document.setUndoRedoEnabled(False)
            document.setDefaultFont(self._view.font())
            document.setDocumentMargin(0)
            document.setPlainText(text)
            # Long text wraps at any width, so spare it the pass that measures it unwrapped.
            unwrapped = math.ceil(document.idealWidth()) if len(text) < 300 else READING_WIDTH
            laid = self._texts[text] = _Text(document, max(unwrapped, 8))
        width = min(laid.unwrapped_width, int(self._lane_width() * 0.8) - 2 * _PAD_X)
        if width != laid.width:
            laid.width = width
            laid.document.setTextWidth(width)
            # Hug the longest line; right-to-left text hangs from the right edge, so move that in.
            if (hugging := math.ceil(laid.document.idealWidth())) < width and len(text) < 2000:
                laid.document.setTextWidth(width := hugging)
            laid.size = (width, math.ceil(laid.document.size().height()))
        return laid
