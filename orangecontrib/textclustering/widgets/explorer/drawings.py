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
from ...clusters.model import Cluster
from ...session.explored import Pictures
from ..common.table_view import plain_tooltip

NO_PEN = QPen(Qt.NoPen)
CLEAR = QColor(0, 0, 0, 0)
_GREY = QColor(128, 128, 128, 80)


class Drawing(QGraphicsView):
    """A picture whose parts stand for documents in "any", "all" or "exactly" some clusters."""

    #: The ids of the clusters, the mode, and whether to add to the selection.
    picked = pyqtSignal(list, str, bool)

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.setRenderHint(QPainter.Antialiasing)
        self.label_font = QFont(self.font())
        self.label_font.setPixelSize(12)
        #: The items that can be clicked, with what they stand for and their usual pen.
        self.parts: list[tuple[Any, set[int], str, QPen]] = []
        self.content: Any = None
        self._selection: tuple[Sequence[int], str] = [], "any"

    def show_content(self, content: Any) -> None:
        if content != self.content:
            self.clear()
            self.content = content
            self.draw(content)
            self._fit()
            self.show_selection(*self._selection)

    def draw(self, content: Any) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        self.content = None
        self.parts = []
        self.scene().clear()

    def show_selection(self, clusters: Sequence[int], mode: str) -> None:
        self._selection = clusters, mode
        accent = QPen(self.palette().color(QPalette.Text), 2.5)
        for item, own, own_mode, usual in self.parts:
            if own_mode == "any":
                chosen = own <= set(clusters)
            else:
                chosen = own_mode == mode and own == set(clusters)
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

    def _clickable(self, items: list, clusters: Sequence[Cluster], mode: str, tip: str) -> None:
        """The first item is the one that is outlined when they are selected."""
        for item in items:
            item.setData(0, len(self.parts))
            item.setToolTip(plain_tooltip(tip))
        self.parts.append((items[0], {each.id for each in clusters}, mode, items[0].pen()))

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
        drawn = self.scene().sceneRect()
        room = self.maximumViewportSize()
        scale = min((room.width() - 4) / drawn.width(), (room.height() - 4) / drawn.height(), 1.2)
        self.setTransform(QTransform.fromScale(scale * self._zoom, scale * self._zoom))

    def draw(self, pictures: Pictures) -> None:
        scene = self.scene()
        for link in pictures.links:
            ends = [pictures.clusters[link.first], pictures.clusters[link.second]]
            first, second = (pictures.nodes[end.id] for end in ends)
            curve = QPainterPath(QPointF(first.x, first.y))
            curve.quadTo(*link.bend, second.x, second.y)
            stroker = QPainterPathStroker(QPen(_GREY, link.width))  # so only the line is clicked
            line = scene.addPath(stroker.createStroke(curve), NO_PEN, _GREY)
            tip = f"{link.shared:,} in both {ends[0].name} and {ends[1].name}"
            self._clickable([line], ends, "all", tip)
        ground = self.palette().color(QPalette.Base)
        ground.setAlpha(190)
        for cluster, size in zip(pictures.clusters, pictures.sizes, strict=True):
            node = pictures.nodes[cluster.id]
            box = QRectF(
                node.x - node.radius, node.y - node.radius, 2 * node.radius, 2 * node.radius
            )
            items = [scene.addEllipse(box, NO_PEN, QColor(cluster.color))]
            for row, line in enumerate(node.lines):
                text = self._text(
                    line, node.x, box.bottom() + LINE_HEIGHT * row, 0.5, node.label_width
                )
                items += [text, scene.addRect(text.sceneBoundingRect(), NO_PEN, ground)]
                text.setZValue(1)
            self._clickable(items, [cluster], "any", f"{cluster.name}: {size:,}")


class UpSetView(Drawing):
    """A row for each cluster, and a column for each of the largest combinations of them."""

    _ROW, _COLUMN, _BARS, _NAMES, _SIZES = 18, 20, 90, 210, 35

    def draw(self, content: tuple[Pictures, bool]) -> None:
        pictures, only_overlaps = content
        combinations = pictures.overlaps if only_overlaps else pictures.combinations
        scene = self.scene()
        ink = self.palette().color(QPalette.Text)
        widths = (
            QFontMetrics(self.label_font).horizontalAdvance(c.name) for c in pictures.clusters
        )
        longest = min(max(widths) + 4, self._NAMES)
        left = -longest - self._SIZES - 14
        width = self._COLUMN * len(combinations)
        top = 0.0
        middles: list[float] = []
        for cluster, size in zip(pictures.clusters, pictures.sizes, strict=True):
            label = self._paragraph(cluster.name, left + 2, top + 2, longest)
            label.setZValue(1)
            height = max(label.boundingRect().height() + 4, self._ROW)
            middles.append(top + height / 2)
            stripe = QColor(128, 128, 128, 28 if len(middles) % 2 else 0)
            row = scene.addRect(left, top, width - left, height, NO_PEN, stripe)
            length = self._SIZES * size / max(pictures.sizes.max(), 1)
            color = QColor(cluster.color)
            scene.addRect(-self._SIZES - 6, middles[-1] - 6, length, 12, NO_PEN, color)
            self._clickable([row], [cluster], "any", f"{cluster.name}: {size:,}")
            top += height
        for place, each in enumerate(combinations):
            clusters = [pictures.clusters[position] for position in each.clusters]
            x = self._COLUMN * (place + 0.5)
            height = self._BARS * each.size / combinations[0].size
            scene.addRect(x - 7, -height - 4, 14, height, NO_PEN, QColor(110, 140, 175))
            count = self._text(f"{each.size:,}", x - 7, -height - 7, 0)
            count.setRotation(-90)
            ys = [middles[cluster] for cluster in each.clusters]
            scene.addLine(x, min(ys), x, max(ys), QPen(ink, 1.5))
            for cluster, y in zip(clusters, ys, strict=True):
                scene.addEllipse(x - 6, y - 6, 12, 12, QPen(ink, 1), QColor(cluster.color))
            above = self._BARS + 4
            column = scene.addRect(
                place * self._COLUMN, -above, self._COLUMN, above + top, NO_PEN, CLEAR
            )
            tip = " and ".join(cluster.name for cluster in clusters)
            self._clickable([column], clusters, "exactly", f"{each.size:,} in just {tip}")
        if not combinations:
            self._text("No document is in two clusters.", left, -30, 0)

    def _fit(self) -> None:
        """The names and the largest intersections are at the top left."""
        super()._fit()
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setValue(bar.minimum())
