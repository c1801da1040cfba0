"""Survey weights, from a column or from the weights that Orange keeps for rows."""

import re
from dataclasses import dataclass, replace

import numpy as np
from Orange.data import Table, Variable

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.wording import quoted
from ..files.values import read_values
from .gaps import numbers_with_gaps, strings_with_gaps
from .own_cells import own_columns
from .profiles import is_id
from .texts import find_column

#: Choices beside the names of columns: the rows' own weights if they have any, and none at all.
ROW_WEIGHTS, NO_WEIGHTS = "", "(none)"
_MOST_COLUMNS = 500
_NUMBER = re.compile(r"-?\d+(,\d+)?(\.\d+)?|\d+\.\d+,\d+").fullmatch
_SAMPLE = 50  # cells, by which a column of strings is judged


@dataclass(frozen=True, eq=False)
class Weights:
    #: (documents,) or None if all count alike. A missing weight is NaN.
    values: Floats | None = None
    #: Where they come from, for the user.
    source: str = ""
    notices: tuple[str, ...] = ()


def weight_choices(data: Table | None) -> dict[str, str]:
    """Give the choices for `read_weights`, each with its label. The first is the default."""
    if data is None:
        return {ROW_WEIGHTS: "None"}
    variables = own_columns(data.domain)[:_MOST_COLUMNS]
    names = {each.name: each.name for each in variables if _holds_numbers(data, each)}
    if data.has_weights():
        return {ROW_WEIGHTS: "The table's row weights", NO_WEIGHTS: "None", **names}
    return {ROW_WEIGHTS: "None", **names}


def read_weights(data: Table, choice: str = ROW_WEIGHTS) -> Weights:
    """Read the weights of a column, or the rows' own. A column that is absent is an error."""
    if choice == NO_WEIGHTS or (choice == ROW_WEIGHTS and not data.has_weights()):
        return Weights()
    if choice == ROW_WEIGHTS:
        return _checked(np.asarray(data.W, float).ravel(), (), "the table's row weights")
    variable = find_column(data.domain, choice)
    if variable is None:
        usable = [name for name in weight_choices(data) if name not in (ROW_WEIGHTS, NO_WEIGHTS)]
        listed = quoted(usable[:10]) or "none"
        raise InputError(
            f'There is no column "{choice}" to weight by. Columns with numbers: {listed}.'
        )
    return _checked(*read_numbers(data, variable.name), f'the column "{variable.name}"')


def read_chosen_weights(data: Table, choice: str) -> Weights:
    """Read the weights for a widget, whose choice may have been made for other data."""
    if choice in (ROW_WEIGHTS, NO_WEIGHTS) or choice in weight_choices(data):
        return read_weights(data, choice)
    weights = read_weights(data)
    notice = f'The column "{choice}", which was chosen for the weights, is not in the data.'
    return replace(weights, notices=(notice, *weights.notices))


def read_numbers(data: Table, name: str) -> tuple[Floats, tuple[str, ...]]:
    """Read a column of numbers, such as ratings, whatever type Orange gave it, and give notices.

    Its codes for a missing value become NaN.
    """
    variable = data.domain[name]
    if variable.is_continuous and not variable.is_time:
        return numbers_with_gaps(data, variable)
    cells, notices = strings_with_gaps(data, variable)
    values = read_values(name, cells)
    if values is None or values.are_dates:
        raise InputError(f'There are no numbers in "{name}".')
    return values.numbers, (*notices, *values.notices(name))


def _holds_numbers(data: Table, variable: Variable) -> bool:
    if variable.is_continuous:
        return not variable.is_time and not is_id(data, variable)
    cells = variable.values if variable.is_discrete else data.get_column(variable)
    filled = [cell for cell in cells[:_SAMPLE] if isinstance(cell, str) and cell]
    return 2 * sum(map(bool, map(_NUMBER, filled))) > len(filled)


def _checked(values: Floats, notices: tuple[str, ...], source: str) -> Weights:
    if len(wrong := np.flatnonzero((values < 0) | np.isinf(values))):
        raise InputError(
            f"A weight is a finite number of 0 or more, but row {wrong[0] + 1:,} has "
            f"{values[wrong[0]]:g} in {source}."
        )
    n_weightless = np.count_nonzero(~(values > 0))
    if n_weightless == len(values):
        raise InputError(f"No row has a weight above 0 in {source}.")
    notice = f"Rows with 0 or nothing in {source} are outside the base: {n_weightless:,}."
    return Weights(values, source, (*notices, notice) if n_weightless else notices)
