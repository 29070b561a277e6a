"""Laying triples out as a mind map. Each leaf has a line of its own, so labels never overlap."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from desktop_chat.core.facts import Edge

_MOST_DEPTH = 3


@dataclass(slots=True)
class Node:
    label: str
    edge: Edge | None
    """The arrow that leads here; a root has none."""
    children: list["Node"] = field(default_factory=list)
    x: float = 0
    """Of its centre, from the root's."""
    line: float = 0

    @property
    def lines(self) -> int:
        return sum(child.lines for child in self.children) or 1

    def walk(self) -> list["Node"]:
        return [self, *(node for child in self.children for node in child.walk())]


def grow_trees(edges: Sequence[Edge]) -> list[Node]:
    """Every edge appears once. A node that several edges reach branches under the first only."""
    leaving = defaultdict(list)
    for edge in sorted(edges, key=lambda edge: edge.label):
        leaving[edge.source].append(edge)
    targets = {edge.target for edge in edges}

    def grow(label: str, edge: Edge | None, depth: int) -> Node:
        onward = leaving.pop(label, []) if depth < _MOST_DEPTH else []
        return Node(label, edge, [grow(one.target, one, depth + 1) for one in onward])

    trees = []
    while leaving:
        root = min(leaving, key=lambda name: (name != "You", name in targets, -len(leaving[name])))
        trees.append(grow(root, None, 0))
    return trees


def place(
    root: Node, width_of: Callable[[Node], float], gap_of: Callable[[Node], float], sides: int
) -> int:
    """Position a tree on one side of its root or on two, and return its height in lines.

    `gap_of` is the room that the label on a node's arrow needs.
    """
    right: list[Node] = []
    left: list[Node] = []
    for child in sorted(root.children, key=lambda child: not child.children):
        fits_right = sum(one.lines for one in right) < root.lines / sides
        (right if fits_right else left).append(child)
    height = sum(one.lines for one in right)

    def spread(parent: Node, children: list[Node], direction: int) -> None:
        line = parent.line - sum(child.lines for child in children) / 2
        gap = max(map(gap_of, children), default=0)
        for child in children:
            child.x = parent.x + direction * (width_of(parent) / 2 + gap + width_of(child) / 2)
            child.line = line + child.lines / 2
            line += child.lines
            spread(child, child.children, direction)

    root.x, root.line = 0, height / 2
    spread(root, right, 1)
    spread(root, left, -1)
    return height
