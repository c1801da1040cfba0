"""Take the codes for a missing value out of a column, whichever widget has read the file."""

import numpy as np
from Orange.data import Table, Variable

from ..base.arrays import Floats
from ..base.missing import find_missing_codes, missing_notices, without_codes
from .building import column, strings
from .column_types import CHOSEN


def numbers_with_gaps(data: Table, variable: Variable) -> tuple[Floats, tuple[str, ...]]:
    """Give a numeric column with NaN for its codes, and a notice of them."""
    numbers = column(data, variable)
    cells = [f"{number:.15g}" for number in np.unique(numbers[np.isfinite(numbers)])]
    codes = [] if CHOSEN in variable.attributes else find_missing_codes(cells)
    is_code = np.isin(numbers, np.array(codes, float))
    return np.where(is_code, np.nan, numbers), missing_notices({variable.name: codes})


def strings_with_gaps(data: Table, variable: Variable) -> tuple[list[str], tuple[str, ...]]:
    """Give a column as strings that are empty for its codes, and a notice of them."""
    cells = strings(data, variable)
    codes = [] if CHOSEN in variable.attributes else find_missing_codes(cells)
    return without_codes(cells, codes), missing_notices({variable.name: codes})
