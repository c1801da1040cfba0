"""A table of counts, shaded by size, with names along both sides."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from AnyQt.QtCore import QAbstractTableModel, QModelIndex, QRect, QSize, Qt
from AnyQt.QtGui import QColor, QPainter, QPalette
from AnyQt.QtWidgets import QHeaderView, QTableView

from .table_view import plain_tooltip

_ROOT = QModelIndex()
_NAME_LENGTH = 230  # pixels
_LINE, _WORD = 14, 22  # characters of a heading


class _Counts(QAbstractTableModel):
    def __init__(
        self,
        parent: Any,
        counts: np.ndarray,
        rows: list[str],
        columns: list[str],
        cells: Any,
        notes: Sequence[str],
    ) -> None:
        super().__init__(parent)
        self.cells, self.notes = cells, notes
        self.counts, self.names = counts, {Qt.Vertical: rows, Qt.Horizontal: columns}
        self.shades = np.sqrt(counts / (counts.max(initial=0) or 1))

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else self.counts.shape[0]

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else self.counts.shape[1]

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        if role == Qt.DisplayRole:
            return str((self.counts if self.cells is None else self.cells)[row, column] or "")
        if role == Qt.BackgroundRole:
            return QColor(240, 130, 30, int(190 * self.shades[row, column]))
        if role == Qt.TextAlignmentRole:
            return int(Qt.AlignCenter)
        if role == Qt.ToolTipRole:
            both = f"{self.names[Qt.Vertical][row]} and {self.names[Qt.Horizontal][column]}"
            return plain_tooltip(f"{index.data() or 0} in both {both}")
        return None

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        names = self.names[orientation]
        name = names[section] if 0 <= section < len(names) else ""  # Qt 5 asks past the end
        shown = name
        if orientation == Qt.Horizontal and 0 <= section < len(self.notes):
            lines = textwrap.wrap(name, _LINE, max_lines=3, placeholder="…", break_long_words=False)
            shown = "\n".join([*lines, self.notes[section]])
        return {Qt.DisplayRole: shown, Qt.ToolTipRole: plain_tooltip(name)}.get(role)


class _UprightHeader(QHeaderView):
    """Writes the names upwards, so that the columns can be narrow."""

    def sectionSizeFromContents(self, section: int) -> QSize:
        width = self.fontMetrics().horizontalAdvance(
            self.model().headerData(section, Qt.Horizontal)
        )
        return QSize(self.defaultSectionSize(), min(width, _NAME_LENGTH) + 10)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        name = self.model().headerData(section, Qt.Horizontal)
        painter.save()
        painter.setPen(self.palette().color(QPalette.WindowText))
        painter.fillRect(rect, self.palette().window())
        painter.translate(rect.left(), rect.bottom() - 3)
        painter.rotate(-90)
        shown = self.fontMetrics().elidedText(name, Qt.ElideRight, _NAME_LENGTH + 2)
        painter.drawText(QRect(0, 0, rect.height(), rect.width()), int(Qt.AlignVCenter), shown)
        painter.restore()


class HeatMap(QTableView):
    """Cells can be selected, one or several."""

    def __init__(self, upright: bool = True) -> None:
        super().__init__(showGrid=False)
        if upright:
            self.setHorizontalHeader(_UprightHeader(Qt.Horizontal, self))
        self.verticalHeader().setMaximumWidth(320)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.setCornerButtonEnabled(False)
        self.set_counts(np.zeros((0, 0), int), [], [])

    def set_counts(
        self,
        counts: np.ndarray,
        rows: list[str],
        columns: list[str],
        cells: Any = None,
        notes: Sequence[str] = (),
    ) -> None:
        """`cells` are texts in place of the counts, and `notes` go under the columns' names."""
        former = self.model()
        self.setModel(_Counts(self, counts, rows, columns, cells, notes))
        if former is not None:
            former.deleteLater()
        widest = str(counts.max(initial=100)) if cells is None else "0,000 · 00% ▲"
        words = [word[:_WORD] for name in columns for word in name.split()] if notes else []
        width = max(map(self.fontMetrics().horizontalAdvance, [widest, *words])) + (
            20 if notes else 12
        )
        self.horizontalHeader().setDefaultSectionSize(width)

    def selected_cells(self) -> list[list[str]]:
        """The names of the row and of the column of each selected cell."""
        names = self.model().names
        return [
            [names[Qt.Vertical][index.row()], names[Qt.Horizontal][index.column()]]
            for index in self.selectedIndexes()
        ]

    def select_cells(self, cells: list[list[str]]) -> None:
        model, selection = self.model(), self.selectionModel()
        rows, columns = model.names[Qt.Vertical], model.names[Qt.Horizontal]
        for row, column in cells:
            if row in rows and column in columns:
                index = model.index(rows.index(row), columns.index(column))
                selection.select(index, selection.SelectionFlag.Select)
