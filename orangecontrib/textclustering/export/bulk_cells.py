"""Add many plain cells to a finished xlsx.

A large clustering has ten million cells of 0 and 1, and a long list of memberships. XlsxWriter
would take a minute for those, so they are written straight into the XML of their sheets.
"""

import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any
from xml.sax.saxutils import escape

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from ..base.arrays import Bools
from ..base.progress import Progress

#: Reads a sheet's XML, and gives it anew in pieces, each with how much of the sheet is done.
Filler = Callable[[IO[bytes]], Iterator[tuple[bytes, float]]]

_END_OF_ROW, _END_OF_ROWS = b"</row>", b"</sheetData>"
_CHUNK, _BATCH = 2**18, 1000  # bytes, and rows
#: What XML cannot hold, and what Excel would take for the code of such a character.
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


def copy_filled(
    source: Path,
    target: IO[bytes],
    fillers: Mapping[str, Filler],
    is_huge: bool,
    progress: Progress,
) -> None:
    """Copy a workbook, and fill the sheets at some paths. One that `is_huge` may pass 2 GB."""
    with (
        zipfile.ZipFile(source) as old,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as new,
    ):
        for name in old.namelist():
            if name not in fillers:
                new.writestr(name, old.read(name))
                continue
            is_64 = is_huge or old.getinfo(name).file_size > zipfile.ZIP64_LIMIT / 2
            with old.open(name) as read, new.open(name, "w", force_zip64=is_64) as write:
                for piece, done in fillers[name](read):
                    progress((list(fillers).index(name) + done) / len(fillers))
                    write.write(piece)


def with_flags(flags: Bools, first_column: int, sheet: IO[bytes]) -> Iterator[tuple[bytes, float]]:
    """End each row under the headings with its cells of 0 and 1. No row may be empty."""
    letters = [xl_col_to_name(first_column + place) for place in range(flags.shape[1])]
    zeros = "".join(f'<c r="{each}#"><v>0</v></c>' for each in letters).encode()
    digits = np.flatnonzero(np.frombuffer(zeros, np.uint8) == ord("0"))

    def cells(number: int) -> bytes:
        own = bytearray(zeros)
        for digit in digits[flags[number - 2]].tolist():
            own[digit] = ord("1")
        return bytes(own.replace(b"#", b"%d" % number)) if number > 1 else b""

    rest, n_done = b"", 0
    while chunk := sheet.read(_CHUNK):
        *rows, rest = (rest + chunk).split(_END_OF_ROW)
        filled = (row + cells(n) + _END_OF_ROW for n, row in enumerate(rows, n_done + 1))
        yield b"".join(filled), n_done / (len(flags) + 1)
        n_done += len(rows)
    yield rest, 1


def with_rows(columns: Sequence[Sequence[Any]], sheet: IO[bytes]) -> Iterator[tuple[bytes, float]]:
    """Put strings and finite numbers under the headings of a sheet that has nothing else."""
    letters, n_rows = [xl_col_to_name(place) for place in range(len(columns))], len(columns[0])
    head, _, tail = sheet.read().partition(_END_OF_ROWS)
    dimension = f'<dimension ref="A1:{letters[-1]}{n_rows + 1}"/>'.encode()
    yield re.sub(b"<dimension [^>]*>", dimension, head), 0
    for start in range(0, n_rows, _BATCH):
        rows = zip(*(cells[start : start + _BATCH] for cells in columns), strict=True)
        parts = []
        for number, row in enumerate(rows, start + 2):
            own = (
                _cell(f"{each}{number}", value) for each, value in zip(letters, row, strict=True)
            )
            parts.append(f'<row r="{number}">{"".join(own)}</row>')
        yield "".join(parts).encode(errors="replace"), start / n_rows
    yield _END_OF_ROWS + tail, 1


def _cell(place: str, value: str | float) -> str:
    if not isinstance(value, str):
        return f'<c r="{place}"><v>{value}</v></c>'
    text = escape(value)
    if "_x" in text or not text.isprintable():
        text = _NEEDS_CODE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
