"""The picture of points, centres and regions."""

from collections import defaultdict
from functools import cache

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QRectF, Qt, pyqtSignal
from AnyQt.QtGui import QColor, QPainterPath

from ...base.arrays import Bools, Floats
from ...base.clustering import numbered
from ...okm.stepping import State
from .plots import StillPlot, default_colors, text_color


@cache
def _wedge(place: int, count: int) -> QPainterPath:
    """One slice of a point that is in several clusters."""
    path = QPainterPath()
    path.arcTo(QRectF(-0.5, -0.5, 1, 1), 90 + 360 * place / count, 360 / count)
    path.closeSubpath()
    return path


def _stripes(regions: Bools, colors: list[QColor]) -> np.ndarray:
    """An image in which a region of several clusters is striped in their colours."""
    x, y = np.indices(regions.shape[:2])
    turn = (x + y) // 3 % regions.sum(axis=2)
    cluster = (regions.cumsum(axis=2) > turn[:, :, None]).argmax(axis=2)
    return np.array([[*color.getRgb()[:3], 60] for color in colors], np.uint8)[cluster]


class Plane(StillPlot):
    """Centres can be dragged, and points clicked."""

    centres_moved = pyqtSignal(list)
    point_clicked = pyqtSignal(int)

    def __init__(self) -> None:
        super().__init__("", "")
        self.setAspectLocked()
        self.targets: list[pg.TargetItem] = []
        self._regions = pg.ImageItem(axisOrder="col-major")
        self.points = pg.ScatterPlotItem(size=11, brush=None)
        self.points.sigClicked.connect(lambda _, hit, *__: self.point_clicked.emit(hit[0].index()))
        self._image = pg.PlotDataItem()

    def draw(
        self, title: str, state: State, regions: Bools, corners: Floats, point: int | None
    ) -> None:
        rows = state.costs.rows
        ink = text_color(self)
        colors = default_colors(len(state.costs.centres))
        self.clear()
        self.setTitle(title, color=ink)
        self._regions.setImage(_stripes(regions, colors), levels=(0, 255))
        self._regions.setRect(QRectF(*corners[0], *np.ptp(corners, axis=0)))
        self.addItem(self._regions)
        self._draw_slices(rows, state.memberships, colors)
        self.points.setData(pos=rows, pen=pg.mkPen(ink, width=0.5))
        self.addItem(self.points)
        self.targets = list(map(self._target, numbered(len(colors)), state.costs.centres, colors))
        if point is not None:
            image = state.image(point)
            ends = np.array([rows[point]] if image is None else [rows[point], image])
            self._image.setData(
                ends, pen=pg.mkPen(ink, width=2, style=Qt.DashLine), symbolSize=19,
                symbol=["o", "star"][: len(ends)], symbolPen=pg.mkPen(ink, width=2),
                symbolBrush=None,
            )  # fmt: skip
            self.addItem(self._image)
        self.setRange(xRange=corners[:, 0], yRange=corners[:, 1], padding=0)

    def _draw_slices(self, rows: Floats, memberships: Bools, colors: list[QColor]) -> None:
        counts = memberships.sum(axis=1)
        places = memberships.cumsum(axis=1) - 1
        alike = defaultdict(list)
        for row, cluster in np.argwhere(memberships):
            alike[cluster, int(places[row, cluster]), int(counts[row])].append(rows[row])
        for (cluster, place, count), points in alike.items():
            symbol = "o" if count == 1 else _wedge(place, count)
            slices = pg.ScatterPlotItem(
                pos=np.array(points), symbol=symbol, size=11, brush=colors[cluster], pen=None
            )
            slices.setAcceptedMouseButtons(Qt.NoButton)
            self.addItem(slices)

    def _target(self, name: str, centre: Floats, color: QColor) -> pg.TargetItem:
        pen = pg.mkPen(text_color(self), width=2)
        ground = self.palette().base().color()
        target = pg.TargetItem(
            tuple(centre), size=20, symbol="s", pen=pen, brush=color, hoverBrush=color.lighter(120),
            label=name, labelOpts={"color": text_color(self), "offset": (14, 0), "fill": ground},
        )  # fmt: skip
        target.setZValue(10)
        target.sigPositionChangeFinished.connect(self._moved)
        self.addItem(target)
        return target

    def _moved(self) -> None:
        self.centres_moved.emit([[target.pos().x(), target.pos().y()] for target in self.targets])
