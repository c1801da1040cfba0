"""Write a report to a file."""

from pathlib import Path

from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..base.saving import replacing
from .content import Report
from .page import html_page
from .workbook import write_workbook


def check_ending(path: str | Path) -> str:
    ending = Path(path).suffix.lower()
    if ending not in (".xlsx", ".html", ".htm"):
        raise InputError(f'"{path}" must end in .xlsx or .html, which picks the kind of export.')
    return ending


def export(
    report: Report, path: str | Path, full_texts: bool = False, progress: Progress = silent
) -> None:
    """A page has the documents only with `full_texts`. A failure leaves an older file whole."""
    is_workbook = check_ending(path) == ".xlsx"
    with replacing(path) as file:
        if is_workbook:
            write_workbook(report, file, progress)
        else:
            file.write(html_page(report, full_texts).encode(errors="replace"))
