"""What a spreadsheet program shows of a sheet, beside the values that calamine reads.

calamine tells nothing of hidden rows, number formats or formulas, nor of merged cells in an .ods.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import StringIO
from itertools import product
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, iterparse, parse
from zipfile import ZipFile

import xlrd
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import coordinate_to_tuple

from ..base.progress import Progress
from .sheet import Block

_TRUE = ("1", "true")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
#: The number formats that add zeros: 123 as 00123, or 2.1 as 2.10.
_ADDS_ZEROS = re.compile(r"00+|0+\.00?").fullmatch


@dataclass
class Layout:
    """Rows and columns are counted from 0."""

    hidden_rows: list[slice] = field(default_factory=list)
    hidden_columns: list[slice] = field(default_factory=list)
    merged: list[Block] = field(default_factory=list)
    #: By row and column, the number formats that add zeros.
    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    #: The rows with a formula whose result the file does not hold.
    uncalculated: list[int] = field(default_factory=list)


def xlsx_layouts(path: Path, progress: Progress) -> dict[str, Layout]:
    """Give the layouts by the sheets' names. Strict Open XML differs only in its namespaces."""
    with ZipFile(path) as archive:

        def find(part: str, tags: str) -> list[Element]:
            name = "xl/" + part
            return parse(archive.open(name)).findall(tags) if name in archive.namelist() else []

        codes = BUILTIN_FORMATS | {
            int(each.attrib["numFmtId"]): each.get("formatCode")
            for each in find("styles.xml", "{*}numFmts/*")
        }
        formats = {
            str(style): code
            for style, each in enumerate(find("styles.xml", "{*}cellXfs/*"))
            if _ADDS_ZEROS(code := codes.get(int(each.get("numFmtId", 0)), ""))
        }
        # A program that cannot calculate writes 0 for each result, and asks Excel to do the work.
        is_stale = find("workbook.xml", "{*}calcPr[@fullCalcOnLoad='1']")
        no_results = ("", "0") if is_stale else ("",)
        links = find("_rels/workbook.xml.rels", "*")
        targets = {each.get("Id"): each.attrib["Target"] for each in links}
        layouts = {}
        for sheet in find("workbook.xml", "{*}sheets/*"):
            [link] = (value for key, value in sheet.items() if key.endswith("}id"))
            file = archive.open("xl/" + targets[link].removeprefix("/xl/"))
            layouts[sheet.attrib["name"]] = _xlsx_layout(file, formats, no_results, progress)
        return layouts


def _xlsx_layout(
    file: IO[bytes], formats: dict[str, str], no_results: tuple[str, ...], progress: Progress
) -> Layout:
    layout = Layout()
    row = -1
    for tag, element in _elements(file, ("col", "row"), progress):
        is_hidden = element.get("hidden") in _TRUE
        if tag == "col":
            if is_hidden:
                first, last = int(element.attrib["min"]), int(element.attrib["max"])
                layout.hidden_columns.append(slice(first - 1, last))
            continue
        row = int(element.get("r", row + 2)) - 1
        if is_hidden:
            layout.hidden_rows.append(slice(row, row + 1))
        for cell in element:
            if (code := formats.get(cell.get("s", ""))) and (place := cell.get("r")):
                layout.formats[row, coordinate_to_tuple(place)[1] - 1] = code
            if len(cell) and cell[0].tag.endswith("}f"):
                result = cell.findtext("{*}v")
                if result is None or (result in no_results and cell.get("t") != "str"):
                    layout.uncalculated.append(row)
    return layout


def xls_layouts(path: Path, progress: Progress) -> dict[str, Layout]:
    """Give the layouts by the sheets' names. An .xls always holds the results of its formulas."""
    book = xlrd.open_workbook(path, formatting_info=True, logfile=StringIO())
    codes = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]
    layouts = {}
    for sheet in book.sheets():
        progress(0)
        rows, columns = (
            [slice(place, place + 1) for place, line in lines.items() if line.hidden]
            for lines in (sheet.rowinfo_map, sheet.colinfo_map)
        )
        formats = {
            place: code
            for place in product(range(sheet.nrows), range(sheet.ncols))
            if _ADDS_ZEROS(code := codes[sheet.cell_xf_index(*place)])
        }
        layouts[sheet.name] = Layout(rows, columns, formats=formats)
    return layouts


def ods_layouts(path: Path, progress: Progress) -> dict[str, Layout]:
    """Give the layouts by the sheets' names. An element may stand for many like rows or cells."""
    layouts = {}
    layout = Layout()
    row = column = 0
    with ZipFile(path) as archive:
        tags = ("table", "table-row", "table-column")
        for tag, element in _elements(archive.open("content.xml"), tags, progress):
            is_hidden = element.get(_TABLE + "visibility", "visible") != "visible"
            if tag == "table":
                layouts[element.attrib[_TABLE + "name"]] = layout
                layout = Layout()
                row = column = 0
            elif tag == "table-column":
                columns = slice(column, column + _count(element, "columns-repeated"))
                if is_hidden:
                    layout.hidden_columns.append(columns)
                column = columns.stop
            else:
                rows = slice(row, row + _count(element, "rows-repeated"))
                if is_hidden:
                    layout.hidden_rows.append(rows)
                _add_ods_cells(layout, element, rows)
                row = rows.stop
    return layouts


def _add_ods_cells(layout: Layout, cells: Element, rows: slice) -> None:
    top = rows.start
    left = 0
    for cell in cells:
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height * width > 1:
            layout.merged.append(((top, left), (top + height - 1, left + width - 1)))
        right = left + _count(cell, "columns-repeated")
        # An .ods has each number as it is shown, which tells its format.
        if _ADDS_ZEROS(code := re.sub(r"\d", "0", cell.findtext("{*}p", "").replace(",", "."))):
            layout.formats |= dict.fromkeys(
                product(range(top, rows.stop), range(left, right)), code
            )
        has_value = any(key.endswith("}value-type") for key in cell.attrib)
        if cell.get(_TABLE + "formula") and not has_value and not len(cell):
            layout.uncalculated.append(top)
        left = right


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _elements(
    file: IO[bytes], tags: tuple[str, ...], progress: Progress
) -> Iterator[tuple[str, Element]]:
    """Give the elements with some tags, each with its tag, and keep none of them in memory."""
    for _, element in iterparse(file):
        if (tag := element.tag.rpartition("}")[2]) in tags:
            progress(0)
            yield tag, element
            element.clear()
