"""The cells of a file, before any of them is taken for a heading."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

#: The row and column of a block's first cell, and those of its last.
Block = tuple[tuple[int, int], tuple[int, int]]


@dataclass(eq=False)
class Sheet:
    """A sheet of a workbook, or a text file."""

    #: (rows, columns) objects. A text file has strings, and None after the end of a short line.
    #: A workbook also has numbers, dates and truth values, and None where a cell is empty.
    cells: np.ndarray
    #: The line of the file, or the row of the sheet, in which each row starts. The first is 1.
    numbers: Sequence[int]
    #: Only a workbook's sheet has one.
    name: str = ""
    #: Only a text file has one.
    encoding: str = ""
    merged: Sequence[Block] = ()
    notices: list[str] = field(default_factory=list)

    @cached_property
    def texts(self) -> np.ndarray:
        """(rows, columns) the cells as strings, with no spaces around them."""
        return np.frompyfunc(_text, 1, 1)(self.cells)


def as_grid(rows: Iterable[list]) -> np.ndarray:
    """(rows, columns) make an array of objects, with None after the end of a short row."""
    return pd.DataFrame(rows, dtype=object).to_numpy()


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()
