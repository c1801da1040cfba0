"""Ranked bars for groups, lines for time, and means for a number."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt

from ...analysis.groups import ByGroup
from ...base.arrays import Floats, count_true, largest
from ...base.wording import snippet
from ..common.plots import BAR, LINES, LegendPlot, text_color

_MOST_BARS, _MOST_LINES = 300, 6
_LEAST_HEIGHT = 150  # pixels
_IN_SIGHT = 10  # bars; with more, the scale is also above them


class Chart(LegendPlot):
    def __init__(self) -> None:
        super().__init__("", "")

    def draw(self, found: ByGroup | None, clusters: list[int], of_means: bool = False) -> None:
        """Of some clusters; with none, of those that differ most."""
        self.clear()
        self.list_beside([])
        self.setTitle(None)
        self.setMinimumHeight(_LEAST_HEIGHT)
        self.resize(self.width(), _LEAST_HEIGHT)  # its scroll area then stretches it anew
        self.hideAxis("top")
        for side in ("left", "bottom"):
            self.getAxis(side).setTicks(None)
            self.getAxis(side).setLabel("")
        if found is None:
            return
        spread = np.nan_to_num(np.abs(found.shares - found.shares_elsewhere)) * found.sizes
        telling = largest((spread * (0.01 + abs(found.marks))).sum(axis=1), _MOST_LINES).tolist()
        if of_means and found.means is not None:
            self._means(found)
        elif found.groups.kind == "time":
            shown = (clusters or telling[:4])[:_MOST_LINES]
            names = [found.clustering.names[cluster] for cluster in shown]
            self._lines(found, found.groups.periods, names, found.over_time[shown, 0])
        elif any(part.periods for part in found.groups.parts):
            self._groups_over_time(found, (clusters or telling)[0])
        else:
            self._groups(found, (clusters or telling)[0])
        self.enableAutoRange()

    def _groups(self, found: ByGroup, cluster: int) -> None:
        shown = largest(found.sizes, min(_MOST_BARS, count_true(~found.are_thin)))
        shown = shown[largest(found.shares[cluster, shown], len(shown))]
        ends = 100 * np.array([each[cluster, shown] for each in (found.shares, *found.intervals)])
        self._bars([found.groups.names[g] for g in shown], ends, 0)
        self._overall(100 * found.overall[cluster])
        self.setTitle(escape(snippet(found.clustering.names[cluster], 70)), color=text_color(self))
        some = ". The smallest groups are not drawn" * (len(shown) < count_true(found.sizes))
        self.getAxis("bottom").setLabel(
            f"% of the group, with a 95 % interval; dashed: of all{some}"
        )

    def _means(self, found: ByGroup) -> None:
        assert found.means is not None
        means, margins, names = (
            found.means.means,
            np.nan_to_num(found.means.margins),
            found.clustering.names,
        )
        shown = largest(
            found.clustering.sizes * ~np.isnan(means), min(_MOST_BARS, (~np.isnan(means)).sum())
        )
        shown = shown[largest(means[shown], len(shown))]
        ends = np.array([means, means - margins, means + margins])[:, shown]
        self._bars([names[c] for c in shown], ends, found.means.overall)
        self._overall(found.means.overall)
        some = f". The {_MOST_BARS} largest clusters" * (len(names) > _MOST_BARS)
        title = f"Mean {escape(found.groups.title)}, with a 95 % interval; dashed: overall{some}"
        self.setTitle(title, color=text_color(self))

    def _bars(self, names: list[str], ends: Floats, base: float) -> None:
        places, (values, low, high) = -np.arange(len(names)), ends
        self.setMinimumHeight((len(names) + 6) * (self.fontMetrics().height() + 1))  # it scrolls
        self.showAxis("top", len(names) > _IN_SIGHT)
        if len(names):
            self.addItem(
                pg.BarGraphItem(
                    x0=np.minimum(values, base),
                    width=abs(values - base),
                    y=places,
                    height=0.6,
                    brush=BAR,
                    pen=None,
                )
            )
            self.addItem(
                pg.ErrorBarItem(
                    x=values,
                    y=places,
                    left=values - low,
                    right=high - values,
                    beam=0.2,
                    pen=text_color(self),
                )
            )
        self.getAxis("left").setTicks(
            [[(y, snippet(name, 34)) for y, name in zip(places, names, strict=True)]]
        )

    def _overall(self, value: float) -> None:
        if np.isfinite(value):
            self.addItem(pg.InfiniteLine(value, pen=pg.mkPen(text_color(self), style=Qt.DashLine)))

    def _groups_over_time(self, found: ByGroup, cluster: int) -> None:
        outer, inner = found.groups.parts
        groups, time = (outer, inner) if inner.periods else (inner, outer)
        shown = np.sort(largest(groups.sizes, _MOST_LINES))
        names = [groups.names[group] for group in shown]
        self._lines(found, time.periods, names, found.over_time[cluster, shown])
        some = f" (the {_MOST_LINES} largest groups)" * (len(groups.names) > _MOST_LINES)
        title = escape(snippet(found.clustering.names[cluster], 70)) + some
        self.setTitle(title, color=text_color(self))

    def _lines(
        self, found: ByGroup, periods: Sequence[str], names: list[str], shares: Floats
    ) -> None:
        entries = []
        for name, own, color in zip(names if periods else [], shares, LINES, strict=False):
            if np.isnan(own).all():
                continue
            line = self.plot(
                100 * own, connect="finite", pen=pg.mkPen(color, width=2), antialias=True,
                symbol="o", symbolSize=6, symbolBrush=color, symbolPen=None,
            )  # fmt: skip
            entries.append((line, snippet(name, 34)))
        self.list_beside(entries)
        self.getAxis("bottom").setTicks([list(enumerate(periods))[:: len(periods) // 4 + 1]])
        if np.isnan(shares).any() and (found.are_thin & (found.sizes > 0)).any():
            self.getAxis("bottom").setLabel("Periods with very few documents are not drawn")
        self.getAxis("left").setLabel("% of the period's documents")
