"""A plot of curves whose points can be clicked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt, pyqtSignal
from AnyQt.QtGui import QColor, QPen

from .plots import LINES, LegendPlot, text_color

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


@dataclass(frozen=True)
class Curve:
    title: str
    x: list[int]
    y: list[float]
    #: Half the height of a band around the curve.
    spread: Sequence[float] = ()
    #: What `point_clicked` gives for each point.
    keys: Sequence[list] = ()


class CurvePlot(LegendPlot):
    point_clicked = pyqtSignal(object)

    def __init__(self, bottom: str) -> None:
        super().__init__(bottom, "")
        self.curves: list[Curve] = []
        self.baselines: Sequence[Curve] = []
        self._ring = pg.ScatterPlotItem(size=20, brush=None)
        self._ring.setAcceptedMouseButtons(Qt.NoButton)

    def show_curves(
        self, curves: list[Curve], left: str, baselines: Sequence[Curve] = (), title: str = ""
    ) -> None:
        self.curves, self.baselines = curves, baselines
        self.clear()
        self.getAxis("left").setLabel(left)
        self.setTitle(escape(title) or None, color=text_color(self))
        self._ring.setData([], [])
        self.addItem(self._ring)
        numbers = sorted({x for curve in curves for x in curve.x})
        entries = [(self._draw(curve, number), curve.title) for number, curve in enumerate(curves)]
        for curve, dashes in zip(baselines, _BASELINE_DASHES, strict=False):
            x, y = list(map(float, curve.x)), curve.y
            if len(x) == 1:  # one point would make no line
                x, y = [numbers[0] - 0.5, numbers[-1] + 0.5], y * 2
            entries.append((self.plot(x, y, pen=_pen(QColor("grey"), 1, dashes)), curve.title))
        self.list_beside(entries)
        self.tick_at(numbers)

    def _draw(self, curve: Curve, number: int) -> pg.PlotDataItem:
        color, (symbol, dashes, is_filled) = QColor(LINES[number % len(LINES)]), style_of(number)
        x, y, spread = np.array(curve.x), np.array(curve.y), np.array(curve.spread)
        if spread.any():
            self.addItem(pg.ErrorBarItem(x=x, y=y, height=2 * spread, pen=_pen(color, 1, ())))
        # Hollow symbols stay in sight where curves coincide.
        item = self.plot(
            x, y, pen=_pen(color, 2, dashes), antialias=True, symbol=symbol, symbolSize=11,
            symbolBrush=color if is_filled else None, symbolPen=_pen(color, 1.5, ()),
        )  # fmt: skip
        item.sigPointsClicked.connect(lambda _, points, *__: self._clicked(curve, points))
        return item

    def mark(self, is_chosen: Callable[[list], bool]) -> None:
        """Ring the points whose keys are chosen."""
        places = [
            (x, y)
            for curve in self.curves
            for x, y, key in zip(curve.x, curve.y, curve.keys, strict=True)
            if is_chosen(key)
        ]
        self._ring.setData(pos=places, pen=pg.mkPen(text_color(self), width=2))

    def _clicked(self, curve: Curve, points: Any) -> None:
        self.point_clicked.emit(curve.keys[points[0].index()])


def _pen(color: QColor, width: float, dashes: Sequence[float]) -> QPen:
    return pg.mkPen(color, width=width, dash=list(dashes) or None)
