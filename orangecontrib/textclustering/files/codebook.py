"""A codebook as a spreadsheet, or as a table that was pasted."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

from ..base.clustering import free_names
from ..base.errors import InputError
from ..base.progress import silent
from ..base.saving import replacing
from ..export.sheets import Sheets
from ..text.codebook import heading_count, heading_notices
from .columns import unmerged
from .delimited import read_delimited
from .headings import MOST_HEADING_ROWS
from .reading import choose_sheet, file_kind, read_sheets
from .sheet import Sheet

#: An empty row, or the line under the headings of a table in Markdown.
_IS_BLANK = re.compile(r"([-: ]{3,})?").fullmatch


def read_codebook(path: str | Path, sheet: str = "") -> pd.DataFrame:
    """Read a codebook from a spreadsheet or a CSV file.

    Parameters
    ----------
    path : str or Path
    sheet : str
        By default, the one whose headings are most like those of a codebook.

    Returns
    -------
    DataFrame
        The cells as strings, by the file's row numbers. It is for `with_codebook`, or for `known`.
    """
    path = Path(path)
    if file_kind(path) == "orange":
        raise InputError(f'"{path.name}" is no spreadsheet. Save the codebook as .xlsx or .csv.')
    sheets = read_sheets(path)
    counts = [max(_heading_counts(each), default=0) for each in sheets]
    likeliest = [each for each, n in zip(sheets, counts, strict=True) if n == max(counts)]
    chosen, notices = choose_sheet(sheets if sheet else likeliest, sheet, path.name)
    table = _table(chosen, has_headings=True)
    table.attrs["notices"] = notices + chosen.notices + heading_notices(list(table))
    return table


def pasted_codebook(text: str) -> pd.DataFrame:
    """Read cells that were copied from a spreadsheet, or a table or a list that was typed."""
    stated = "sep=\t\n" if "\t" in text else ""
    sheet = read_delimited((stated + text).encode(errors="replace"), "utf-8", "the text", silent)
    sheet.numbers = [number - bool(stated) for number in sheet.numbers]
    counts = _heading_counts(sheet)
    return _table(sheet, has_headings=any(counts[:1]) or max(counts, default=0) > 1)


def check_codebook_ending(path: str | Path) -> None:
    """In a CSV file, a spreadsheet would take a name such as "=1+1" or "3-4" for no text."""
    if Path(path).suffix.lower() != ".xlsx":
        raise InputError(f'The codebook "{path}" must end in .xlsx.')


def write_codebook(table: pd.DataFrame, path: str | Path) -> None:
    """Write a codebook to a spreadsheet, in which text stays text.

    Parameters
    ----------
    table : DataFrame
        What the method `codebook` of a result gives.
    path : str or Path
        It ends in .xlsx.
    """
    check_codebook_ending(path)
    with replacing(path) as file, xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        Sheets(book).add("Codebook", [(str(name), own.tolist()) for name, own in table.items()])


def _filled_rows(sheet: Sheet) -> list[int]:
    return [row for row, cells in enumerate(sheet.texts) if not all(map(_IS_BLANK, cells))]


def _heading_counts(sheet: Sheet) -> list[int]:
    return [heading_count(sheet.texts[row]) for row in _filled_rows(sheet)[:MOST_HEADING_ROWS]]


def _table(sheet: Sheet, has_headings: bool) -> pd.DataFrame:
    """Leave out any titles above the headings: they are rows of one cell, above a wider one."""
    rows = _filled_rows(sheet)
    if not rows:
        raise InputError("The codebook is empty.")
    widths = np.count_nonzero(sheet.texts[rows] != "", axis=1)
    headings = [""] * sheet.texts.shape[1]
    if has_headings:
        counts = _heading_counts(sheet)
        first = int(np.argmax(counts))
        if counts[first] < 2 and (widths[:first] >= widths[first]).any():
            first = 0  # a cluster may be called "Search"
        headings = sheet.texts[rows[first]].tolist()
        rows = [row for row in rows[first:] if sheet.texts[row].tolist() != headings]
    names = free_names([" ".join(h.split()) or f"Column {n}" for n, h in enumerate(headings, 1)])
    cells = unmerged(sheet.texts, sheet, np.array(rows, int))
    table = pd.DataFrame(cells, [sheet.numbers[row] for row in rows], names)
    return table.loc[:, (cells != "").any(axis=0) | np.array(list(map(bool, headings)))]
