"""A table of counts, shaded by size, with names along both sides."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from AnyQt.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QRect, QSize, Qt
from AnyQt.QtGui import QColor, QPainter, QPalette
from AnyQt.QtWidgets import QHeaderView, QTableView

from ...base.wording import listed
from .table_view import plain_tooltip

_NAME_LENGTH = 230  # pixels
_LINE_LENGTH = 14  # characters of a heading
_WORD_LENGTH = 22


@dataclass(eq=False)
class _Counts(QAbstractTableModel):
    #: (rows, columns) from 0 to 1.
    shades: np.ndarray
    cells: np.ndarray
    rows: list[str]
    columns: list[str]
    notes: Sequence[str]

    def __post_init__(self) -> None:
        super().__init__()

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.columns)

    def names_at(self, index: QModelIndex) -> list[str]:
        return [self.rows[index.row()], self.columns[index.column()]]

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        cell = index.row(), index.column()
        match role:
            case Qt.DisplayRole:
                return str(self.cells[cell] or "")
            case Qt.BackgroundRole:
                return QColor(221, 143, 85, int(210 * self.shades[cell]))
            case Qt.TextAlignmentRole:
                return int(Qt.AlignCenter)
            case Qt.ToolTipRole:
                return plain_tooltip(f"{self.cells[cell]} in both {listed(self.names_at(index))}")
        return None

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        names = self.columns if orientation == Qt.Horizontal else self.rows
        if not 0 <= section < len(names):  # Qt 5 asks past the end
            return "" if role == Qt.DisplayRole else None
        shown = name = names[section]
        if orientation == Qt.Horizontal and self.notes:
            lines = textwrap.wrap(
                name, _LINE_LENGTH, max_lines=3, placeholder="…", break_long_words=False
            )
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
        self.clear()

    def clear(self) -> None:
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
        shades = np.sqrt(counts / (counts.max(initial=0) or 1))
        self.setModel(_Counts(shades, counts if cells is None else cells, rows, columns, notes))
        widest = [str(counts.max(initial=100))]
        if notes:
            widest = ["0,000 · 00% ▲", *(word[:_WORD_LENGTH] for word in " ".join(columns).split())]
        width = max(map(self.fontMetrics().horizontalAdvance, widest))
        self.horizontalHeader().setDefaultSectionSize(width + (20 if notes else 12))

    def selected_cells(self) -> list[list[str]]:
        """Give the names of the row and of the column of each selected cell."""
        return list(map(self.model().names_at, self.selectedIndexes()))

    def select_cells(self, cells: list[list[str]]) -> None:
        model = self.model()
        for row, column in cells:
            if row in model.rows and column in model.columns:
                index = model.index(model.rows.index(row), model.columns.index(column))
                self.selectionModel().select(index, QItemSelectionModel.Select)
