"""The chart of shares."""

from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QColor, QPalette, QPen

from ...base.colors import TONE_COLORS
from ...base.wording import percent
from ...session.figures import Bar, Figures
from .drawings import CLEAR, NO_PEN, Drawing

_BAR, _GAP, _NUMBER = 9, 8, 48  # pixels


class SharesChart(Drawing):
    """A bar for each cluster at the top, as wide as the view."""

    def __init__(self) -> None:
        super().__init__()
        self.setAlignment(Qt.AlignLeft | Qt.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarAlwaysOff)

    def draw(self, figures: Figures) -> None:
        room = self.maximumViewportSize().width() - self.verticalScrollBar().sizeHint().width()
        width = max(room - 22, 150)
        largest = (
            max(max(bar.share, sum(bar.tones or []), *(bar.interval or [])) for bar in figures.bars)
            or 1
        )
        top = self._tone_legend() if figures.bars[0].tones else 0.0
        for bar in figures.bars:
            top = self._bar(bar, top, width, width / largest) + _GAP

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            figures = self.content
            self.clear()
            self.show_content(figures)

    def _tone_legend(self) -> float:
        x = 0.0
        for name, color in TONE_COLORS.items():
            self.scene().addRect(x, 3, _BAR, _BAR, NO_PEN, QColor(color))
            x = self._text(name.capitalize(), x + _BAR + 4, 0, 0).sceneBoundingRect().right() + 14
        return 24

    def _bar(self, bar: Bar, top: float, width: float, scale: float) -> float:
        """Draw one cluster from `top` down, and give where it ends."""
        scene = self.scene()
        name = self._paragraph(bar.cluster.name, 0, top, width - _NUMBER)
        self._text(percent(bar.share), width, top, 1)
        x = 0.0
        y = top + name.boundingRect().height() + 2
        parts = (
            zip(bar.tones, TONE_COLORS.values(), strict=True)
            if bar.tones
            else [(bar.share, bar.cluster.color)]
        )
        for share, color in parts:
            scene.addRect(x, y, share * scale, _BAR, NO_PEN, QColor(color))
            x += share * scale
        if bar.interval is not None:
            ink = QPen(self.palette().color(QPalette.Text), 1.5)
            middle = y + _BAR / 2
            low, high = (share * scale for share in bar.interval)
            scene.addLine(low, middle, high, middle, ink)
            for end in (low, high):
                scene.addLine(end, y, end, y + _BAR, ink)
        y += _BAR + 2
        for line in bar.lines:
            text = self._paragraph(line, 0, y, width)
            text.setOpacity(0.75)
            y += text.boundingRect().height()
        whole = scene.addRect(-3, top - 2, width + 6, y - top + 4, NO_PEN, CLEAR)
        self._clickable([whole], [bar.cluster], "any", bar.explanation)
        return y
