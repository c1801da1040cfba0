"""Part a sheet into columns, each with its heading and its data."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ..base.arrays import Ints
from ..base.errors import InputError
from .headings import column_headings, count_heading_rows, heading_notices, is_total
from .sheet import Sheet


@dataclass(frozen=True, eq=False)
class SheetColumn:
    """A column's heading, and a cell for each row of data."""

    #: It is empty if the file has none, and may be that of another column too.
    heading: str
    #: What the other heading rows say of the column, such as the question.
    label: str
    #: As they stand in the file.
    cells: np.ndarray
    #: The same as strings, with no spaces around them.
    texts: list[str]
    #: Whether numbers and dates are strings among the cells, as they are in a CSV file.
    has_numerals: bool = False

    def take(self, rows: Ints) -> Self:
        texts = [self.texts[row] for row in rows.tolist()]
        return replace(self, cells=self.cells[rows], texts=texts)

    def blank(self, n_rows: int) -> Self:
        """Give a column with the same heading and empty cells."""
        return replace(self, cells=np.full(n_rows, None), texts=[""] * n_rows)

    def followed_by(self, other: Self) -> Self:
        cells = np.concatenate([self.cells, other.cells])
        has_numerals = self.has_numerals or other.has_numerals
        return replace(self, cells=cells, texts=self.texts + other.texts, has_numerals=has_numerals)


def split_columns(
    sheet: Sheet, file_name: str, heading_rows: int | None = None
) -> tuple[list[SheetColumn], int, list[str]]:
    """Give a sheet's columns, the number of its heading rows, and notices.

    That number is detected unless it is given. Empty rows and columns are left out.
    """
    is_filled = sheet.texts != ""
    rows: Ints = np.flatnonzero(is_filled.any(axis=1))
    columns = np.flatnonzero(is_filled.any(axis=0))
    if not len(rows):
        place = f'The sheet "{sheet.name}" of ' if sheet.name else ""
        raise InputError(f'{place}"{file_name}" is empty.')
    notices = []
    grid = sheet.texts[np.ix_(rows, columns)]
    if heading_rows is None:
        heading_rows = count_heading_rows(grid, rows)
        notices += heading_notices(grid[:heading_rows].tolist())
    head, body = rows[:heading_rows], rows[heading_rows:]
    if not len(body):
        raise InputError(f'"{file_name}" has no rows under its headings.')
    if sheet.encoding and heading_rows:
        notices += _check_widths(sheet, head, body, file_name)
    body, left_out = _data_rows(sheet, head, body)
    cells, texts = (unmerged(each, sheet, body) for each in (sheet.cells, sheet.texts))
    headings = column_headings(grid[:heading_rows].tolist(), len(columns))
    found = [
        SheetColumn(
            heading, label, cells[:, column], texts[:, column].tolist(), bool(sheet.encoding)
        )
        for column, (heading, label) in zip(columns, headings, strict=True)
    ]
    return found, heading_rows, notices + left_out


def _check_widths(sheet: Sheet, head: Ints, body: Ints, file_name: str) -> list[str]:
    """Refuse a line of a text file whose cells would shift, and tell of one that may be cut."""
    widths = pd.notna(sheet.cells).sum(axis=1)
    is_filled = sheet.texts != ""
    n_named = np.flatnonzero(is_filled[head].any(axis=0))[-1] + 1

    def first(rows: Ints) -> str:
        return f'Line {sheet.numbers[rows[0]]:,} of "{file_name}"'

    if len(shifted := body[is_filled[body, widths[head].max() :].any(axis=1)]):
        raise InputError(
            f"{first(shifted)} has more cells than there are headings. Put texts that hold the "
            "separator in quotation marks, or save the file as .xlsx."
        )
    if len(odd := body[is_filled[body, n_named:].any(axis=1) | (widths[body] < n_named)]):
        return [
            f"{first(odd)} has more or fewer cells than there are headings. If a text was cut in "
            f"two there, put it in quotation marks. Such lines: {len(odd):,}."
        ]
    return []


def _data_rows(sheet: Sheet, head: Ints, body: Ints) -> tuple[Ints, list[str]]:
    """Leave out totals, and the headings that files bring along when they are joined end to end."""
    notices = []
    is_repeat = np.zeros(len(body), bool)
    for heading in sheet.texts[head]:
        if np.count_nonzero(heading) > 1:
            is_repeat |= (sheet.texts[body] == heading).all(axis=1)
    if is_repeat.any():
        notices.append(
            f"Row {sheet.numbers[body[is_repeat][0]]:,} repeats the headings, and was left out. "
            f"Such rows: {is_repeat.sum():,}."
        )
    body = body[~is_repeat]
    if len(body) and is_total(sheet.texts[body[-1]], sheet.texts[body[:-1]]):
        notices.append(f"Row {sheet.numbers[body[-1]]:,} holds totals, and was left out.")
        body = body[:-1]
    return body, notices


def unmerged(cells: np.ndarray, sheet: Sheet, body: Ints) -> np.ndarray:
    """Give the rows of data, in which the value of a merged cell fills all that it covers."""
    cells = cells.copy()
    starts = set(body.tolist())
    for (top, left), (bottom, right) in sheet.merged:
        if top in starts and left < cells.shape[1]:
            if np.count_nonzero(sheet.texts[top]) == 1:  # a remark across the sheet
                right = left
            cells[top : bottom + 1, left : right + 1] = cells[top, left]
    return cells[body]
