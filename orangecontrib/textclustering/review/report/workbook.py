"""An xlsx that can be sent as it is."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from ...base.arrays import count_true
from ...base.clustering import free_names
from ...base.errors import InputError
from ...base.progress import Progress, part
from ..differences import in_words, legend
from ..groups import SIGNS, ByGroup
from .content import Report
from .sheets import DECIMAL, MAX_COLUMNS, MAX_ROWS, SHARE, Column, Formatted, Sheet, copy_with_flags

_BATCH = 200  # rows between two calls of the progress callback
_DIFFERENCES = 500


def write_workbook(report: Report, file: IO[bytes], progress: Progress) -> None:
    columns, flags = _document_columns(report), report.everything.memberships
    n_columns = len(columns) + flags.shape[1]
    if len(flags) >= MAX_ROWS or n_columns > MAX_COLUMNS:
        raise InputError(
            f"Excel holds {MAX_ROWS - 1:,} rows and {MAX_COLUMNS:,} columns, and this would have "
            f"{len(flags):,} and {n_columns:,}. Export a part, or use Save Data."
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # rows wait in there
        options = {"constant_memory": True, "remove_timezone": True, "use_zip64": True}
        draft = Path(folder, "draft.xlsx")
        book = xlsxwriter.Workbook(draft, options | {"tmpdir": folder})
        _documents(book, report, columns, part(progress, 0, 0.3))
        _clusters(book, report)
        if (found := report.by_group) is not None:
            _crosstabs(book, found)
            _means(book, found)
        _findings(book, report)
        about = [("Title", report.title), ("Documents", len(flags)), *report.shown_method.items()]
        about += [("Base", report.base.statement), *(("Groups", each) for each in report.notices)]
        Sheet(book, "Method", [Column("What", 22), Column("How", 120)]).write(about)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        with draft.open("rb") as source:
            copy_with_flags(source, file, flags[:, 1:], len(columns) + 1, part(progress, 0.7, 1))


def _document_columns(report: Report) -> list[tuple[Column, Sequence[Any]]]:
    """Give the columns before the flags: the user's own, and the lists of clusters."""
    everything, base = report.everything, report.base
    names = np.array(everything.names, object)
    is_top = np.array([cluster.parent is None for cluster in report.clusters])
    ours: dict[str, Sequence[Any]] = {}
    if base.is_weighted or not base.included.all():
        ours["Weight in the base"] = base.weights.tolist()
    for heading, level in (("Clusters", is_top), ("Subclusters", ~is_top)):
        if level.any():
            ours[heading] = ["; ".join(names[own]) for own in everything.memberships & level]
    headings = free_names(list(ours), [heading for heading, _ in report.columns])

    def column(heading: str, cells: Sequence[Any]) -> tuple[Column, Sequence[Any]]:
        longest = max((len(str(cell)) for cell in cells[:200]), default=0)
        return Column(heading, min(max(longest + 2, 12), 70)), cells

    return [column(*each) for each in (*report.columns, *zip(headings, ours.values(), strict=True))]


def _documents(
    book: Any, report: Report, columns: list[tuple[Column, Sequence[Any]]], progress: Progress
) -> None:
    """Of the flags, only the first is written here, so that no row is empty."""
    flags, own = report.everything.memberships, [column for column, _ in columns]
    names = free_names(report.everything.names, [column.heading for column in own])
    sheet = Sheet(book, "Documents", own + [Column(name, 14) for name in names], wraps=False)
    rows = zip(*(cells for _, cells in columns), flags[:, 0].astype(int).tolist(), strict=True)
    for number, row in enumerate(rows):
        if number % _BATCH == 0:
            progress(number / len(flags))
        sheet.write([row])
    sheet.add_filter()


def _clusters(book: Any, report: Report) -> None:
    clusters, rest = report.clusters, report.unclustered
    table: dict[Column, Sequence[Any]] = {
        Column("Cluster", 40): report.everything.names,
        Column("Parent", 24): [report.names.get(c.parent, "") for c in clusters],
        Column("Documents"): report.counts.tolist(),
        Column("Share", 9, SHARE): report.shares.tolist(),
        Column("Note", 30): [report.shown(cluster.note) for cluster in clusters],
        Column("Key phrases", 40): ["; ".join(report.phrases_of(c)) for c in clusters],
        Column("Quotes", 90): ["\n".join(report.quotes_of(c)) for c in clusters],
    }
    sheet = Sheet(book, "Clusters", list(table))
    sheet.write(zip(*table.values(), strict=True))
    sheet.write([["(in no cluster)", "", count_true(rest), report.share_of(rest)]])
    sheet.write_notes([report.base.statement])


def _crosstabs(book: Any, found: ByGroup) -> None:
    """Write the shares and the counts, each with clusters down and groups across."""
    base, names = found.base, found.clustering.names
    headings = ["Cluster", *free_names(["All", *found.groups.names], ["Cluster"])]
    columns = [Column(headings[0], 40), *(Column(heading, 14) for heading in headings[1:])]
    bases: list[list[Any]] = [["Base: documents", base.size, *found.sizes]]
    if base.is_weighted:
        bases.append(["Effective base", *np.rint([base.effective_size, *found.effective_sizes])])
    formats = [f'{SHARE}"{sign}"' if sign else SHARE for sign in SIGNS]

    sheet = Sheet(book, "Groups", columns)
    rows = zip(names, found.overall, found.shares, found.marks, strict=True)
    for name, overall, shares, marks in rows:
        cells = (Formatted(share, formats[mark]) for share, mark in zip(shares, marks, strict=True))
        sheet.write([[name, Formatted(overall, SHARE), *cells]])
    sheet.write(bases)
    about = f"Shares of each group, by {found.groups.title}."
    sheet.write_notes([base.statement, about, legend(found), *found.notices])

    sheet = Sheet(book, "Group counts", columns)
    sheet.write([name, own.sum(), *own] for name, own in zip(names, found.counts, strict=True))
    sheet.write(bases[:1])
    sheet.write_notes([base.statement, f"Documents by {found.groups.title}, without weights."])


def _means(book: Any, found: ByGroup) -> None:
    if (means := found.means) is None:
        return
    table: dict[Column, Any] = {
        Column("Cluster", 40): found.clustering.names,
        Column(f"Mean {found.groups.title}", 16, DECIMAL): means.means,
        Column("± (95 %)", 12, DECIMAL): means.margins,
        Column("More than chance", 14): np.array(["", "higher", "lower"])[found.mean_marks],
    }
    sheet = Sheet(book, "Means", list(table))
    sheet.write([["(all documents)", means.overall], *zip(*table.values(), strict=True)])
    sheet.write_notes([found.base.statement, "Documents with no value do not count in a mean."])


def _findings(book: Any, report: Report) -> None:
    """Write the main findings with their quotes, and then the other differences between groups."""
    quotes = {each.text: "\n".join(report.quotes_behind(each)) for each in report.findings}
    others = [] if report.by_group is None else in_words(report.by_group, _DIFFERENCES)
    sheet = Sheet(book, "Findings", [Column("Finding", 70), Column("Quotes", 90)])
    sheet.write([*quotes.items(), *([text] for text in others if text not in quotes)])
    sheet.write_notes([report.base.statement])
