"""A sortable, searchable table that stays quick with a million rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from AnyQt.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    Qt,
    pyqtSignal,
)
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import QHeaderView, QTableView

from ...base.arrays import Ints

_ROOT = QModelIndex()


@dataclass(frozen=True, eq=False)
class Column:
    """A column of a view."""

    title: str
    #: Strings, or a NumPy array of numbers.
    values: Any
    #: Numbers to sort by. A long column of strings needs them, to be sorted quickly.
    order: Any = None
    colors: Sequence[QColor] | None = None
    #: Which rows to show in bold.
    bold: Any = None
    tip: str = ""
    #: Whether the column takes a share of the spare width.
    wide: bool = False

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.values, np.ndarray) and self.values.dtype.kind in "iuf"

    def text(self, row: int) -> str:
        value = self.values[row]
        if not self.is_numeric:
            return str(value)
        if self.values.dtype.kind == "f":
            return "–" if np.isnan(value) else f"{value:.3f}"
        return f"{value:,}"


def plain_tooltip(text: str) -> str:
    """Qt would guess whether a tooltip is markup."""
    return f"<qt>{escape(text[:1000])}</qt>" if text else ""


class ColumnsModel(QAbstractTableModel):
    """Shows the `rows` of some columns. Sorting and filtering only change `rows`."""

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.columns: list[Column] = []
        self.rows: Ints = np.zeros(0, int)

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        column = self.columns[index.column()]
        row = int(self.rows[index.row()])
        if role == Qt.DisplayRole:
            return column.text(row)
        if role == Qt.ToolTipRole and not column.is_numeric:
            return plain_tooltip(column.text(row))
        if role == Qt.TextAlignmentRole and column.is_numeric:
            return int(Qt.AlignRight | Qt.AlignVCenter)
        if role == Qt.DecorationRole and column.colors is not None:
            return column.colors[row]
        if role == Qt.FontRole and column.bold is not None and column.bold[row]:
            font = self.parent().font()
            font.setBold(True)
            return font
        return None

    def flags(self, index: QModelIndex) -> Any:
        return super().flags(index) | Qt.ItemIsDragEnabled  # where the view allows it

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        if orientation != Qt.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        return {Qt.DisplayRole: column.title, Qt.ToolTipRole: plain_tooltip(column.tip)}.get(role)


class TableView(QTableView):
    """Rows are known by their place in the columns, however they are sorted or filtered."""

    #: The user, rather than the program, has changed the selection.
    selected = pyqtSignal()

    def __init__(self, selection: Any = QTableView.ExtendedSelection, lines: int = 1) -> None:
        super().__init__(
            selectionBehavior=QTableView.SelectRows,
            selectionMode=selection,
            showGrid=False,
            wordWrap=lines > 1,
            alternatingRowColors=True,
        )
        self._model = ColumnsModel(self)
        self._rows: Ints = np.zeros(0, int)
        self._query = ""
        self._chosen: list[int] = []
        self._quiet = False
        self.setModel(self._model)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().lineSpacing() + 6)
        header = self.horizontalHeader()
        header.setResizeContentsPrecision(30)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignLeft)
        header.setSortIndicator(-1, Qt.DescendingOrder)
        header.setSectionsClickable(True)
        header.sortIndicatorChanged.connect(self._arrange)
        self.selectionModel().selectionChanged.connect(self._selection_changed)

    @property
    def columns(self) -> list[Column]:
        return self._model.columns

    @property
    def shown_rows(self) -> Ints:
        """The rows that are shown, in the order in which they are."""
        return self._model.rows

    def set_columns(self, columns: Sequence[Column], rows: Ints | None = None) -> None:
        """Show other columns: all their rows, or the given ones in that order."""
        self._chosen = []
        if rows is None:
            rows = np.arange(len(columns[0].values) if columns else 0)
        self._rows = rows
        self._arrange(columns=list(columns))
        header = self.horizontalHeader()
        for index, column in enumerate(columns):
            header.setSectionResizeMode(
                index, QHeaderView.Stretch if column.wide else QHeaderView.Interactive
            )
            if not column.wide:
                wanted = max(self.sizeHintForColumn(index) + 8, header.sectionSizeHint(index))
                header.resizeSection(index, min(wanted, 260 if index else 520))

    def search(self, query: str) -> None:
        """Show the rows whose first cell holds a query. Hidden rows stay selected."""
        self._query = query.strip().lower()
        self._arrange()

    def selected_rows(self) -> list[int]:
        return list(self._chosen)

    def select_rows(self, rows: Iterable[int], make_current: bool = False) -> None:
        """Select rows, without a signal."""
        self._chosen = sorted(rows)
        places = np.flatnonzero(np.isin(self.shown_rows, self._chosen))
        selection = QItemSelection()
        last = self._model.columnCount() - 1
        for run in np.split(places, np.flatnonzero(np.diff(places) > 1) + 1)[:1000]:
            if len(run):
                ends = self._model.index(int(run[0]), 0), self._model.index(int(run[-1]), last)
                selection.select(*ends)
        self._quiet = True
        self.selectionModel().select(selection, QItemSelectionModel.ClearAndSelect)
        if make_current and len(places):  # where the arrow keys go on from
            self.selectionModel().setCurrentIndex(
                self._model.index(int(places[0]), 0), QItemSelectionModel.NoUpdate
            )
        self._quiet = False

    def _selection_changed(self) -> None:
        if not self._quiet:
            spans = self.selectionModel().selection()
            parts = [self.shown_rows[span.top() : span.bottom() + 1] for span in spans]
            self._chosen = np.unique(np.concatenate(parts)).tolist() if parts else []
            self.selected.emit()

    def _arrange(self, *_: object, columns: list[Column] | None = None) -> None:
        self._model.beginResetModel()
        if columns is not None:
            self._model.columns = columns
        rows = self._rows
        if self._query and self.columns:
            texts = self.columns[0].values
            rows = rows[[self._query in texts[row].lower() for row in rows.tolist()]]
        header = self.horizontalHeader()
        sorted_by = header.sortIndicatorSection()
        header.setSortIndicatorShown(sorted_by >= 0)
        if 0 <= sorted_by < len(self.columns):
            column = self.columns[sorted_by]
            keys = column.values if column.order is None else column.order
            if not column.is_numeric and column.order is None:
                keys = np.unique([str(text).lower() for text in keys], return_inverse=True)[1]
            ascending = header.sortIndicatorOrder() == Qt.AscendingOrder
            rows = rows[np.argsort(keys[rows] if ascending else -keys[rows], kind="stable")]
        self._model.rows = rows
        self._model.endResetModel()
        self.select_rows(self._chosen)
