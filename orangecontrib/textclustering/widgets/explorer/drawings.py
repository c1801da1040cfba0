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

from ...analysis.layout import LINE_HEIGHT
from ...analysis.overlaps import Intersection
from ..common.table_view import plain_tooltip
from .explored import Explored, Pictures

NO_PEN = QPen(Qt.NoPen)
_GREY = QColor(128, 128, 128, 80)


class Drawing(QGraphicsView):
    """A picture whose parts stand for documents in "any", "all" or "exactly" some clusters."""

    #: The clusters, the mode, and whether to add to the selection.
    picked = pyqtSignal(list, str, bool)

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
        self.scene().setSceneRect(self.scene().itemsBoundingRect().adjusted(-8, -8, 8, 8))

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

    def _paragraph(self, text: str, x: float, y: float, width: float) -> Any:
        """Add a text that wraps, so that none of it is cut off."""
        item = self.scene().addText(text, self.label_font)
        item.setDefaultTextColor(self.palette().color(QPalette.Text))
        item.document().setDocumentMargin(0)
        item.setTextWidth(width)
        item.setPos(x, y)
        return item


class MapView(Drawing):
    """Discs by the number of documents, and lines by the number shared.

    The whole map fits the view, until the user zooms in with the wheel.
    """

    def __init__(self) -> None:
        super().__init__()
        self._zoom = 1.0
        self.setTransformationAnchor(QGraphicsView.AnchorUnderMouse)
        self.setToolTip("Click a cluster or a line to list its documents. The wheel zooms.")

    def wheelEvent(self, event: Any) -> None:
        self._zoom = min(max(self._zoom * 1.2 ** (event.angleDelta().y() / 120), 1), 10)
        self._fit()

    def _fit(self) -> None:
        super()._fit()
        drawn, room = self.scene().sceneRect(), self.maximumViewportSize()
        scale = min((room.width() - 4) / drawn.width(), (room.height() - 4) / drawn.height(), 1.2)
        self.setTransform(QTransform.fromScale(scale * self._zoom, scale * self._zoom))

    def draw(self, pictures: Pictures) -> None:
        self.clear()
        explored = pictures.explored
        scene, nodes, names = self.scene(), pictures.cluster_map.nodes, explored.clustering.names
        for link in pictures.cluster_map.links:
            first, second = nodes[link.first], nodes[link.second]
            curve = QPainterPath(QPointF(first.x, first.y))
            curve.quadTo(*link.bend, second.x, second.y)
            stroker = QPainterPathStroker(
                QPen(_GREY, link.width)
            )  # so that only the line is clicked
            line = scene.addPath(stroker.createStroke(curve), NO_PEN, _GREY)
            tip = f"{link.shared:,} in both {names[link.first]} and {names[link.second]}"
            self._clickable([line], (link.first, link.second), "all", tip)
        ground = self.palette().color(QPalette.Base)
        ground.setAlpha(190)
        for cluster, node in enumerate(nodes):
            box = QRectF(
                node.x - node.radius, node.y - node.radius, 2 * node.radius, 2 * node.radius
            )
            items = [scene.addEllipse(box, NO_PEN, QColor(explored.colors[cluster]))]
            for row, line in enumerate(node.lines):
                text = self._text(
                    line, node.x, box.bottom() + LINE_HEIGHT * row, 0.5, node.label_width
                )
                items += [text, scene.addRect(text.sceneBoundingRect(), NO_PEN, ground)]
                text.setZValue(1)
            tip = f"{names[cluster]}: {explored.clustering.sizes[cluster]:,}"
            self._clickable(items, [cluster], "any", tip)
        self._fit()


class UpSetView(Drawing):
    """A row for each cluster, and a column for each of the largest combinations of them."""

    _ROW, _COLUMN, _BARS, _NAMES, _SIZES = 18, 20, 90, 210, 35

    def draw(self, explored: Explored, combinations: list[Intersection]) -> None:
        self.clear()
        scene, clustering, ink = (
            self.scene(),
            explored.clustering,
            self.palette().color(QPalette.Text),
        )
        metrics = QFontMetrics(self.label_font)
        longest = min(max(map(metrics.horizontalAdvance, clustering.names)) + 4, self._NAMES)
        left = -longest - self._SIZES - 14
        width, top, middles = self._COLUMN * len(combinations), 0.0, []
        for cluster, (name, size) in enumerate(
            zip(clustering.names, clustering.sizes, strict=True)
        ):
            label = self._paragraph(name, left + 2, top + 2, longest)
            label.setZValue(1)
            height = max(label.boundingRect().height() + 4, self._ROW)
            middles.append(top + height / 2)
            stripe = QColor(128, 128, 128, 0 if cluster % 2 else 28)
            row = scene.addRect(left, top, width - left, height, NO_PEN, stripe)
            length = self._SIZES * size / max(clustering.sizes.max(), 1)
            color = QColor(explored.colors[cluster])
            scene.addRect(-self._SIZES - 6, middles[-1] - 6, length, 12, NO_PEN, color)
            self._clickable([row], [cluster], "any", f"{name}: {size:,}")
            top += height
        for place, each in enumerate(combinations):
            x, height = self._COLUMN * (place + 0.5), self._BARS * each.size / combinations[0].size
            scene.addRect(x - 7, -height - 4, 14, height, NO_PEN, QColor(110, 140, 175))
            count = self._text(f"{each.size:,}", x - 7, -height - 7, 0)
            count.setRotation(-90)
            ys = [middles[cluster] for cluster in each.clusters]
            scene.addLine(x, min(ys), x, max(ys), QPen(ink, 1.5))
            for cluster, y in zip(each.clusters, ys, strict=True):
                dot = QRectF(QPointF(x - 6, y - 6), QPointF(x + 6, y + 6))
                scene.addEllipse(dot, QPen(ink, 1), QColor(explored.colors[cluster]))
            whole = self._BARS + 4 + top
            column = scene.addRect(
                x - self._COLUMN / 2,
                -self._BARS - 4,
                self._COLUMN,
                whole,
                NO_PEN,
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
