"""The clusters as a tree, on which documents and other clusters can be dropped."""

from typing import Any

from AnyQt.QtCore import QEvent, QItemSelectionModel, QSize, Qt, pyqtSignal
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyledItemDelegate,
    QTreeWidget,
    QTreeWidgetItem,
)

from ...session.outline import ALL, SMALL, Line, matching
from ..common.controls import search_box
from ..common.table_view import plain_tooltip

_TIPS = (
    "The number of the cluster's documents that are in the base.",
    "Its share of the base. A document can be in several clusters, so these may add up to more.",
    "The number of its documents that the search finds.",
)


class _Wrapping(QStyledItemDelegate):
    """Makes a row as high as its whole name needs."""

    def sizeHint(self, option: Any, index: Any) -> QSize:
        tree = self.parent()
        width = tree.columnWidth(0) - tree.indentation() - 26
        above = index
        while (above := above.parent()).isValid():
            width -= tree.indentation()
        width = max(width, 40)
        box = option.fontMetrics.boundingRect(0, 0, width, 0, int(Qt.TextWordWrap), index.data())
        return QSize(width, box.height() + 4)


class ClusterTree(QTreeWidget):
    """Its `finder` is a box for part of a name, which its owner puts above it."""

    #: The ids that the user has selected.
    selected = pyqtSignal(list)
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
        self.setContextMenuPolicy(Qt.ActionsContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.Stretch)
        self.header().sectionResized.connect(lambda *_: self.scheduleDelayedItemsLayout())
        self.itemSelectionChanged.connect(lambda: self.selected.emit(self.chosen()))
        self.itemClicked.connect(self._toggle_fold)
        self.finder = search_box("Find a cluster", self._narrow)
        self.finder.returnPressed.connect(self._take_match)
        self.finder.installEventFilter(self)
        self.rows: dict[int, QTreeWidgetItem] = {}
        self._lines: list[Line] | None = None
        self._match: QTreeWidgetItem | None = None
        #: The ids of the rows that were open before the user typed in the finder.
        self._open: set[int] | None = None

    def show_lines(self, lines: list[Line]) -> None:
        """What was open stays so, and a cluster that has got new parts opens."""
        if lines is self._lines:
            return
        self._lines = lines
        opened = {id_ for id_, item in self.rows.items() if item.isExpanded()}
        grown = {line.parent for line in lines if line.id not in self.rows} - {SMALL}
        opened |= self.rows.keys() & grown
        position = self.verticalScrollBar().value()
        chosen = self.chosen()
        self.blockSignals(True)
        self.clear()
        self.rows = {}
        for line in lines:
            self._add(line).setExpanded(line.id in opened)
            self.rows[line.id].setSelected(line.id in chosen)
        self.blockSignals(False)
        self.setColumnHidden(3, not any(line.cells[3] for line in lines))
        self._narrow(self.finder.text())
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def chosen(self) -> list[int]:
        return [id_ for id_, item in self.rows.items() if item.isSelected()]

    def choose(self, ids: list[int]) -> None:
        """Select some rows without a signal, and bring the first into view."""
        self.blockSignals(True)
        for id_, item in reversed(self.rows.items()):
            if id_ in ids and not item.isSelected():
                self.scrollToItem(item)  # which opens the rows above it
            item.setSelected(id_ in ids)
        self.blockSignals(False)

    def eventFilter(self, watched: Any, event: Any) -> bool:
        """While the user types in the finder, Escape closes no window."""
        is_escape = event.type() == QEvent.KeyPress and event.key() == Qt.Key_Escape
        if is_escape and watched is self.finder and self.finder.text():
            self.finder.clear()
            return True
        return super().eventFilter(watched, event)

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
        elif target not in (ALL, SMALL):
            is_added = bool(QApplication.keyboardModifiers() & Qt.ControlModifier)
            self.documents_dropped.emit(target, is_added)

    def _add(self, line: Line) -> QTreeWidgetItem:
        above = self if line.parent is None else self.rows[line.parent]
        item = self.rows[line.id] = QTreeWidgetItem(above, line.cells)
        item.setToolTip(0, plain_tooltip(line.tip))
        for column in (1, 2, 3):
            item.setTextAlignment(column, Qt.AlignRight | Qt.AlignVCenter)
        if line.id == SMALL:
            item.setFlags(item.flags() & ~Qt.ItemIsSelectable)
        if line.cluster and line.cluster.parent is None:
            item.setData(0, Qt.DecorationRole, QColor(line.cluster.color))
        font = item.font(0)
        font.setItalic(bool(line.cluster and line.cluster.kind))
        item.setFont(0, font)
        return item

    def _toggle_fold(self, item: QTreeWidgetItem) -> None:
        if not item.flags() & Qt.ItemIsSelectable:
            item.setExpanded(not item.isExpanded())

    def _narrow(self, typed: str) -> None:
        """Show only the rows whose names hold some text, and the rows above those."""
        if typed and self._open is None:
            self._open = {id_ for id_, item in self.rows.items() if item.isExpanded()}
        names = {id_: item.text(0) for id_, item in self.rows.items() if id_ != SMALL}
        found = matching(typed, names)
        self._match = self.rows[found[0]] if typed and found else None
        for id_, item in reversed(self.rows.items()):
            has_match = any(not item.child(n).isHidden() for n in range(item.childCount()))
            item.setHidden(id_ not in found and not has_match)
            if self._open is not None:
                item.setExpanded(bool(typed) or id_ in self._open)
        if not typed:
            self._open = None

    def _take_match(self) -> None:
        if match := self._match:
            self.finder.clear()
            self.setCurrentItem(match, 0, QItemSelectionModel.ClearAndSelect)
            self.scrollToItem(match)
