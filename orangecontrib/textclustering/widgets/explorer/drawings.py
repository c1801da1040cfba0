"""The map of clusters, and the UpSet plot of their intersections."""

from collections.abc import Sequence
from typing import Any

from AnyQt.QtCore import QPointF, QRectF, Qt, pyqtSignal
from AnyQt.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPalette,
    QPen,
    QTransform,
)
from AnyQt.QtWidgets import QGraphicsScene, QGraphicsView

from ...review.layout import LINE_HEIGHT
from ...review.overlaps import Intersection
from ..common.table_view import plain_tooltip
from .views import Explored

_NO_PEN = QPen(Qt.NoPen)
_GREY = QColor(128, 128, 128, 80)


class Drawing(QGraphicsView):
    """A picture whose parts stand for documents in "any", "all" or "exactly" some clusters."""

    #: The clusters, the mode, and whether to add to the selection.
    picked = pyqtSignal(list, str, bool)
    #: Below this, labels are hard to read, and the view scrolls instead.
    SMALLEST_SCALE = 0.7

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.setRenderHint(QPainter.Antialiasing)
        self.label_font = QFont(self.font())
        self.label_font.setPixelSize(12)
        #: The items that can be clicked, with what they stand for and their usual pen.
        self.parts: list[tuple[Any, tuple[int, ...], str, QPen]] = []

    def clear(self) -> None:
        self.parts = []
        self.scene().clear()

    def show_selection(self, clusters: Sequence[int], mode: str) -> None:
        accent = QPen(self.palette().color(QPalette.Text), 2.5)
        for item, own, own_mode, usual in self.parts:
            if own_mode == "any":
                chosen = own[0] in clusters
            else:
                chosen = own_mode == mode and own == tuple(clusters)
            accent.setWidthF(max(usual.widthF(), 2.5))
            item.setPen(accent if chosen else usual)
            if chosen:
                self.ensureVisible(item)

    def mousePressEvent(self, event: Any) -> None:
        hit = (item.data(0) for item in self.items(event.pos()))
        part = next((index for index in hit if index is not None), None)
        _, clusters, mode, _ = (None, (), "any", None) if part is None else self.parts[part]
        self.picked.emit(list(clusters), mode, bool(event.modifiers() & Qt.ControlModifier))

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        drawn, room = (
            self.scene().itemsBoundingRect().adjusted(-8, -8, 8, 8),
            self.maximumViewportSize(),
        )
        self.scene().setSceneRect(drawn)
        scale = min((room.width() - 4) / drawn.width(), (room.height() - 4) / drawn.height(), 1.2)
        self.setTransform(QTransform.fromScale(*[max(scale, self.SMALLEST_SCALE)] * 2))

    def _clickable(self, items: list, clusters: Sequence[int], mode: str, tip: str) -> None:
        """The first item is the one that is outlined when they are selected."""
        for item in items:
            item.setData(0, len(self.parts))
            item.setToolTip(plain_tooltip(tip))
        self.parts.append((items[0], tuple(clusters), mode, items[0].pen()))

    def _text(self, text: str, x: float, y: float, align: float, widest: float = 1e6) -> Any:
        """`align` is 0 to start at x, 0.5 to be centred there, and 1 to end there."""
        item = self.scene().addSimpleText(text, self.label_font)
        item.setBrush(self.palette().color(QPalette.Text))
        size = item.boundingRect()
        item.setScale(min(1, widest / max(size.width(), 1), LINE_HEIGHT / max(size.height(), 1)))
        item.setPos(x - align * size.width() * item.scale(), y)
        return item


class MapView(Drawing):
    """Discs by the number of documents, and lines by the number shared."""

    def draw(self, explored: Explored) -> None:
        self.clear()
        scene, nodes, names = self.scene(), explored.cluster_map.nodes, explored.clustering.names
        for link in explored.cluster_map.links:
            first, second = nodes[link.first], nodes[link.second]
            curve = QPainterPath(QPointF(first.x, first.y))
            curve.quadTo(*link.bend, second.x, second.y)
            stroker = QPainterPathStroker(
                QPen(_GREY, link.width)
            )  # so that only the line is clicked
            line = scene.addPath(stroker.createStroke(curve), _NO_PEN, _GREY)
            tip = f"{link.shared:,} in both {names[link.first]} and {names[link.second]}"
            self._clickable([line], (link.first, link.second), "all", tip)
        ground = self.palette().color(QPalette.Base)
        ground.setAlpha(190)
        for cluster, node in enumerate(nodes):
            box = QRectF(
                node.x - node.radius, node.y - node.radius, 2 * node.radius, 2 * node.radius
            )
            items = [scene.addEllipse(box, _NO_PEN, QColor(explored.colors[cluster]))]
            for row, line in enumerate(node.lines):
                text = self._text(
                    line, node.x, box.bottom() + LINE_HEIGHT * row, 0.5, node.label_width
                )
                items += [text, scene.addRect(text.sceneBoundingRect(), _NO_PEN, ground)]
                text.setZValue(1)
            tip = f"{names[cluster]}: {explored.clustering.sizes[cluster]:,}"
            self._clickable(items, [cluster], "any", tip)
        self._fit()


class UpSetView(Drawing):
    """A row for each cluster, and a column for each of the largest combinations of them."""

    SMALLEST_SCALE = 1.0
    _ROW, _COLUMN, _BARS, _NAMES, _SIZES = 18, 20, 90, 230, 35

    def draw(self, explored: Explored, combinations: list[Intersection]) -> None:
        self.clear()
        scene, clustering, ink = (
            self.scene(),
            explored.clustering,
            self.palette().color(QPalette.Text),
        )
        metrics = QFontMetrics(self.label_font)
        longest = min(max(map(metrics.horizontalAdvance, clustering.names)), self._NAMES)
        left = -longest - self._SIZES - 14
        width = self._COLUMN * len(combinations)
        for cluster, (name, size) in enumerate(
            zip(clustering.names, clustering.sizes, strict=True)
        ):
            top, length = self._ROW * cluster, self._SIZES * size / clustering.sizes.max()
            stripe = QColor(128, 128, 128, 0 if cluster % 2 else 28)
            row = scene.addRect(left, top, width - left, self._ROW, _NO_PEN, stripe)
            color = QColor(explored.colors[cluster])
            scene.addRect(-self._SIZES - 6, top + 3, length, self._ROW - 6, _NO_PEN, color)
            self._text(
                metrics.elidedText(name, Qt.ElideRight, self._NAMES), -self._SIZES - 10, top + 1, 1
            )
            self._clickable([row], [cluster], "any", f"{name}: {size:,}")
        for place, each in enumerate(combinations):
            x, height = self._COLUMN * (place + 0.5), self._BARS * each.size / combinations[0].size
            scene.addRect(x - 7, -height - 4, 14, height, _NO_PEN, QColor(110, 140, 175))
            count = self._text(f"{each.size:,}", x - 7, -height - 7, 0)
            count.setRotation(-90)
            ys = [self._ROW * (cluster + 0.5) for cluster in each.clusters]
            scene.addLine(x, ys[0], x, ys[-1], QPen(ink, 1.5))
            for cluster, y in zip(each.clusters, ys, strict=True):
                dot = QRectF(QPointF(x - 6, y - 6), QPointF(x + 6, y + 6))
                scene.addEllipse(dot, QPen(ink, 1), QColor(explored.colors[cluster]))
            whole = self._BARS + 4 + self._ROW * len(clustering.names)
            column = scene.addRect(
                x - self._COLUMN / 2,
                -self._BARS - 4,
                self._COLUMN,
                whole,
                _NO_PEN,
                QColor(0, 0, 0, 0),
            )
            tip = " and ".join(clustering.names[cluster] for cluster in each.clusters)
            self._clickable([column], each.clusters, "exactly", f"{each.size:,} in just {tip}")
        if not combinations:
            self._text("No document is in two clusters.", left, -30, 0)
        self._fit()

    def _fit(self) -> None:
        """The names and the largest intersections are at the top left."""
        super()._fit()
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setValue(bar.minimum())
