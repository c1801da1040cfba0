"""A plot of curves whose points can be clicked."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt, pyqtSignal
from AnyQt.QtGui import QColor

from .plots import LINES, LegendPlot, text_color

_STYLES = (
    (Qt.SolidLine, "o"),
    (Qt.SolidLine, "t"),
    (Qt.DashDotLine, "d"),
    (Qt.DashLine, "s"),
    (Qt.DotLine, "p"),
)


@dataclass(frozen=True)
class Curve:
    title: str
    #: The numbers of a colour and of a style of line.
    color: int
    style: int
    x: list[int]
    y: list[float]
    #: Half the height of a band around the curve.
    spread: list[float] | None
    #: What `point_clicked` gives for each point.
    keys: list[list]


class CurvePlot(LegendPlot):
    point_clicked = pyqtSignal(object)

    def __init__(self, bottom: str) -> None:
        super().__init__(bottom, "")
        self.curves: list[Curve] = []
        self._ring = pg.ScatterPlotItem(size=20, brush=None)
        self._ring.setAcceptedMouseButtons(Qt.NoButton)

    def show_curves(self, curves: list[Curve], left: str) -> None:
        self.curves = curves
        self.clear()
        entries = []
        self.getAxis("left").setLabel(left)
        self._ring.setData([], [])
        self.addItem(self._ring)
        for curve in curves:
            color, (line, symbol) = (
                QColor(LINES[curve.color % len(LINES)]),
                _STYLES[curve.style % len(_STYLES)],
            )
            if curve.spread is not None and len(curve.x) > 1:
                edges = (np.add(curve.y, sign * np.array(curve.spread)) for sign in (-1, 1))
                band = QColor(color.red(), color.green(), color.blue(), 45)
                self.addItem(
                    pg.FillBetweenItem(*(pg.PlotCurveItem(curve.x, y) for y in edges), band)
                )
            item = self.plot(
                curve.x, curve.y, pen=pg.mkPen(color, width=2, style=line), antialias=True,
                symbol=symbol, symbolSize=9, symbolBrush=color, symbolPen=None,
            )  # fmt: skip
            item.sigPointsClicked.connect(
                lambda _, points, *__, of=curve: self._clicked(of, points)
            )
            entries.append((item, curve.title))
        self.list_beside(entries)
        self.tick_at(sorted({x for curve in curves for x in curve.x}))

    def mark(self, key: list) -> None:
        """Ring the point whose key starts so."""
        places = [
            (x, y)
            for curve in self.curves
            for x, y, own in zip(curve.x, curve.y, curve.keys, strict=True)
            if key and own[: len(key)] == key
        ]
        self._ring.setData(pos=places, pen=pg.mkPen(text_color(self), width=2))

    def _clicked(self, curve: Curve, points: Any) -> None:
        self.point_clicked.emit(curve.keys[points[0].index()])
