"""The clusters as a tree, on which documents and other clusters can be dropped."""

from typing import Any

from AnyQt.QtCore import QSize, Qt, pyqtSignal
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyledItemDelegate,
    QTreeWidget,
    QTreeWidgetItem,
)

from ...review.groups import percent
from ..common.table_view import plain_tooltip
from .views import Listing

#: In place of an id, for the first and the last row.
ALL, NONE = -1, -2


class _Wrapping(QStyledItemDelegate):
    """Makes a row as high as its whole name needs."""

    def sizeHint(self, option: Any, index: Any) -> QSize:
        tree, depth, above = self.parent(), 1, index.parent()
        while above.isValid():
            depth, above = depth + 1, above.parent()
        width = max(tree.columnWidth(0) - depth * tree.indentation() - 26, 40)
        box = option.fontMetrics.boundingRect(0, 0, width, 0, int(Qt.TextWordWrap), index.data())
        return QSize(width, box.height() + 4)


class ClusterTree(QTreeWidget):
    #: The user has changed the selection.
    selected = pyqtSignal()
    #: The id of the row, and whether to add rather than move.
    documents_dropped = pyqtSignal(int, bool)
    clusters_dropped = pyqtSignal(int)

    def __init__(self) -> None:
        super().__init__(selectionMode=QTreeWidget.ExtendedSelection, wordWrap=True, indentation=14)
        self.setHeaderLabels(["Cluster", "Size", "Share", "Hits"])
        self.setIconSize(QSize(10, 10))
        self.setItemDelegateForColumn(0, _Wrapping(self))
        self.setDragDropMode(QTreeWidget.DragDrop)
        self.setDefaultDropAction(Qt.CopyAction)  # the view itself moves no row
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.Stretch)
        self.header().sectionResized.connect(lambda *_: self.scheduleDelayedItemsLayout())
        self.itemSelectionChanged.connect(self.selected)
        self.rows: dict[int, QTreeWidgetItem] = {}

    def show_listing(self, listing: Listing | None, opened: set[int] | None = None) -> None:
        opened = {id_ for id_, item in self.rows.items() if item.isExpanded()} | (opened or set())
        position = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self.rows = {}
        if listing is not None:
            self._fill(listing)
            for id_ in opened & self.rows.keys():
                self.rows[id_].setExpanded(True)
        self.setColumnHidden(3, listing is None or listing.hits is None)
        self.blockSignals(False)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def chosen(self) -> list[int]:
        return [id_ for id_, item in self.rows.items() if item.isSelected()]

    def choose(self, ids: list[int]) -> None:
        """Without a signal."""
        self.blockSignals(True)
        for id_, item in self.rows.items():
            item.setSelected(id_ in ids)
            if id_ in ids and item.parent() is not None:
                item.parent().setExpanded(True)
        self.blockSignals(False)

    def dragEnterEvent(self, event: Any) -> None:
        event.setAccepted(event.source() is not None and event.source().window() is self.window())

    def dragMoveEvent(self, event: Any) -> None:
        super().dragMoveEvent(event)  # which scrolls at the edges
        event.setDropAction(Qt.CopyAction)
        event.accept()

    def dropEvent(self, event: Any) -> None:
        point = event.position().toPoint() if hasattr(event, "position") else event.pos()
        target = next((id_ for id_, item in self.rows.items() if item is self.itemAt(point)), ALL)
        event.setDropAction(Qt.CopyAction)
        event.accept()
        if event.source() is self:
            self.clusters_dropped.emit(target)
        elif target != ALL:
            self.documents_dropped.emit(
                target, bool(QApplication.keyboardModifiers() & Qt.ControlModifier)
            )

    def _fill(self, listing: Listing) -> None:
        result, sizes = listing.explored.clustering, listing.explored.everything.sizes
        model, total = result.cluster_model, len(result.memberships)
        place = {cluster.id: index for index, cluster in enumerate(model.clusters)}

        def add(id_: int, parent: Any, name: str, size: int, hits: object) -> QTreeWidgetItem:
            item = self.rows[id_] = QTreeWidgetItem(
                parent, [name, f"{size:,}", percent(size / total), str(hits or "")]
            )
            for column in (1, 2, 3):
                item.setTextAlignment(column, Qt.AlignRight | Qt.AlignVCenter)
            return item

        hits = [0] * (len(sizes) + 1) if listing.hits is None else listing.hits
        add(ALL, self, "All documents", total, listing.found and listing.found.hits.sum())
        for cluster in (each for top in model.children(None) for each in model.branch(top.id)):
            parent, index = self.rows.get(cluster.parent, self), place[cluster.id]  # type: ignore[arg-type]
            item = add(cluster.id, parent, cluster.name, sizes[index], hits[index])
            item.setToolTip(0, plain_tooltip(cluster.note or cluster.name))
            if cluster.parent is None:
                item.setData(0, Qt.DecorationRole, QColor(cluster.color))
        add(NONE, self, "In no cluster", int((result.strongest < 0).sum()), hits[-1])
