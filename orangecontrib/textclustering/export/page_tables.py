"""The page's tables of clusters by group."""

from dataclasses import dataclass

import numpy as np

from ..analysis.groups import SIGNS, ByGroup
from ..base.arrays import Floats, Ints, count_true, largest
from ..base.wording import percent
from ..clusters.bases import Base

_MOST_GROUPS = 12
_LETTERS_ACROSS = 80  # of headings, that a sheet of paper has room for
_LINE_WIDTH, _LINE_HEIGHT = 120, 18  # as in the template


@dataclass(frozen=True)
class Column:
    heading: str
    #: Has only the documents of its groups.
    base: Base | None
    #: Their numbers.
    groups: list[int]
    #: One for each cluster.
    cells: list[str]


@dataclass(frozen=True)
class Table:
    caption: str
    columns: list[Column]
    #: If the columns are periods, the points of each cluster's line over time.
    lines: list[Floats]

    @property
    def is_crowded(self) -> bool:
        """Whether the longest words of the headings are too long to be printed side by side."""
        words = (max(map(len, each.heading.split()), default=0) for each in self.columns)
        return sum(words) > _LETTERS_ACROSS


def group_tables(found: ByGroup) -> tuple[list[Table], int]:
    """Give one table, or one for each outer group, and the number of documents that are in none."""
    *outer, inner = found.groups.columns
    blocks = np.arange(len(found.sizes)).reshape(-1, len(inner.names))
    tables = []
    for place in _largest(found.sizes[blocks].sum(axis=1), any(each.periods for each in outer)):
        caption = f"{outer[0].title}: {outer[0].names[place]}" if outer else ""
        lines = list(map(_points, found.over_time[:, place])) if inner.periods else []
        if columns := _columns(found, blocks[place]):
            tables.append(Table(caption, columns, lines))
    shown = [group for table in tables for each in table.columns for group in each.groups]
    return tables, count_true((found.weights > 0) & ~found.groups.documents(np.array(shown, int)))


def _largest(sizes: Ints, are_periods: bool) -> Ints:
    return np.sort(largest(sizes, len(sizes) if are_periods else _MOST_GROUPS))


def _columns(found: ByGroup, groups: Ints) -> list[Column]:
    """Give a column to each of the largest groups, and pool the others unless they are too few."""

    def column(heading: str, own: Ints, marks: Ints) -> Column:
        rows = found.groups.documents(own)
        base = Base(found.weights[rows])
        shares = base.shares(found.memberships[rows])
        cells = [percent(share) + SIGNS[mark] for share, mark in zip(shares, marks, strict=True)]
        return Column(heading, base, np.ravel(own).tolist(), cells)

    inner = found.groups.columns[-1]
    shown = groups[_largest(found.sizes[groups], bool(inner.periods))]
    shown = shown[~found.are_thin[shown]]
    columns = [column(inner.names[each - groups[0]], each, found.marks[:, each]) for each in shown]
    pooled = np.setdiff1d(groups, shown)
    if found.sizes[pooled].sum() >= found.fewest:
        columns.append(column("Small groups, pooled", pooled, np.zeros(len(found.marks), int)))
    if means := found.means:
        pairs = zip(means.means, found.mean_marks, strict=True)
        cells = ["–" if np.isnan(mean) else f"{mean:,.2f}{SIGNS[mark]}" for mean, mark in pairs]
        columns.insert(0, Column(f"Mean (overall {means.overall:,.2f})", None, [], cells))
    return columns


def _points(shares: Floats) -> Floats:
    """(points, 2) a line from 0 to its own highest share."""
    known = np.flatnonzero(~np.isnan(shares))
    xs = _LINE_WIDTH * known / max(len(shares) - 1, 1)
    ys = -_LINE_HEIGHT * shares[known] / (shares[known].max(initial=0) or 1)
    return np.column_stack((xs, ys)).round()
