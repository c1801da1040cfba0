"""The chart of shares, and the settings for their base, tones and ratings."""

from collections.abc import Callable
from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QColor, QPalette, QPen
from AnyQt.QtWidgets import QCheckBox, QVBoxLayout, QWidget
from Orange.widgets import gui

from ...base.wording import percent
from ...tables.weights import NO_WEIGHTS, ROW_WEIGHTS
from ..common.base import ThreadedWidget
from ..common.controls import Advanced, Choice, form, plain_label
from .drawings import NO_PEN, Drawing
from .figures import Bar, Figures

#: They can be told apart by those who confuse red and green.
_TONE_COLORS = {"Complaints": "#e8762c", "Neutral": "#b4b4b4", "Praise": "#3a8fd9"}
_BAR, _GAP, _NUMBER = 9, 8, 48  # pixels


class SharesView(Drawing):
    """A bar for each cluster at the top, as wide as the view."""

    def __init__(self) -> None:
        super().__init__()
        self.figures: Figures | None = None
        self._selection: Any = [], "any"
        self.setAlignment(Qt.AlignLeft | Qt.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarAlwaysOff)

    def draw(self, figures: Figures | None) -> None:
        self.clear()
        self.figures = figures
        if figures is None:
            return
        width = max(
            self.maximumViewportSize().width() - self.verticalScrollBar().sizeHint().width() - 22,
            150,
        )
        largest = max(max(bar.share, *(bar.interval or [0])) for bar in figures.bars) or 1
        top = self._tone_legend() if figures.bars[0].tones else 0.0
        for bar in figures.bars:
            top = self._bar(bar, top, width, width / largest) + _GAP
        self._fit()

    def show_selection(self, clusters: Any, mode: str) -> None:
        self._selection = clusters, mode
        super().show_selection(clusters, mode)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self.figures is not None and event.size().width() != event.oldSize().width():
            self.draw(self.figures)
            super().show_selection(*self._selection)

    def _tone_legend(self) -> float:
        x = 0.0
        for name, color in _TONE_COLORS.items():
            self.scene().addRect(x, 3, _BAR, _BAR, NO_PEN, QColor(color))
            x = self._text(name, x + _BAR + 4, 0, 0).sceneBoundingRect().right() + 14
        return 24

    def _bar(self, bar: Bar, top: float, width: float, scale: float) -> float:
        """Draw one cluster from `top` down, and give where it ends."""
        scene = self.scene()
        name = self._paragraph(bar.name, 0, top, width - _NUMBER)
        self._text(percent(bar.share), width, top, 1)
        x, y = 0.0, top + name.boundingRect().height() + 2
        parts = (
            zip(bar.tones, _TONE_COLORS.values(), strict=True)
            if bar.tones
            else [(bar.share, bar.color)]
        )
        for share, color in parts:
            scene.addRect(x, y, share * scale, _BAR, NO_PEN, QColor(color))
            x += share * scale
        if bar.interval is not None:
            ink, middle = self.palette().color(QPalette.Text), y + _BAR / 2
            low, high = (share * scale for share in bar.interval)
            scene.addLine(low, middle, high, middle, QPen(ink, 1.5))
            for end in (low, high):
                scene.addLine(end, y, end, y + _BAR, QPen(ink, 1.5))
        y += _BAR + 2
        for line in bar.lines:
            text = self._paragraph(line, 0, y, width)
            text.setOpacity(0.75)
            y += text.boundingRect().height()
        whole = scene.addRect(-3, top - 2, width + 6, y - top + 4, NO_PEN, QColor(0, 0, 0, 0))
        self._clickable([whole], [bar.position], "any", bar.explanation)
        return y


class SharesPane(QWidget):
    """Its controls are over the widget's settings `weights`, `without_non_answers` and `rating`."""

    def __init__(self, widget: ThreadedWidget, choose_tones: Callable[[bool], None]) -> None:
        super().__init__()
        self.chart, self.caption = SharesView(), plain_label()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.addWidget(self.caption)
        layout.addWidget(self.chart, 1)
        self.options = Advanced(self, "Weights, tones and ratings")
        box, update = form(self.options.body, ""), widget.update_outputs
        tip = "Survey weights. They change the shares, and never the clusters."
        self.weights = Choice(widget, "weights", {ROW_WEIGHTS: "None"}, tip, update)
        tip = "A column of numbers. The clusters are ranked by their mean."
        self.rating = Choice(widget, "rating", {"": "None"}, tip, update)
        self.tones = QCheckBox("Tell praise from complaints")
        self.tones.setToolTip("Judge the tone of each document in each of its clusters.")
        self.tones.clicked.connect(choose_tones)
        label, tip = (
            "Leave non-answers out of the base",
            'Empty texts, and those such as "no comment".',
        )
        box.addRow("Weights:", self.weights)
        box.addRow(
            gui.checkBox(None, widget, "without_non_answers", label, callback=update, tooltip=tip)
        )
        box.addRow(self.tones)
        box.addRow("Rank by:", self.rating)

    def show_figures(self, figures: Figures | None) -> None:
        self.chart.draw(figures)
        self.caption.setText(" ".join([figures.status, *figures.legend]) if figures else "")

    def offer_columns(self, weight_choices: dict[str, str]) -> None:
        self.weights.set_items(weight_choices)
        names = [name for name in weight_choices if name not in (ROW_WEIGHTS, NO_WEIGHTS)]
        self.rating.set_items({"": "None"} | {name: name for name in names})
