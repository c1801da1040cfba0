"""The user's own cells, for a workbook: as they stood in the file, and in the file's order."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from Orange.data import Domain, Table, Variable

from ..files.columns import SheetColumn
from ..files.values import is_plain_number
from .building import EMBEDDING_MARK, TERM_MARK, column, moment, strings, without_excel_escapes

#: Each column's heading and cells.
Cells = list[tuple[str, Sequence[Any]]]
#: In `table.attributes`.
_ORIGINALS = "text-clustering-cells"
_EXACT_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9]|\.0)?").fullmatch
_EXACT_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9]{2}(:[0-9]{2}){2})?").fullmatch


@dataclass(frozen=True, eq=False)
class _Original:
    """A column as it stood in the file."""

    column: SheetColumn
    #: What the table made of the cells. A value that is no longer this was changed on the canvas.
    values: np.ndarray
    #: Whether the cells are strings that stand for numbers or dates, as in a CSV file.
    are_numerals: bool


@dataclass(frozen=True, eq=False)
class _Originals:
    """A file's columns by their names in the table. They follow the rows by Orange's row ids."""

    columns: dict[str, _Original]
    rows: dict[int, int]

    def __deepcopy__(self, memo: dict) -> "_Originals":
        """Orange copies a table's attributes at each step, and these never change."""
        return self

    def __reduce__(self) -> tuple:
        """A saved table must not hold the rows and columns that the user has taken out of it."""
        return dict, ()


def own_columns(domain: Domain) -> list[Variable]:
    """Give the columns that came from the user: no terms, embedding or clusters."""
    marks = TERM_MARK, EMBEDDING_MARK, "cluster-role"
    return [v for v in domain if not any(m in v.attributes for m in marks)]


def keep_cells(data: Table, sources: Mapping[str, SheetColumn]) -> None:
    """Note in a table that was just read the cells from which each of its columns was made."""
    columns = {}
    for name, source in sources.items():
        variable = data.domain[name]
        is_numeric = variable.is_continuous or (
            variable.is_discrete and all(map(is_plain_number, variable.values))
        )
        columns[name] = _Original(
            source, _values(data, variable), source.has_numerals and is_numeric
        )
    rows = {id_: row for row, id_ in enumerate(data.ids.tolist())}
    data.attributes[_ORIGINALS] = _Originals(columns, rows)


def file_columns(data: Table) -> dict[str, SheetColumn]:
    """Give the cells of a table that was just read. Orange's own formats have only values."""
    if originals := _originals(data).columns:
        return {name: original.column for name, original in originals.items()}
    cells = {v.name: _column_cells(data, v) for v in own_columns(data.domain)}
    return {
        name: SheetColumn(name, "", np.array(own, object), list(map(_written, own)))
        for name, own in cells.items()
    }


def in_file_order(data: Table) -> list[Variable]:
    """Give the user's columns in the order of their file. Orange puts strings last."""
    places = {name: place for place, name in enumerate(_originals(data).columns)}
    return sorted(own_columns(data.domain), key=lambda v: places.get(v.name, len(places)))


def own_cells(data: Table, left_out: Sequence[Variable] = ()) -> Cells:
    """Give the user's columns for a workbook: numbers, dates and texts, each as what it is."""
    originals = _originals(data)
    rows = np.array([originals.rows.get(id_, -1) for id_ in data.ids.tolist()], int)
    result: Cells = []
    for variable in in_file_order(data):
        if variable in left_out:
            continue
        heading = variable.name
        cells = _column_cells(data, variable)
        if original := originals.columns.get(heading):
            heading = original.column.heading or heading
            now = _values(data, variable)
            before = original.values[rows]
            is_same = (now == before) | (pd.isna(now) & pd.isna(before))
            for row in np.flatnonzero(is_same & (rows >= 0)).tolist():
                cell = original.column.cells[rows[row]]
                is_numeral = original.are_numerals and isinstance(cell, str)
                cells[row] = _typed(cell) if is_numeral else cell
        result.append((heading, cells))
    return result


def _originals(data: Table) -> _Originals:
    found = data.attributes.get(_ORIGINALS)
    return found if isinstance(found, _Originals) else _Originals({}, {})


def _values(data: Table, variable: Variable) -> np.ndarray:
    """Give a column in a form that stays the same when categories are dropped or sorted."""
    if variable.is_continuous:
        return column(data, variable).astype(object)
    return np.array(strings(data, variable), object)


def _written(cell: object) -> str:
    return "" if pd.isna(cell) else format(cell, ".15g" if isinstance(cell, float) else "")


def _typed(cell: str) -> object:
    """Give a number or a date, if a spreadsheet would show it just as the cell has it."""
    if _EXACT_DATE(cell):
        with suppress(ValueError):
            return datetime.fromisoformat(cell)
    return float(cell) if _EXACT_NUMBER(cell) and len(cell) <= 15 else cell


def _column_cells(data: Table, variable: Variable) -> list[Any]:
    """Give a column's values as strings, numbers or dates."""
    if variable.is_time and variable.have_date:
        return [moment(variable, seconds) for seconds in column(data, variable).tolist()]
    if variable.is_discrete or variable.is_time:
        return strings(data, variable)
    values = column(data, variable).tolist()
    return [without_excel_escapes(each) if isinstance(each, str) else each for each in values]
