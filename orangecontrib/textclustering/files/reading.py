"""Read the sheets of a spreadsheet or a text file, and choose the one with the texts."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..base.wording import quoted
from .delimited import read_delimited
from .sheet import Sheet
from .workbooks import WORKBOOK_ENDINGS, read_workbook

TEXT_ENDINGS = (".csv", ".tsv", ".txt")
_UNPACK: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
}


def file_kind(path: Path) -> str:
    """Tell by its ending whether a file is "text", a "workbook", or for "orange" to read."""
    if path.suffix.lower() in WORKBOOK_ENDINGS:
        return "workbook"
    unpacked = Path(path.stem) if path.suffix in _UNPACK else path
    return "text" if unpacked.suffix.lower() in TEXT_ENDINGS else "orange"


def read_sheets(path: Path, encoding: str = "", progress: Progress = silent) -> list[Sheet]:
    """Read the visible sheets of a workbook, or a text file as one sheet.

    With no `encoding`, that of a text file is detected.
    """
    with explaining_errors(path, progress):
        if file_kind(path) == "workbook":
            return read_workbook(path, progress)
        content = _UNPACK.get(path.suffix, bytes)(path.read_bytes())
        return [read_delimited(content, encoding, path.name, progress)]


@contextmanager
def explaining_errors(path: Path, progress: Progress = silent) -> Iterator[None]:
    """Turn whatever a library raises while it reads a file into an `InputError`."""
    if not path.is_file():
        raise InputError(f'There is no file "{path}".')
    try:
        yield
    except (InputError, MemoryError):
        raise
    except PermissionError as error:
        raise InputError(
            f'"{path.name}" cannot be opened: {error.strerror}. If another program has it open, '
            "close it there."
        ) from error
    except Exception as error:
        progress(0)  # which raises again if the work was cancelled
        raise InputError(
            f'"{path.name}" cannot be read: {error}. Save it as .xlsx, or as .csv in UTF-8.'
        ) from error


def choose_sheet(sheets: Sequence[Sheet], name: str, file_name: str) -> tuple[Sheet, list[str]]:
    """Give the sheet with a name, or else the one with most text and a notice of the others."""
    if not sheets:
        raise InputError(f'"{file_name}" has no visible sheet.')
    if name:
        for sheet in sheets:
            if sheet.name.strip().casefold() == name.strip().casefold():
                return sheet, []
        names = quoted(sheet.name for sheet in sheets)
        raise InputError(f'"{file_name}" has no sheet "{name}". It has {names}.')
    chosen = max(sheets, key=_characters)  # notes and tallies have less text than answers do
    others = [each.name for each in sheets if each is not chosen and sum(map(any, each.texts)) > 1]
    notice = (
        f'The sheet "{chosen.name}" was read, since it has the most text. "{file_name}" also has '
        f"{quoted(others)}, which you can choose instead."
    )
    return chosen, [notice] if others else []


def _characters(sheet: Sheet) -> int:
    return sum(len(cell) for cell in sheet.cells.flat if isinstance(cell, str))
