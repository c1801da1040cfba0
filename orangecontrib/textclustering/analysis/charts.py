"""What a chart of clusters by group shows: ranked bars, or lines over time."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, count_true, largest
from .groups import ByGroup

_MOST_BARS = 300
_MOST_LINES = 6
_USUAL_LINES = 4


class Bars(NamedTuple):
    title: str
    caption: str
    names: list[str]
    #: (3, bars) each one's value, and the ends of its interval.
    ends: Floats
    #: The value that the bars start from.
    origin: float
    overall: float


class Lines(NamedTuple):
    title: str
    caption: str
    periods: tuple[str, ...]
    #: By the name of each line, its per cent in each period.
    shares: dict[str, Floats]


def chart_of(found: ByGroup, clusters: list[int]) -> Bars | Lines:
    """Chart some clusters. With none, chart the means, or else the clusters that differ most."""
    names = found.clustering.names
    if (means := found.means) and not clusters:
        ends = means.means + np.outer([0, -1, 1], np.nan_to_num(means.margins))
        shown = _ranked(means.means, found.clustering.sizes * ~np.isnan(means.means))
        title = f"Mean {found.groups.title}"
        caption = "With a 95 % interval; dashed: overall"
        if len(names) > _MOST_BARS:
            caption += f". The {_MOST_BARS} largest clusters"
        names = [names[each] for each in shown]
        return Bars(title, caption, names, ends[:, shown], means.overall, means.overall)
    gaps = np.nan_to_num(abs(found.shares - found.shares_elsewhere)) * found.sizes
    scores = (gaps * (0.01 + abs(found.marks))).sum(axis=1)
    clusters = clusters[:_MOST_LINES] or largest(scores, _USUAL_LINES).tolist()
    if any(each.periods for each in found.groups.columns):
        return _lines(found, clusters)
    return _shares(found, clusters[0])


def _shares(found: ByGroup, cluster: int) -> Bars:
    shown = _ranked(found.shares[cluster], found.sizes * ~found.are_thin)
    ends = 100 * np.array([each[cluster, shown] for each in (found.shares, *found.intervals)])
    caption = "% of the group, with a 95 % interval; dashed: of all"
    if len(shown) < count_true(found.sizes):
        caption += ". The smallest groups are not drawn"
    names = [found.groups.names[each] for each in shown]
    return Bars(
        found.clustering.names[cluster], caption, names, ends, 0, 100 * found.overall[cluster]
    )


def _lines(found: ByGroup, clusters: list[int]) -> Lines:
    """Give a line to each cluster; if time is crossed with groups, to those of the first one."""
    *others, time = sorted(found.groups.columns, key=lambda each: bool(each.periods))
    names = found.clustering.names
    shares = 100 * found.over_time
    title = ""
    lines = {names[each]: shares[each, 0] for each in clusters}
    for groups in others:
        title = names[clusters[0]]
        shown = np.sort(largest(groups.sizes, _MOST_LINES))
        lines = {groups.names[each]: shares[clusters[0], each] for each in shown}
        if len(shown) < len(groups.names):
            title += f" (the {_MOST_LINES} largest groups)"
    has_gaps = found.sizes[found.are_thin].any()
    caption = "Periods with very few documents are not drawn" if has_gaps else ""
    lines = {name: own for name, own in lines.items() if not np.isnan(own).all()}
    return Lines(title, caption, time.periods, lines)


def _ranked(values: Floats, sizes: Ints) -> Ints:
    """Give the positions of the largest that are not empty, the highest value first."""
    shown = largest(sizes, min(_MOST_BARS, count_true(sizes)))
    return shown[largest(values[shown], len(shown))]
