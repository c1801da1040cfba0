"""Paints the description of a chart, in a widget or on a slide."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from matplotlib.ticker import MaxNLocator

from ...analysis.charts import FEW_PANELS, Chart, ink_on
from ...analysis.groups import SIGNS
from ...base.arrays import Floats

_LEFT, _RIGHT = Qt.AlignLeft | Qt.AlignVCenter, Qt.AlignRight | Qt.AlignVCenter
#: With more bars, a chart of few panels is broken into two columns if they do not fit in one.
_BARS_IN_COLUMN = 20


class ChartPainter:
    """All lengths are in pixels, and `em` is the size of ordinary text."""

    def __init__(self, painter: QPainter, chart: Chart, em: float, ink: QColor) -> None:
        self.painter = painter
        self.chart = chart
        self.em = em
        self.ink = ink

    def paint(self, page: QRectF) -> None:
        chart, em = self.chart, self.em
        self.painter.setRenderHint(QPainter.Antialiasing)
        area = page.adjusted(1.5 * em, em, -1.5 * em, -em)
        fits = self._width([chart.title], 1.5 * em, True) < area.width()
        area.setTop(
            self._paragraph(area, chart.title, 1.5 * em if fits else em, is_bold=True).bottom()
        )
        area.setTop(self._paragraph(area, chart.caption, em).bottom() + em / 2)
        notes = self._paragraph(area, " ".join(chart.notes), 0.8 * em, Qt.AlignBottom)
        area.setBottom(notes.top() - em / 2)
        if not (chart.series and chart.categories):
            return
        if chart.kind == "lines":
            self._lines(area)
            return
        if chart.kind == "stacked":
            self._key(area)
        rows = np.arange(len(chart.categories))
        is_crowded = len(rows) > _BARS_IN_COLUMN and area.height() < 1.3 * em * len(rows)
        columns = np.array_split(rows, 2 if is_crowded and chart.fits_twice else 1)
        for column, own in zip(_divided(area, len(columns), 2 * em), columns, strict=True):
            self._bars(column, own.tolist(), len(columns[0]))

    def _key(self, area: QRectF) -> None:
        """Name the colours along the top of an area, and take that line from it."""
        x, em = area.left(), self.em
        for each in self.chart.series:
            self.painter.fillRect(QRectF(x, area.top(), em, em), QColor(each.color))
            self._text(QRectF(x + 1.4 * em, area.top(), area.width(), em), each.name, em)
            x += self._width([each.name], em) + 3 * em
        area.setTop(area.top() + 1.8 * em)

    def _bars(self, area: QRectF, rows: list[int], n_rows: int) -> None:
        """Paint some rows: their names, and a panel for each series or one for the stack."""
        chart, em = self.chart, self.em
        is_stacked = chart.kind == "stacked"
        n_panels = 1 if is_stacked else len(chart.series)
        heading = 2.6 * em if chart.kind == "panels" else 0
        step = min((area.height() - heading) / n_rows, 4 * em)
        room = area.width() * (0.5 if n_panels == 1 else 0.42 if n_panels <= FEW_PANELS else 0.28)
        size = min(em, 0.82 * step, max(em * room / self._width(chart.categories, em), 0.7 * em))
        names = min(self._width(chart.categories, size), room)
        top = area.top() + heading
        for place, row in enumerate(rows):
            box = QRectF(area.left(), top + place * step, names, step)
            if place % 2 and n_panels > 1:
                band = QRectF(box.left(), box.top(), area.width(), step)
                self.painter.fillRect(band, QColor(128, 128, 128, 20))
            self._text(box, chart.categories[row], size, _RIGHT)
        plot = QRectF(area.left() + names + em / 2, top, area.width() - names - em / 2, step)
        panels = _divided(plot, n_panels, em / 3)
        figures = [*chart.totals, *(label for each in chart.series for label in each.labels)]
        size = min(size, 0.5 * size * panels[0].width() / self._width(figures, size))
        low, high = chart.limits
        scale = (panels[0].width() - self._width(figures, size, True) - size / 2) / (high - low)
        starts = np.full(len(chart.categories), chart.origin, float)
        for number, each in enumerate(chart.series):
            panel = panels[0 if is_stacked else number]
            if heading:
                above = QRectF(panel.left(), area.top(), panel.width(), heading - em / 4)
                self._heading(above, each.name)
            ends = starts + each.values if is_stacked else each.values
            spans = np.array([starts, ends, *(() if each.intervals is None else each.intervals)])
            xs = panel.left() + (spans - low) * scale
            for place, row in enumerate(rows):
                line = panel.translated(0, place * step)
                if is_stacked:
                    self._bar(line, xs[:, row], each.color, size, inside=each.labels[row])
                else:
                    self._bar(line, xs[:, row], each.color, size, after=each.labels[row])
                if is_stacked and each is chart.series[-1]:
                    self._bar(line, xs[[1, 1], row], each.color, size, after=chart.totals[row])
            starts = ends if is_stacked else starts
        if chart.overall is not None:
            x = plot.left() + (chart.overall - low) * scale
            self.painter.setPen(QPen(QColor("gray"), 1, Qt.DashLine))
            self.painter.drawLine(QLineF(x, top, x, top + len(rows) * step))

    def _bar(
        self, line: QRectF, xs: Floats, color: str, size: float, inside: str = "", after: str = ""
    ) -> None:
        """`xs` are the ends of the bar, and then those of any interval."""
        y = line.center().y()
        bar = QRectF(xs[0], y - 0.36 * line.height(), xs[1] - xs[0], 0.72 * line.height())
        self.painter.fillRect(bar.normalized(), QColor(color))
        if len(xs) > 2 and np.isfinite(xs).all():
            self.painter.setPen(QPen(self.ink, 1.2))
            self.painter.drawLine(QLineF(xs[2], y, xs[3], y))
        if self._width([inside], 0.85 * size) < bar.width():
            self._text(bar, inside, 0.85 * size, Qt.AlignCenter, QColor(ink_on(color)))
        self._text(
            line.translated(np.nanmax(xs) + size / 3 - line.left(), 0),
            after,
            size,
            is_bold=after.endswith(SIGNS[1:]),
        )

    def _heading(self, box: QRectF, name: str) -> None:
        """Write a group's name over its panel, and under it what is in brackets."""
        group, _, rest = name.rpartition(" (")
        size = 0.9 * self.em
        size = np.clip(size * box.width() / self._width([group], size, True), 0.7 * size, size)
        line = 0.8 * self.em
        self._text(box.adjusted(0, 0, 0, -line), group, size, is_bold=True)
        self._text(
            box.adjusted(0, box.height() - line, 0, 0), rest.removesuffix(")"), 0.7 * self.em
        )

    def _lines(self, area: QRectF) -> None:
        chart, em, painter = self.chart, self.em, self.painter
        names = min(self._width([each.name for each in chart.series], em), 0.3 * area.width())
        plot = area.adjusted(3 * em, em, -names - 3 * em, -1.8 * em)
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(*chart.limits)
        for tick in ticks:
            y = plot.bottom() - plot.height() * tick / ticks[-1]
            painter.setPen(QPen(QColor(128, 128, 128, 70), 1))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            label = QRectF(area.left(), y - em, 2.6 * em, 2 * em)
            self._text(label, f"{100 * tick:g}%", 0.85 * em, _RIGHT)
        step = plot.width() / len(chart.categories)
        xs = plot.left() + step * (np.arange(len(chart.categories)) + 0.5)
        every = int((self._width(chart.categories, 0.85 * em) + em) // step) + 1
        every = min(every, len(xs) // 4 + 1)
        for x, name in list(zip(xs, chart.categories, strict=True))[::every]:
            label = QRectF(x - every * step / 2, plot.bottom(), every * step, 1.8 * em)
            self._text(label, name, 0.85 * em, Qt.AlignCenter)
        for number, each in enumerate(chart.series):
            ys = plot.bottom() - plot.height() * each.values / ticks[-1]
            points = list(map(QPointF, xs, ys))
            painter.setPen(QPen(QColor(each.color), em / 6, Qt.SolidLine, Qt.RoundCap))
            painter.setBrush(QColor(each.color))
            for first, second in pairwise(points):
                if not np.isnan(first.y() + second.y()):
                    painter.drawLine(first, second)
            for place in np.flatnonzero(~np.isnan(ys)):
                painter.drawEllipse(points[place], em / 8, em / 8)
            key = QRectF(plot.right() + em, plot.top() + 2.3 * em * number, 1.2 * em, em / 4)
            painter.fillRect(key, QColor(each.color))
            self._text(
                QRectF(key.right() + em / 2, key.top() - em, names, 2.25 * em), each.name, em
            )
            for place in np.flatnonzero(~np.isnan(ys)):
                mark = QRectF(xs[place] - em, ys[place] - 1.4 * em, 2 * em, em)
                self._text(mark, each.labels[place], em, Qt.AlignCenter, QColor(each.color))

    def _font(self, size: float, is_bold: bool = False) -> QFontMetricsF:
        """Choose the font, and give its metrics."""
        font = QFont(self.painter.font())
        font.setPixelSize(max(int(size), 1))
        font.setBold(is_bold)
        font.setHintingPreference(QFont.PreferNoHinting)  # so that widths scale with the picture
        self.painter.setFont(font)
        return QFontMetricsF(font)

    def _width(self, texts: Sequence[str], size: float, is_bold: bool = False) -> float:
        return max(map(self._font(size, is_bold).horizontalAdvance, texts)) + 1

    def _text(
        self,
        box: QRectF,
        text: str,
        size: float,
        alignment: Qt.AlignmentFlag = _LEFT,
        ink: QColor | None = None,
        is_bold: bool = False,
    ) -> None:
        """Write plain text, on two lines if it needs them and its box has room, or cut short."""
        metrics = self._font(size, is_bold)
        text = " ".join(text.split())
        first = metrics.elidedText(text, Qt.ElideRight, box.width())
        if first != text and " " in first and box.height() > 2.1 * size:
            first = first.rpartition(" ")[0]
            rest = metrics.elidedText(text[len(first) + 1 :], Qt.ElideRight, box.width())
            first += f"\n{rest}"
        self.painter.setPen(ink or self.ink)
        self.painter.drawText(box, int(alignment) | Qt.TextDontClip, first)

    def _paragraph(
        self,
        box: QRectF,
        text: str,
        size: float,
        alignment: Qt.AlignmentFlag = Qt.AlignTop,
        is_bold: bool = False,
    ) -> QRectF:
        """Write wrapped text, and give the room that it took."""
        flags = int(alignment) | Qt.TextWordWrap
        self._font(size, is_bold)
        self.painter.setPen(self.ink)
        self.painter.drawText(box, flags, text)
        return self.painter.boundingRect(box, flags, text)


def _divided(area: QRectF, count: int, gap: float) -> list[QRectF]:
    """Cut an area into columns."""
    step = (area.width() + gap) / count
    return [
        QRectF(area.left() + place * step, area.top(), step - gap, area.height())
        for place in range(count)
    ]
