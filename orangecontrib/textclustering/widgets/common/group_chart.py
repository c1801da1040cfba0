"""Draws a chart of clusters by group."""

from html import escape

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt

from ...analysis.charts import Bars, Lines
from ...base.wording import snippet
from .plots import BAR, LINES, LegendPlot, text_color

_LEAST_HEIGHT = 150  # pixels
_IN_SIGHT = 10  # bars; with more, the scale is also above them
_TITLE_LENGTH = 90
_NAME_LENGTH = 34


class GroupChart(LegendPlot):
    def draw(self, chart: Bars | Lines | None) -> None:
        self.clear()
        self.list_beside([])
        self.setTitle(None)
        self.setMinimumHeight(_LEAST_HEIGHT)
        self.resize(self.width(), _LEAST_HEIGHT)  # its scroll area then stretches it anew
        self.hideAxis("top")
        for side in ("left", "bottom"):
            self.getAxis(side).setTicks(None)
            self.setLabel(side, "")
        if chart is None:
            return
        self.setTitle(escape(snippet(chart.title, _TITLE_LENGTH)) or None, color=text_color(self))
        self.setLabel("bottom", chart.caption)
        if isinstance(chart, Lines):
            self._draw_lines(chart)
        elif chart.names:
            self._draw_bars(chart)
        self.enableAutoRange()

    def _draw_bars(self, chart: Bars) -> None:
        values, low, high = chart.ends
        places = -np.arange(len(values))
        self.setMinimumHeight((len(values) + 7) * (self.fontMetrics().height() + 1))  # it scrolls
        if len(values) > _IN_SIGHT:
            self.setLabel("top", chart.caption)
        left = np.minimum(values, chart.origin)
        width = abs(values - chart.origin)
        self.addItem(
            pg.BarGraphItem(x0=left, width=width, y=places, height=0.6, brush=BAR, pen=None)
        )
        ink = text_color(self)
        self.addItem(
            pg.ErrorBarItem(
                x=values, y=places, left=values - low, right=high - values, beam=0.2, pen=ink
            )
        )
        self.addLine(chart.overall, pen=pg.mkPen(ink, style=Qt.DashLine))
        names = (snippet(name, _NAME_LENGTH) for name in chart.names)
        self.getAxis("left").setTicks([list(zip(places, names, strict=True))])

    def _draw_lines(self, chart: Lines) -> None:
        entries = []
        for (name, shares), color in zip(chart.shares.items(), LINES, strict=False):
            line = self.plot(
                shares, connect="finite", pen=pg.mkPen(color, width=2), antialias=True,
                symbol="o", symbolSize=6, symbolBrush=color, symbolPen=None,
            )  # fmt: skip
            entries.append((line, snippet(name, _NAME_LENGTH)))
        self.list_beside(entries)
        ticks = list(enumerate(chart.periods))
        self.getAxis("bottom").setTicks([ticks[:: len(ticks) // 4 + 1]])
        self.setLabel("left", "% of the period's documents")
