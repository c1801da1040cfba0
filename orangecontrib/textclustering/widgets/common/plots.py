"""Colours and plots that follow Orange's palette, light or dark."""

from typing import Any

from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import QWidget
from Orange.widgets.utils.colorpalettes import LimitedDiscretePalette
from Orange.widgets.visualize.utils.plotutils import AxisItem, PlotWidget


def cluster_colors(n_clusters: int) -> list[QColor]:
    """The colours that Orange's own plots give to the values of the Cluster column."""
    return [QColor(*map(int, rgb)) for rgb in LimitedDiscretePalette(max(n_clusters, 1)).palette][
        :n_clusters
    ]


def text_color(widget: QWidget) -> QColor:
    return widget.palette().color(QPalette.Text)


def still_plot(bottom: str, left: str, **options: Any) -> PlotWidget:
    """A plot with labelled axes, which cannot be dragged out of sight."""
    axes = {side: AxisItem(side) for side in ("bottom", "left")}
    plot = PlotWidget(axisItems=axes, enableMenu=False, **options)
    plot.setMouseEnabled(False, False)
    plot.hideButtons()
    for side, label in (("bottom", bottom), ("left", left)):
        axes[side].enableAutoSIPrefix(False)
        axes[side].setLabel(label)
    return plot


def whole_ticks(plot: PlotWidget, last: int) -> None:
    """Mark only whole numbers along the bottom."""
    step = max(1, last // 8)
    plot.getAxis("bottom").setTicks([[(tick, str(tick)) for tick in range(step, last + 1, step)]])
