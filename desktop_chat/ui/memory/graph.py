"""Facts drawn as a graph."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QEvent, QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QScrollArea, QWidget

from desktop_chat.core.facts import Edge
from desktop_chat.ui.kit import colour, painting, small_font
from desktop_chat.ui.memory.tree import Node, grow_trees, place

_BEND = 46
_MARGIN = 14


class FactGraph(QScrollArea):
    picked = Signal(int)
    """The id of the fact that was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Graph of facts. The list has the same facts.")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.canvas = _Canvas(self)
        self.setWidget(self.canvas)

    def show_edges(self, edges: Sequence[Edge], unreviewed: Collection[object] = ()) -> None:
        """`unreviewed` are ids of facts."""
        self.canvas.unreviewed = unreviewed
        self.canvas.trees = grow_trees(edges)
        self.canvas.arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self.canvas.arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.canvas.arrange()


class _Canvas(QWidget):
    def __init__(self, graph: FactGraph) -> None:
        super().__init__()
        self._graph = graph
        self.trees: list[Node] = []
        self.boxes: list[tuple[Node, QRect, QRect | None]] = []
        """Each node with its box and its parent's."""
        self.unreviewed: Collection[object] = ()
        self._hovered: Node | None = None
        self.setMouseTracking(True)

    def arrange(self) -> None:
        if not self._graph.isVisible():
            return
        line_height = self.fontMetrics().height() + 19
        room = self._graph.width() - 2 * _MARGIN - 12
        self.boxes, top = [], 0
        for tree in self.trees:
            for sides in (2, 1):
                lines = place(tree, self._node_width, self._gap, sides)
                boxes = self._boxes(tree, top, line_height, None)
                if (bounds := _bounds(boxes)).width() <= room:
                    break
            # A two-sided tree may keep its root in the middle; otherwise centre the whole.
            if max(-bounds.left(), bounds.right()) > room / 2 or sides == 1:
                for _, box, _ in boxes:
                    box.translate(-bounds.center().x(), 0)
            self.boxes += boxes
            top += lines * line_height + 26
        whole = _bounds(self.boxes)
        for _, box, _ in self.boxes:
            box.translate(_MARGIN - whole.left(), _MARGIN - whole.top())
        self.resize(whole.width() + 2 * _MARGIN, whole.height() + 2 * _MARGIN)
        self.update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            in_view = event.rect().adjusted(0, -2 * _MARGIN, 0, 2 * _MARGIN).intersects
            for node, box, parent in self.boxes:
                if node.edge and parent and in_view(box.united(parent)):
                    self._paint_arrow(painter, node.edge.label, parent, box)
            for node, box, _ in (one for one in self.boxes if in_view(one[1])):
                fill, ink = ("accent_soft", "accent_text") if node.children else ("card", "text")
                fill, ink = (fill, ink) if node.edge else ("accent", "white")
                if node.edge and node.edge.fact_id in self.unreviewed:
                    fill, ink = "notice_soft", "notice"
                outline = "accent" if node is self._hovered else "line" if fill == "card" else None
                painting.paint_box(painter, box, fill, box.height() / 2, outline)
                inner = box.adjusted(10, 0, -10, 0)
                painting.paint_line(
                    painter, inner, node.label, self._font(node), ink, painting.CENTRE
                )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = self._node_at(event)
        shapes = Qt.CursorShape
        self.setCursor(shapes.PointingHandCursor if self._hovered else shapes.ArrowCursor)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (node := self._node_at(event)) and node.edge:
            self._graph.picked.emit(node.edge.fact_id)

    def _node_at(self, event: QMouseEvent) -> Node | None:
        point = event.position().toPoint()
        return next(
            (node for node, box, _ in self.boxes if node.edge and box.contains(point)), None
        )

    def _paint_arrow(self, painter: QPainter, text: str, parent: QRect, box: QRect) -> None:
        rightwards = box.center().x() > parent.center().x()
        start = QPointF(parent.right() if rightwards else parent.left(), parent.center().y() + 0.5)
        end = QPointF(box.left() if rightwards else box.right(), box.center().y() + 0.5)
        bend = QPointF(_BEND if rightwards else -_BEND, 0)
        knee = QPointF(start.x(), end.y()) + bend
        path = QPainterPath(start)
        path.cubicTo(start + bend / 2, knee - bend / 2, knee)
        path.lineTo(end)
        ink = colour("accent_text")
        ink.setAlphaF(0.38)
        painter.strokePath(path, QPen(ink, 1.3))
        font = small_font(self.font())
        height = QFontMetrics(font).height()
        left, right = sorted((int(knee.x()), int(end.x())))
        above = QRect(left, int(end.y()) - height - 1, right - left, height)
        painting.paint_line(painter, above, text, font, "muted", painting.CENTRE)

    def _boxes(
        self, node: Node, top: int, line_height: int, parent: QRect | None
    ) -> list[tuple[Node, QRect, QRect | None]]:
        width, height = self._node_width(node), line_height - (7 if parent else -2)
        middle = top + node.line * line_height
        box = QRect(int(node.x - width / 2), int(middle - height / 2), width, height)
        below = (self._boxes(child, top, line_height, box) for child in node.children)
        return [(node, box, parent), *(one for branch in below for one in branch)]

    def _node_width(self, node: Node) -> int:
        width = QFontMetrics(self._font(node)).horizontalAdvance(node.label[:60])
        return min(width, 9 * self.fontMetrics().height()) + (26 if node.edge else 40)

    def _gap(self, node: Node) -> int:
        text = node.edge.label if node.edge else ""
        return _BEND + min(QFontMetrics(small_font(self.font())).horizontalAdvance(text), 130) + 14

    def _font(self, node: Node) -> QFont:
        font = QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold if node.children else QFont.Weight.Normal)
        return font


def _bounds(boxes: Sequence[tuple[Node, QRect, QRect | None]]) -> QRect:
    whole = QRect()
    for _, box, _ in boxes:
        whole = whole.united(box)
    return whole
