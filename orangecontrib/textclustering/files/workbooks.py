"""Read the sheets of a workbook as a spreadsheet program shows them."""

from datetime import date, datetime, time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xlrd
from python_calamine import CalamineSheet, CellError, SheetTypeEnum, SheetVisibleEnum, load_workbook

from ..base.progress import Progress
from ..base.threads import interruptible
from .layouts import Layout, ods_layouts, xls_layouts, xlsx_layouts
from .sheet import Sheet, as_grid

WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
_LAYOUTS = {"xlsx": xlsx_layouts, "xls": xls_layouts, "ods": ods_layouts}


class _Formatted(float):
    """A number that is shown with zeros at its end, as version 2.10 is."""

    text: str

    def __str__(self) -> str:
        return self.text


def read_workbook(path: Path, progress: Progress) -> list[Sheet]:
    """Read the sheets that are not hidden."""
    kind = xlrd.inspect_format(path)  # some programs give an .xlsx the ending .xls
    if kind not in _LAYOUTS:
        raise ValueError("it is no workbook that we can read")
    sheets = []
    with path.open("rb") as file, load_workbook(file) as book:
        layouts = _LAYOUTS[kind](path, progress)
        for each in book.sheets_metadata:
            if each.visible != SheetVisibleEnum.Visible or each.typ != SheetTypeEnum.WorkSheet:
                continue
            read = partial(book.get_sheet_by_name, each.name, load_merged_cells=kind != "ods")
            values = interruptible(read, progress)
            layout = layouts[each.name]
            if kind != "ods":
                layout.merged = values.merged_cell_ranges
            sheets.append(_sheet(values, layout))
    return sheets


def _sheet(values: CalamineSheet, layout: Layout) -> Sheet:
    rows = values.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    cells = np.frompyfunc(_plain, 1, 1)(as_grid(rows))
    for (row, column), code in layout.formats.items():
        if row < len(rows) and column < len(rows[0]):
            cells[row, column] = _with_zeros(cells[row, column], code)
    sheet = Sheet(cells, range(1, len(cells) + 1), values.name, merged=layout.merged)
    for kind, lines, hidden in (
        ("rows", sheet.texts, layout.hidden_rows),
        ("columns", sheet.texts.T, layout.hidden_columns),
    ):
        if count := sum(any(line) for span in hidden for line in lines[span]):
            sheet.notices.append(
                f'The sheet "{sheet.name}" has hidden {kind}, which were read like the others. '
                f"Delete them to leave them out. Such {kind}: {count:,}."
            )
    if layout.uncalculated:
        sheet.notices.append(
            f'Row {layout.uncalculated[0] + 1:,} of the sheet "{sheet.name}" has a formula with no '
            "stored value, which was read as empty or as 0. Open the file in a spreadsheet "
            f"program, recalculate it and save it. Such formulas: {len(layout.uncalculated):,}."
        )
    return sheet


def _plain(cell: Any) -> Any:
    """calamine gives whole numbers as floats, midnights as dates, and errors as objects."""
    match cell:
        case str():
            return cell.replace("\r\n", "\n")
        case float() if cell.is_integer():
            return int(cell)
        case date() if not isinstance(cell, datetime):
            return datetime.combine(cell, time())
        case CellError():
            return cell.value
    return cell


def _with_zeros(cell: Any, code: str) -> Any:
    """Add the zeros of a number format. No number is rounded."""
    if type(cell) not in (int, float):
        return cell
    decimals = len(code.partition(".")[2])
    text = f"{cell:0{len(code)}.{decimals}f}"
    if float(text) != cell or text == str(cell):
        return cell
    if not decimals:
        return text
    number = _Formatted(cell)
    number.text = text
    return number
