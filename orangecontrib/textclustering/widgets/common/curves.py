"""A plot of curves whose points can be clicked."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt, pyqtSignal
from AnyQt.QtGui import QColor, QPen
from AnyQt.QtWidgets import QGraphicsTextItem

from ...analysis.runs import Curve
from ...analysis.sweep import Setup
from .plots import LINES, StillPlot, text_color

#: Their numbers share no factor, so that 40 curves differ in one of the two, with no colour at all.
#: The next 40 have filled symbols. Dashes are lengths of line and of gap.
_SYMBOLS = ("o", "t1", "s", "d", "t", "x", "star", "+")
_DASHES = ((), (4, 3), (0.5, 2), (5, 3, 0.5, 3), (10, 4))
#: Baselines are thin and grey, and have no symbol.
_BASELINE_DASHES = ((), (6, 4))


def style_of(number: int) -> tuple[str, tuple[float, ...], bool]:
    """Give a curve's symbol, its dashes, and whether the symbol is filled."""
    is_filled = number // (len(_SYMBOLS) * len(_DASHES)) % 2 == 1
    return _SYMBOLS[number % len(_SYMBOLS)], _DASHES[number % len(_DASHES)], is_filled


class CurvePlot(StillPlot):
    """Its caption and legend are saved with it. The legend stands beside it, and hides nothing."""

    point_clicked = pyqtSignal(object)

    def __init__(self) -> None:
        super().__init__("Clusters", "")
        self._margin = pg.GraphicsWidget()
        self.plotItem.layout.addItem(self._margin, 2, 3)
        self._legend = pg.LegendItem(verSpacing=-6)
        self._legend.setParentItem(self._margin)
        self.caption = QGraphicsTextItem(self.plotItem)
        self.plotItem.geometryChanged.connect(self._place_caption)
        self.show_curves([])

    def show_curves(
        self,
        curves: Sequence[Curve],
        baselines: Sequence[Curve] = (),
        left: str = "",
        title: str = "",
        caption: str = "",
    ) -> None:
        self.curves = curves
        self.baselines = baselines
        self.clear()
        self.getAxis("left").setLabel(left)
        self.setTitle(escape(title) or None, color=text_color(self))
        self.caption.setPlainText(caption)
        self.caption.setDefaultTextColor(text_color(self))
        self._place_caption()
        numbers = sorted({x for curve in curves for x in curve.x})
        self._legend.clear()
        self._legend.setLabelTextColor(text_color(self))
        for number, curve in enumerate(curves):
            self._legend.addItem(self._draw(curve, number), escape(curve.title))
        for curve, dashes in zip(baselines, _BASELINE_DASHES, strict=False):
            points = curve.x, curve.y
            if len(curve.x) == 1:  # one point would make no line
                points = [numbers[0] - 1, numbers[-1] + 1], curve.y * 2
            line = self.plot(*points, pen=_pen("grey", 1, dashes))
            self._legend.addItem(line, escape(curve.title))
        self._legend.adjustSize()  # or its rows would grow with their number
        width_of = self.fontMetrics().horizontalAdvance
        widths = [width_of(curve.title) + 55 for curve in (*curves, *baselines)]
        self._margin.setFixedWidth(max(widths, default=0))
        self.tick_at(numbers)

    def mark(self, setup: Setup) -> None:
        """Ring the point that a run belongs to."""
        places = [
            (x, y)
            for curve in self.curves
            for x, y, key in zip(curve.x, curve.y, curve.keys, strict=True)
            if key._replace(restart=setup.restart) == setup
        ]
        ring = pg.ScatterPlotItem(pos=places, size=20, brush=None, pen=_pen(text_color(self), 2))
        ring.setAcceptedMouseButtons(Qt.NoButton)
        self.addItem(ring)

    def _draw(self, curve: Curve, number: int) -> pg.PlotDataItem:
        color = LINES[number % len(LINES)]
        symbol, dashes, is_filled = style_of(number)
        x, y, spread = np.nan_to_num([curve.x, curve.y, curve.spread])
        if spread.any():
            self.addItem(pg.ErrorBarItem(x=x, y=y, height=2 * spread, pen=_pen(color, 1)))
        # Hollow symbols stay in sight where curves coincide.
        item = self.plot(
            x, y, pen=_pen(color, 2, dashes), antialias=True, symbol=symbol, symbolSize=11,
            symbolBrush=color if is_filled else None, symbolPen=_pen(color, 1.5),
        )  # fmt: skip
        item.sigPointsClicked.connect(
            lambda _, points, *__: self.point_clicked.emit(curve.keys[points[0].index()])
        )
        return item

    def _place_caption(self) -> None:
        size = self.plotItem.size()
        self.caption.setTextWidth(size.width())
        height = min(self.caption.boundingRect().height(), size.height() / 2)
        self.plotItem.layout.setContentsMargins(1, 1, 1, height)
        self.caption.setY(size.height() - height)


def _pen(color: QColor | str, width: float, dashes: Sequence[float] = ()) -> QPen:
    return pg.mkPen(color, width=width, dash=list(dashes) or None)
