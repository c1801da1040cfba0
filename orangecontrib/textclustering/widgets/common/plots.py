"""Colours and plots that follow Orange's palette, light or dark."""

from collections.abc import Sequence
from html import escape
from typing import Any

import pyqtgraph as pg
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import QWidget
from Orange.widgets.visualize.utils.plotutils import AxisItem, PlotWidget

from ...base.clustering import Clustering
from ...base.colors import palette

BAR = "#4c9be8"
#: They can be told apart on light and on dark.
LINES = ("#3a8fd9", "#e8762c", "#35a853", "#d6455d", "#9a6fd0", "#a98a1f", "#2aa8a8")


def default_colors(count: int) -> list[QColor]:
    return [QColor(color) for color in palette(count)]


def cluster_colors(clustering: Clustering) -> list[QColor]:
    """A cluster has the same colour in every widget, ours or Orange's."""
    if clustering.colors is None:
        return default_colors(len(clustering.names))
    return [QColor(color) for color in clustering.colors]


def text_color(widget: QWidget) -> QColor:
    return widget.palette().color(QPalette.Text)


class StillPlot(PlotWidget):
    """A plot with labelled axes, which cannot be dragged out of sight."""

    def __init__(self, bottom: str, left: str) -> None:
        axes = {side: AxisItem(side) for side in ("bottom", "left")}
        super().__init__(axisItems=axes, enableMenu=False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.plotItem.setContentsMargins(2, 10, 8, 2)
        for side, label in (("bottom", bottom), ("left", left)):
            axes[side].enableAutoSIPrefix(False)
            axes[side].setStyle(maxTickLevel=0)
            axes[side].setLabel(label)

    def tick_at(self, numbers: Sequence[int]) -> None:
        """Mark some of these whole numbers along the bottom, and no fractions."""
        shown = numbers[:: len(numbers) // 14 + 1]
        self.getAxis("bottom").setTicks([[(number, str(number)) for number in shown]])


class LegendPlot(StillPlot):
    """The legend stands beside the curves, where it hides none, and is saved with them."""

    def __init__(self, bottom: str, left: str) -> None:
        super().__init__(bottom, left)
        self._legend, self._margin = pg.LegendItem(verSpacing=-6), pg.GraphicsWidget()
        self.plotItem.layout.addItem(self._margin, 2, 3)
        self._legend.setParentItem(self._margin)

    def list_beside(self, entries: Sequence[tuple[Any, str]]) -> None:
        """Each is a curve and its title."""
        self._legend.clear()
        self._legend.setLabelTextColor(text_color(self))
        for curve, title in entries:
            self._legend.addItem(curve, escape(title))
        self._legend.adjustSize()  # or its rows would grow with their number
        widths = [self.fontMetrics().horizontalAdvance(title) + 55 for _, title in entries]
        self._margin.setFixedWidth(max(widths, default=0))
