"""Read the sheets of a workbook, and choose the one with the texts."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl import load_workbook

from ...base.errors import InputError
from ...base.progress import Progress
from ...base.threads import interruptible
from ..building import without_excel_escapes
from .sheet import Sheet

_PADDED = re.compile("00+").fullmatch  # a number format that shows 123 as 00123


def read_sheets(path: Path, progress: Progress) -> list[Sheet]:
    """Read the sheets that a user sees in the workbook."""
    read = _xlsx_rows if path.suffix.lower() in (".xlsx", ".xlsm") else _other_rows
    return [Sheet(rows, list(range(1, len(rows) + 1)), name) for name, rows in read(path, progress)]


def choose_sheet(sheets: list[Sheet], name: str, file_name: str) -> tuple[Sheet, list[str]]:
    """Give the sheet with a name, or else the one with most text and a notice of the others."""
    if name:
        for sheet in sheets:
            if sheet.name.strip().casefold() == name.strip().casefold():
                return sheet, []
        raise InputError(f'"{file_name}" has no sheet "{name}". It has {_listed(sheets)}.')
    chosen = max(sheets, key=_characters)  # notes and tallies have less text than answers do
    others = [sheet for sheet in sheets if sheet is not chosen and _has_data(sheet)]
    if not others:
        return chosen, []
    return chosen, [
        f'The sheet "{chosen.name}" was read, since it has the most text. "{file_name}" also has '
        f"{_listed(others)}, which you can choose instead."
    ]


def _listed(sheets: list[Sheet]) -> str:
    return ", ".join(f'"{sheet.name}"' for sheet in sheets)


def _characters(sheet: Sheet) -> int:
    return sum(len(cell) for row in sheet.rows for cell in row if isinstance(cell, str))


def _has_data(sheet: Sheet) -> bool:
    return sum(any(cell is not None for cell in row) for row in sheet.rows) > 1


def _xlsx_rows(path: Path, progress: Progress) -> Iterator[tuple[str, list[list[Any]]]]:
    with path.open("rb") as file:
        book = load_workbook(file, read_only=True, data_only=True)
        with closing(book):
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in visible or book.worksheets:
                stated_rows = sheet.max_row or 1
                sheet.reset_dimensions()  # some programs state them wrongly
                rows: list[list[Any]] = []
                for cells in sheet.iter_rows():
                    progress(min(len(rows) / stated_rows, 1))
                    rows.append([_value(cell) for cell in cells])
                yield sheet.title, rows


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return without_excel_escapes(value)
    if type(value) is int and value >= 0 and _PADDED(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return value


def _other_rows(path: Path, progress: Progress) -> Iterator[tuple[str, list[list[Any]]]]:
    """Read .xls and .ods, whose readers come with Orange and orange3-text."""
    frames = interruptible(
        lambda: pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False),
        progress,
    )
    for name, frame in frames.items():
        rows = frame.to_numpy().tolist()
        yield (
            name,
            [[None if cell == "" or pd.isna(cell) else cell for cell in row] for row in rows],
        )
