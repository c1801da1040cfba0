"""Give each column of a file its type and its codes for a missing value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, DiscreteVariable, StringVariable, TimeVariable, Variable
from Orange.data.io_util import is_discrete_values
from Orange.misc.collections import natural_sorted

from ..base.errors import InputError
from ..base.missing import as_code, find_missing_codes, without_codes
from ..base.progress import Progress
from ..files.columns import SheetColumn
from ..files.values import LabelsError, Values, is_plain_number, later_values, read_values

#: The types that a user can choose, beside the notations of numbers and dates.
STRING, CATEGORY = "text", "category"
#: In `variable.attributes`: the user has said how the column is read, so nothing is guessed later.
CHOSEN = "read-as-chosen"
_DAY = 86_400  # seconds


@dataclass(frozen=True)
class ColumnChoice:
    """How a user wants a column read. An empty string and None stand for automatic."""

    kind: str = ""
    missing_codes: list[str] | None = None


@dataclass(frozen=True, eq=False)
class TypedColumn:
    variable: Variable
    values: np.ndarray
    missing_codes: list[str]
    notices: tuple[str, ...]


def typed_column(
    name: str, column: SheetColumn, choice: ColumnChoice, progress: Progress
) -> TypedColumn:
    """Read a column as the user has chosen, or else as its cells suggest.

    Cells that can be read in two ways are kept as they are written, with a notice.
    """
    codes = choice.missing_codes
    if codes is None:
        codes = find_missing_codes(column.texts)
    cells = without_codes(column.texts, codes)
    filled = [cell for cell in cells if cell not in ("", "?")]
    is_category = choice.kind == CATEGORY or (not choice.kind and is_discrete_values(filled))
    # As in Orange's own reader, a column of 0 and 1 holds categories.
    is_numbered = is_category and all(map(is_plain_number, filled))
    notices: tuple[str, ...] = ()
    if choice.kind not in (STRING, CATEGORY) and not is_numbered:
        try:
            values = read_values(name, cells, progress, choice.kind, _has_point(column.cells))
        except InputError as error:
            notices = (f'"{name}" was kept as it is written. {error}',)
            is_category = is_category or isinstance(error, LabelsError)
        else:
            if values and (choice.kind or values.has_few_strays):
                return TypedColumn(
                    _continuous(name, values), values.numbers, codes, values.notices(name)
                )
    if not is_category:
        return TypedColumn(StringVariable(name), np.array(cells, object), codes, notices)
    categories = natural_sorted(set(filled))
    numbers = _positions(cells, categories)
    return TypedColumn(DiscreteVariable(name, categories), numbers, codes, notices)


def continued_column(
    variable: Variable,
    earlier: np.ndarray,
    column: SheetColumn,
    choice: ColumnChoice,
    earlier_codes: list[str],
) -> TypedColumn:
    """Read the last cells of a column. Its type and its `earlier` values stay as they are."""
    texts = column.texts[len(earlier) :]
    codes = choice.missing_codes
    if codes is None:
        present = set(map(as_code, set(texts))).intersection(find_missing_codes(column.texts))
        codes = sorted(present.union(earlier_codes))
    cells = without_codes(texts, codes)
    values: np.ndarray = np.array(cells, object)
    notices: tuple[str, ...] = ()
    continued = variable
    if variable.is_discrete:
        new = natural_sorted(set(cells) - {"", "?", *variable.values})
        continued = DiscreteVariable(variable.name, [*variable.values, *new])
        values = _positions(cells, continued.values)
    elif variable.is_continuous:
        before = without_codes(column.texts[: len(earlier)], codes)
        has_point = _has_point(column.cells[len(earlier) :])
        found = later_values(variable.name, cells, before, choice.kind, variable.is_time, has_point)
        values = found.numbers
        notices = found.notices(variable.name)
        if not variable.is_time:
            together = replace(found, numbers=np.concatenate([earlier, values]))
            continued = _continuous(variable.name, together)
    continued.attributes.update(variable.attributes)
    return TypedColumn(continued, np.concatenate([earlier, values]), codes, notices)


def _has_point(cells: np.ndarray) -> bool:
    """A workbook's fractions are numbers, which are written with a decimal point."""
    return any(isinstance(cell, float) for cell in cells)


def _positions(cells: list[str], categories: Sequence[str]) -> np.ndarray:
    indices = pd.Index(categories).get_indexer(cells)
    return np.where(indices < 0, np.nan, indices)


def _continuous(name: str, values: Values) -> Variable:
    known = values.numbers[np.isfinite(values.numbers)]
    if values.are_dates:
        return TimeVariable(name, have_date=1, have_time=int((known % _DAY).any()))
    decimals = next((n for n in range(7) if (known.round(n) == known).all()), None)
    return ContinuousVariable(name, number_of_decimals=decimals)
