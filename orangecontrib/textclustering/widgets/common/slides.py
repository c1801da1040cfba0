"""Show a chart in a widget, and save or copy it at the proportions of a slide."""

from pathlib import Path

from AnyQt.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from AnyQt.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPaintEvent, QPdfWriter
from AnyQt.QtSvg import QSvgGenerator
from AnyQt.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from ...analysis.charts import SLIDE_HEIGHT, SLIDE_WIDTH, Chart
from ...base.errors import InputError
from ...base.saving import replacing
from .chart_painter import ChartPainter
from .plots import text_color

_FORMATS = {"Picture (*.png)": ".png", "Drawing (*.svg)": ".svg", "PDF (*.pdf)": ".pdf"}
_SLIDE = QSize(SLIDE_WIDTH, SLIDE_HEIGHT)
_DPI = 96
_SHARPNESS = 2  # a picture's pixels for each of the slide's
_EM = 18  # pixels


class ChartView(QWidget):
    """It is as high as its bars need, and so belongs in a scroll area."""

    chart: Chart | None = None

    def draw(self, chart: Chart | None) -> None:
        self.chart = chart
        n_rows = len(chart.categories) if chart and chart.kind != "lines" else 6
        self.setMinimumHeight(int((1.35 * n_rows + 14) * self.fontInfo().pixelSize()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.chart:
            with QPainter(self) as painter:
                em = self.fontInfo().pixelSize()
                ChartPainter(painter, self.chart, em, text_color(self)).paint(QRectF(self.rect()))


def copy_chart(chart: Chart) -> None:
    QApplication.clipboard().setImage(_picture(chart))


def ask_to_save_chart(parent: QWidget, chart: Chart, start: str) -> None:
    """Ask for a file, beginning at the path `start`, and write the chart there."""
    path, chosen = QFileDialog.getSaveFileName(parent, "Save Chart", start, ";;".join(_FORMATS))
    if not path:
        return
    if Path(path).suffix.lower() not in _FORMATS.values():
        path += _FORMATS.get(chosen, ".png")
    try:
        with replacing(path) as file:
            file.write(slide(chart, Path(path).suffix.lower()))
    except InputError as error:
        QMessageBox.warning(parent, "Save Chart", str(error))


def slide(chart: Chart, ending: str = ".png") -> bytes:
    """Give the content of a file with one of the `_FORMATS`."""
    file = QBuffer()
    file.open(QBuffer.WriteOnly)
    if ending == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(file)
        drawing.setResolution(_DPI)
        drawing.setSize(_SLIDE)
        drawing.setViewBox(QRectF(0, 0, SLIDE_WIDTH, SLIDE_HEIGHT))
        _paint(chart, drawing)
    elif ending == ".pdf":
        document = QPdfWriter(file)
        document.setResolution(_DPI)
        document.setPageSize(QPageSize(QSizeF(_SLIDE) / _DPI, QPageSize.Inch))
        document.setPageMargins(QMarginsF())
        _paint(chart, document)
    else:
        _picture(chart).save(file, "PNG")
    return bytes(file.data())


def _picture(chart: Chart) -> QImage:
    picture = QImage(_SLIDE * _SHARPNESS, QImage.Format_RGB32)
    _paint(chart, picture)
    dots_per_metre = round(_DPI * _SHARPNESS / 0.0254)
    picture.setDotsPerMeterX(dots_per_metre)
    picture.setDotsPerMeterY(dots_per_metre)
    return picture


def _paint(chart: Chart, device: QPaintDevice) -> None:
    """A slide is dark on white, whatever the theme."""
    page = QRectF(0, 0, SLIDE_WIDTH, SLIDE_HEIGHT)
    with QPainter(device) as painter:
        painter.setWindow(page.toRect())
        painter.fillRect(page, Qt.white)
        shown = chart.for_slide(2 if chart.fits_twice else 1)
        ChartPainter(painter, shown, _EM, QColor("#222222")).paint(page)
