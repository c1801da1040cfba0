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

from ...base.wording import percent
from ...clusters.bases import Base
from ..common.table_view import plain_tooltip
from .explored import Explored
from .listing import Listing

#: In place of an id, for the first and the last row.
ALL, NONE = -1, -2
_TIPS = (
    "The number of the cluster's documents that are in the base.",
    "Its share of the base. A document can be in several clusters, so these may add up to more.",
    "The number of its documents that the search finds.",
)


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
        for column, tip in enumerate(_TIPS, 1):
            self.headerItem().setToolTip(column, tip)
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

    def show_clusters(
        self, explored: Explored, base: Base, listing: Listing | None, opened: set[int]
    ) -> None:
        """Show the sizes and shares, and the hits of a listing's search."""
        opened = opened | {id_ for id_, item in self.rows.items() if item.isExpanded()}
        position, chosen = self.verticalScrollBar().value(), self.chosen()
        self.empty()
        self.blockSignals(True)
        self._fill(explored, base, listing)
        for id_ in opened & self.rows.keys():
            self.rows[id_].setExpanded(True)
        self.setColumnHidden(3, listing is None or listing.hits is None)
        self.blockSignals(False)
        self.choose(chosen)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def empty(self) -> None:
        self.blockSignals(True)
        self.clear()
        self.rows = {}
        self.setColumnHidden(3, True)
        self.blockSignals(False)

    def reveal(self, ids: list[int]) -> None:
        """Scroll to some clusters. If not all fit, the first is in view."""
        for id_ in reversed(ids):
            self.scrollToItem(self.rows[id_])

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

    def _fill(self, explored: Explored, base: Base, listing: Listing | None) -> None:
        result, model = explored.clustering, explored.clustering.model
        sizes = base.counts(explored.everything.memberships)
        shares = base.shares(explored.everything.memberships)
        found = None if listing is None else listing.found
        hits = [0] * (len(sizes) + 1) if listing is None or listing.hits is None else listing.hits

        def add(id_: int, parent: Any, name: str, size: int, share: float, hits: int) -> Any:
            cells = [name, f"{size:,}", percent(share), f"{hits:,}" if hits else ""]
            item = self.rows[id_] = QTreeWidgetItem(parent, cells)
            for column in (1, 2, 3):
                item.setTextAlignment(column, Qt.AlignRight | Qt.AlignVCenter)
            return item

        add(ALL, self, "All documents", base.size, 1, found.hits.sum() if found else 0)
        for cluster in (each for top in explored.top for each in model.branch(top.id)):
            parent = self if cluster.parent is None else self.rows[cluster.parent]
            place = explored.place_of(cluster.id)
            item = add(cluster.id, parent, cluster.name, sizes[place], shares[place], hits[place])
            item.setToolTip(0, plain_tooltip(cluster.note or cluster.name))
            if cluster.parent is None:
                item.setData(0, Qt.DecorationRole, QColor(cluster.color))
        outside = (result.strongest < 0)[:, None]
        add(NONE, self, "In no cluster", base.counts(outside)[0], base.shares(outside)[0], hits[-1])
