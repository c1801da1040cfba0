"""The rows of a file, before any of them is taken for headings."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Sheet:
    #: A text file has only strings. A workbook also has numbers, dates, truth values and None.
    rows: list[list[Any]]
    #: The line of the file, or the row of the sheet, in which each row starts. The first is 1.
    numbers: list[int]
    #: Only a workbook's sheet has one.
    name: str = ""
    #: Only a text file has one.
    encoding: str = ""
    notices: list[str] = field(default_factory=list)


def cell_text(cell: object) -> str:
    """Give a cell as text, with no spaces around it."""
    return "" if cell is None else str(cell).strip()
