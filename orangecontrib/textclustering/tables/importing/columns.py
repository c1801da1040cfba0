"""Give each column of a file its type, and make a table of them."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    StringVariable,
    Table,
    TimeVariable,
    Variable,
)
from Orange.data.io_util import is_discrete_values
from Orange.misc.collections import natural_sorted

from ...base.errors import InputError
from ...base.progress import Progress
from ..values import Values, is_plain_number, read_values

_DAY = 86_400  # seconds


def typed_column(
    name: str, cells: Sequence[str], progress: Progress
) -> tuple[Variable, np.ndarray, tuple[str, ...]]:
    """Give a column's variable, its values, and notices of any cells that it could not use."""
    filled = [cell for cell in cells if cell not in ("", "?")]
    is_categorical = bool(filled) and bool(is_discrete_values(filled))
    # As in Orange's own reader, a column of 0 and 1 holds categories.
    if not (is_categorical and all(map(is_plain_number, filled))):
        with suppress(InputError):  # ambiguous cells stay text, and grouping by them says why
            values = read_values(name, cells, progress)
            if values is not None and values.has_few_strays:
                return _continuous(name, values), values.numbers, values.notices(name)
    if not is_categorical:
        return StringVariable(name), np.array(cells, object), ()
    categories = natural_sorted(set(filled))
    codes = {category: float(code) for code, category in enumerate(categories)}
    numbers = np.array([codes.get(cell, np.nan) for cell in cells])
    return DiscreteVariable(name, categories), numbers, ()


def table_of(columns: dict[Variable, np.ndarray], n_rows: int) -> Table:
    """Make a table whose metas are the strings, and whose features are the other columns."""
    features = [variable for variable in columns if not variable.is_string]
    metas = [variable for variable in columns if variable.is_string]

    def matrix(variables: list[Variable], dtype: type) -> np.ndarray:
        result: np.ndarray = np.empty((n_rows, len(variables)), dtype)
        for index, variable in enumerate(variables):
            result[:, index] = columns[variable]
        return result

    domain = Domain(features, metas=metas)
    return Table.from_numpy(domain, matrix(features, float), metas=matrix(metas, object))


def _continuous(name: str, values: Values) -> Variable:
    known = values.numbers[np.isfinite(values.numbers)]
    if values.kind == "time":
        return TimeVariable(name, have_date=1, have_time=int((known % _DAY).any()))
    decimals = next((n for n in range(7) if (known.round(n) == known).all()), None)
    return ContinuousVariable(name, number_of_decimals=decimals)
