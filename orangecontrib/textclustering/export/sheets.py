"""Sheets of an xlsx, in which each value stays what it is."""

import datetime
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..base.errors import InputError
from ..base.progress import Progress

#: What Excel can hold.
MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767
SHARE, DECIMAL = "0.0%", "0.00"
_BATCH = 200  # rows between two calls of the progress callback


@dataclass(frozen=True)
class Column:
    heading: str
    width: int = 12
    #: Excel's format for its numbers.
    numbers: str = "General"


@dataclass(frozen=True)
class Formatted:
    """A number with a format other than that of its column."""

    value: float
    numbers: str


class Sheet:
    """Is written row by row. Text is never taken for a formula, a link or a number."""

    def __init__(self, book: Any, name: str, columns: Sequence[Column], wraps: bool = True) -> None:
        self.book, self.columns, self.row = book, columns, 0
        self.sheet = book.add_worksheet(name)
        self._formats: dict[tuple[str, bool], Any] = {}
        for place, column in enumerate(columns):
            self.sheet.set_column(place, place, column.width, self._format(column.numbers, wraps))
        self.sheet.freeze_panes(1, int(wraps))
        self.sheet.set_row(
            0, None, book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        )
        self.write([[column.heading for column in columns]])

    def write(self, rows: Iterable[Sequence[Any]]) -> None:
        for cells in rows:
            for column, value in enumerate(cells):
                self._write(column, value)
            self.row += 1

    def write_columns(self, columns: Sequence[Sequence[Any]], progress: Progress) -> None:
        for number, row in enumerate(zip(*columns, strict=True)):
            if number % _BATCH == 0:
                progress(number / len(columns[0]))
            self.write([row])

    def write_notes(self, lines: Iterable[str]) -> None:
        """Put sentences under the table, after an empty row."""
        for line in lines:
            self.row += 1
            self._write_text(0, line, self._format("General"))

    def add_filter(self, n_rows: int) -> None:
        self.sheet.autofilter(0, 0, n_rows, len(self.columns) - 1)

    @property
    def path(self) -> str:
        """Where the sheet is in the xlsx."""
        return f"xl/worksheets/sheet{self.book.worksheets().index(self.sheet) + 1}.xml"

    def _format(self, numbers: str, wraps: bool = False) -> Any:
        if (numbers, wraps) not in self._formats:
            style = {"num_format": numbers, "text_wrap": wraps, "valign": "top"}
            self._formats[numbers, wraps] = self.book.add_format(style)
        return self._formats[numbers, wraps]

    def _write(self, column: int, value: Any) -> None:
        if isinstance(value, datetime.datetime) and value.year >= 1900:
            numbers = "yyyy-mm-dd" + " hh:mm:ss" * (value.time() != datetime.time())
            self.sheet.write_datetime(self.row, column, value, self._format(numbers))
        elif isinstance(value, bool):
            self.sheet.write_boolean(self.row, column, value)
        elif isinstance(value, Formatted):
            if math.isfinite(value.value):
                self.sheet.write_number(self.row, column, value.value, self._format(value.numbers))
        elif isinstance(value, int | float | np.number) and not math.isinf(value):
            if not math.isnan(value):
                self.sheet.write_number(self.row, column, value)
        elif value is not None and (text := str(value)):
            self._write_text(column, text)

    def _write_text(self, column: int, text: str, *style: Any) -> None:
        if len(text.encode("utf-16-le", "replace")) > 2 * MAX_CHARACTERS:
            raise InputError(
                f'Row {self.row:,} of "{self.columns[column].heading}" has {len(text):,} '
                f"characters, and a cell of Excel holds {MAX_CHARACTERS:,}. Shorten it."
            )
        text = text.encode(errors="replace").decode()
        if text.startswith("<r>") and text.endswith("</r>"):  # which would pass for markup
            self.sheet.write_rich_string(self.row, column, text[:1], text[1:2], text[2:], *style)
        else:
            self.sheet.write_string(self.row, column, text, *style)
