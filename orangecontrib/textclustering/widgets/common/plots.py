"""Colours and plots that follow Orange's palette, light or dark."""

from collections.abc import Sequence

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
