"""Sheets of an xlsx, in which each value stays what it is."""

import datetime
import math
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np
import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from ..base.arrays import Bools
from ..base.errors import InputError
from ..base.progress import Progress, silent

#: What Excel can hold.
MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767
_NARROWEST, _WIDEST = 12, 70  # characters
_LINE, _HIGHEST = 15, 409  # points
_BATCH = 200  # rows between two calls of the progress callback, and that set a column's width
_ZERO, _ONE = b"<c><v>0</v></c>", b"<c><v>1</v></c>"

#: A heading and its cells.
Column = tuple[str, Sequence[Any]]


class Formatted(NamedTuple):
    value: float
    #: Excel's format for it.
    numbers: str


class Flags(NamedTuple):
    """Columns of 0 and 1."""

    headings: Sequence[str]
    #: (rows, columns)
    cells: Bools


class _FlagSheet(Worksheet):
    """Writes all but the first of a row's flags at once, which end the row.

    XlsxWriter has no public way to do that, and takes most of a minute for ten million cells.
    """

    flags: Flags
    first_flag: int

    def _write_cell(self, row: int, column: int, cell: Any) -> None:
        super()._write_cell(row, column, cell)
        if row and column == self.first_flag:
            others = self.flags.cells[row - 1, 1:].tobytes()
            self.fh.write(others.replace(b"\0", _ZERO).replace(b"\1", _ONE).decode())

    def _calculate_spans(self) -> None:
        """Leave out the optional hints of how long the rows are."""


class Sheets:
    """Adds tables to a workbook. Text is never taken for a formula, a link or a number."""

    def __init__(self, book: xlsxwriter.Workbook) -> None:
        self.book = book
        self._format = cache(lambda code: book.add_format({"num_format": code, "valign": "top"}))

    def add(
        self,
        name: str,
        columns: Iterable[Column],
        notes: Iterable[str] = (),
        is_list: bool = False,
        progress: Progress = silent,
        flags: Flags | None = None,
    ) -> None:
        """Add a sheet, with `notes` under its table. A list has a filter, and its rows one line."""
        headings, cells = zip(*columns, strict=True)
        n_rows = max(map(len, cells))
        sheet = self.book.add_worksheet(name, flags and _FlagSheet)
        if flags:
            sheet.flags = flags
            sheet.first_flag = len(cells)
            headings += tuple(flags.headings)
            cells += (flags.cells[:, 0].tobytes(),)
        if n_rows >= MAX_ROWS or len(headings) > MAX_COLUMNS:
            raise InputError(
                f"Excel holds {MAX_ROWS - 1:,} rows and {MAX_COLUMNS:,} columns, and this would "
                f"have {n_rows:,} and {len(headings):,}. Export a part, or use Save Data."
            )
        style = None if is_list else self.book.add_format({"text_wrap": True, "valign": "top"})
        widths = [_width(own[:_BATCH]) for own in cells]
        widths += [_NARROWEST] * (len(headings) - len(cells))
        for place, width in enumerate(widths):
            sheet.set_column(place, place, width, style)
        bold = self.book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        sheet.set_row(0, _height(headings, widths), bold)
        sheet.freeze_panes(1, 0 if is_list else 1)
        if is_list:
            sheet.autofilter(0, 0, n_rows, len(headings) - 1)
        for row, values in enumerate(chain([headings], zip_longest(*cells))):
            if row % _BATCH == 0:
                progress(row / (n_rows + 1))
            if row and not is_list:
                sheet.set_row(row, _height(values, widths))
            for place, value in enumerate(values):
                self.write(sheet, (row, place), value, headings[place])
        for row, note in enumerate(notes, n_rows + 2):
            sheet.write_string(row, 0, note, self._format("General"))

    def write(self, sheet: Any, cell: tuple[int, int], value: Any, heading: str) -> None:
        match value:
            case None | "":
                pass
            case str():
                _write_text(sheet, cell, value, heading)
            case bool():
                sheet.write_boolean(*cell, value)
            case int() | float() | np.number() if not math.isinf(value):
                if not math.isnan(value):
                    sheet.write_number(*cell, value)
            case datetime.datetime() if value.year >= 1900:
                has_time = value.time() != datetime.time()
                numbers = "yyyy-mm-dd hh:mm:ss" if has_time else "yyyy-mm-dd"
                sheet.write_datetime(*cell, value, self._format(numbers))
            case Formatted(number, numbers):
                if math.isfinite(number):
                    sheet.write_number(*cell, number, self._format(numbers))
            case _:
                _write_text(sheet, cell, str(value), heading)


def _write_text(sheet: Any, cell: tuple[int, int], text: str, heading: str) -> None:
    if len(text.encode("utf-16-le", "replace")) > 2 * MAX_CHARACTERS:
        raise InputError(
            f'Row {cell[0]:,} of "{heading}" has {len(text):,} characters, and a cell of Excel '
            f"holds {MAX_CHARACTERS:,}. Shorten it."
        )
    text = text.encode(errors="replace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):  # which XlsxWriter would take for markup
        sheet.write_rich_string(*cell, text[0], text[1], text[2:])
    else:
        sheet.write_string(*cell, text)


def _width(cells: Sequence[Any]) -> int:
    lengths = (len(str(cell)) + 2 for cell in cells if isinstance(cell, str | datetime.datetime))
    return min(max([_NARROWEST, *lengths]), _WIDEST)


def _height(cells: Sequence[Any], widths: list[int]) -> int:
    """Make room for wrapped texts, which LibreOffice does not. Bytes allow for wide scripts."""
    n_lines = (
        sum(len(line) // width + 1 for line in cell.encode(errors="replace").splitlines())
        for cell, width in zip(cells, widths, strict=True)
        if isinstance(cell, str) and cell
    )
    return min(_LINE * max(n_lines, default=1), _HIGHEST)
