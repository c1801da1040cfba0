"""Lay out a map of clusters: those that share documents lie close, and no labels collide."""

import textwrap
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.sparse.csgraph import shortest_path

from ..base.arrays import Floats, Ints, largest

#: The room for a label, in pixels. Whoever draws it must keep it within its width.
LINE_HEIGHT = 15
_CHARACTER_WIDTH = 7
_GAP = 10
_MARGIN = 25
_LINE_LENGTH = 17  # characters
_MAX_LINES = 5
_LINKS_PER_CLUSTER = 2
_LINKS_TRIED = 5
_BENDS = np.array([0, 0.15, -0.15, 0.3, -0.3, 0.5, -0.5, 0.7, -0.7])  # of a line's length
_TRIES = 200  # places at once
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True)
class Node:
    """A disc at (x, y), with its label centred below it."""

    x: float
    y: float
    radius: float
    lines: list[str]
    label_width: float


@dataclass(frozen=True)
class Link:
    first: int
    second: int
    shared: int
    #: Pixels.
    width: float
    #: The control point of its quadratic curve.
    bend: list[float]


@dataclass(frozen=True)
class ClusterMap:
    nodes: list[Node]
    links: list[Link]
    #: The left, top, width and height of all of it.
    box: list[int]


def lay_out(names: list[str], shared: Ints, former: Mapping[int, Node] | None = None) -> ClusterMap:
    """`shared` counts the documents in each two clusters; its diagonal has the sizes.

    Clusters with a `former` node keep its place, if there is still room.
    """
    sizes = shared.diagonal()
    radii = 5 + (32 if len(names) <= 12 else 20) * np.sqrt(sizes / max(sizes.max(), 1))
    labels = [
        textwrap.wrap(name, _LINE_LENGTH, max_lines=_MAX_LINES, placeholder="…") or [""]
        for name in names
    ]
    widths = [max(map(_width, lines)) for lines in labels]
    label_heights = LINE_HEIGHT * np.array(list(map(len, labels)))
    boxes = np.column_stack((np.maximum(widths, 2 * radii), 2 * radii + label_heights)) + _GAP
    wishes = _wished_places(shared, boxes)
    priorities = sizes.astype(float)
    for cluster, node in (former or {}).items():
        wishes[cluster] = node.x, node.y + label_heights[cluster] / 2
        boxes[cluster] -= 0.9 * _GAP  # so that a little growth pushes nothing aside
        priorities[cluster] += 2 * sizes.max()
    centres = _without_collisions(wishes, boxes, largest(priorities))
    discs = np.column_stack((centres[:, 0], centres[:, 1] - label_heights / 2, radii))
    nodes = list(map(Node, *discs.T.tolist(), labels, widths))
    corner = (centres - boxes / 2).min(axis=0) - _MARGIN
    extent = (centres + boxes / 2).max(axis=0) + _MARGIN - corner
    return ClusterMap(nodes, _links(shared, discs), list(map(round, (*corner, *extent))))


def _width(line: str) -> float:
    wide = sum(
        2 if unicodedata.east_asian_width(c) in "WF" else 1.3 if c.isupper() else 1 for c in line
    )
    return _CHARACTER_WIDTH * (wide + 1)


def _links(shared: Ints, discs: Floats) -> list[Link]:
    """Give each cluster's strongest links, of those that can be led past all other clusters."""
    others = shared - np.diag(shared.diagonal())
    links: dict[tuple[int, int], Link] = {}
    for cluster, row in enumerate(others):
        n_found = 0
        for other in largest(row, _LINKS_TRIED).tolist():
            pair = min(cluster, other), max(cluster, other)
            if row[other] and n_found < _LINKS_PER_CLUSTER and (bend := _clear_bend(discs, *pair)):
                links[pair] = Link(*pair, row[other], 1 + 9 * row[other] / others.max(), bend)
                n_found += 1
    return sorted(links.values(), key=lambda link: -link.shared)


def _clear_bend(discs: Floats, first: int, second: int) -> list[float]:
    """Give the control point of the straightest curve that touches no third disc, if any does."""
    start, end = discs[[first, second], :2]
    third = np.delete(discs, [first, second], axis=0)
    bends = (start + end) / 2 + _BENDS[:, None] * (end - start)[::-1] * (1, -1)
    t = np.linspace(0, 1, int(np.linalg.norm(end - start) / 5) + 2)[:, None, None]
    points = (1 - t) ** 2 * start + 2 * t * (1 - t) * bends + t**2 * end
    gaps = np.linalg.norm(points[:, :, None] - third[:, :2], axis=3) - third[:, 2]
    return next(iter(bends[(gaps > 7).all(axis=(0, 2))].tolist()), [])


def _wished_places(shared: Ints, boxes: Floats) -> Floats:
    """Classical scaling of the paths between clusters, spread evenly over a square."""
    sizes = np.maximum(shared.diagonal(), 1).astype(float)
    distances = shortest_path(1.1 - (shared / np.sqrt(np.outer(sizes, sizes))) ** 0.3) ** 2
    centring = np.eye(len(shared)) - 1 / len(shared)
    axes = np.linalg.eigh(-centring @ distances @ centring)[1][:, ::-1]
    places = np.column_stack((axes, axes))[:, :2].round(9)
    ranks = places.argsort(axis=0, kind="stable").argsort(axis=0, kind="stable")
    return (ranks / len(shared) - 0.5) * np.sqrt(1.7 * boxes.prod(axis=1).sum())


def _without_collisions(wishes: Floats, boxes: Floats, order: Ints) -> Floats:
    """Put each box at the first free place on a spiral around where it wishes to be."""
    places = wishes.copy()
    for done, box in enumerate(order):
        placed = order[:done]
        for first in count(0, _TRIES):
            turns = first + np.arange(_TRIES)
            angles = turns * _GOLDEN_ANGLE
            tries = wishes[box] + (6 * np.sqrt(turns) * [np.cos(angles), np.sin(angles)]).T
            apart = abs(tries[:, None] - places[placed]) >= (boxes[box] + boxes[placed]) / 2
            if len(free := tries[apart.any(axis=2).all(axis=1)]):
                places[box] = free[0]
                break
    return places
