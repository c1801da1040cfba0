"""Lay out a map of clusters: those that share documents lie close, and no labels collide."""

import textwrap
import unicodedata
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import shortest_path

from ..arrays import Floats, Ints, largest

#: The room for a label, in pixels. Whoever draws it must keep it within its width.
LINE_HEIGHT = 15
_CHARACTER_WIDTH, _LINE_LENGTH, _MAX_LINES, _GAP = 7, 16, 3, 10
_LINKS_PER_CLUSTER = 2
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


@dataclass(frozen=True)
class ClusterMap:
    nodes: list[Node]
    links: list[Link]


def lay_out(names: list[str], shared: Ints) -> ClusterMap:
    """`shared` counts the documents in each two clusters; its diagonal has the sizes."""
    sizes = shared.diagonal()
    radii = 5 + (40 if len(names) <= 20 else 22) * np.sqrt(sizes / max(sizes.max(), 1))
    labels = [
        textwrap.wrap(name, _LINE_LENGTH, max_lines=_MAX_LINES, placeholder="…") or [""]
        for name in names
    ]
    widths = np.array([max(map(_width, lines)) for lines in labels])
    heights = 2 * radii + LINE_HEIGHT * np.array([len(lines) for lines in labels])
    boxes = np.column_stack((np.maximum(widths, 2 * radii), heights)) + _GAP
    centres = _without_collisions(_wished_places(shared, boxes), boxes, largest(sizes, len(sizes)))
    ys = centres[:, 1] - heights / 2 + radii
    nodes = map(Node, centres[:, 0].tolist(), ys.tolist(), radii.tolist(), labels, widths.tolist())
    return ClusterMap(list(nodes), _links(shared))


def _width(line: str) -> float:
    wide = sum(
        2 if unicodedata.east_asian_width(c) in "WF" else 1.3 if c.isupper() else 1 for c in line
    )
    return _CHARACTER_WIDTH * (wide + 1)


def _links(shared: Ints) -> list[Link]:
    """Each cluster's strongest links, so that one with any overlap never stands alone."""
    others = shared - np.diag(shared.diagonal())
    drawn = np.zeros(shared.shape, bool)
    for cluster, row in enumerate(others):
        drawn[cluster, largest(row, _LINKS_PER_CLUSTER)] = True
    firsts, seconds = np.nonzero(np.triu((drawn | drawn.T) * others))
    counts = shared[firsts, seconds]
    return [
        Link(
            int(firsts[i]), int(seconds[i]), int(counts[i]), 1 + 9 * float(counts[i] / counts.max())
        )
        for i in largest(counts, len(counts))
    ]


def _wished_places(shared: Ints, boxes: Floats) -> Floats:
    """Classical scaling of the paths between clusters, spread evenly over a square."""
    sizes = np.maximum(shared.diagonal(), 1)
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
        placed, first = order[:done], 0
        while True:
            turns = np.arange(first, first + 200)
            angles = turns * _GOLDEN_ANGLE
            tries = wishes[box] + (6 * np.sqrt(turns) * [np.cos(angles), np.sin(angles)]).T
            apart = np.abs(tries[:, None] - places[placed]) >= (boxes[box] + boxes[placed]) / 2
            free = np.flatnonzero(apart.any(axis=2).all(axis=1))
            if len(free):
                places[box] = tries[free[0]]
                break
            first += 200
    return places
