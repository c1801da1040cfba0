"""An xlsx that can be sent as it is."""

import datetime
import math
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

import numpy as np
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from ...base.clustering import free_names
from ...base.errors import InputError
from ...base.progress import Progress
from ..groups import ByGroup
from .content import Report

#: What Excel can hold.
_ROWS, _COLUMNS, _CHARACTERS = 1_048_576, 16_384, 32_767


def write_workbook(report: Report, file: IO[bytes], progress: Progress) -> None:
    n_rows, n_columns = len(report.top.memberships), len(report.columns) + len(report.clusters) + 2
    if n_rows >= _ROWS or n_columns > _COLUMNS:
        raise InputError(
            f"Excel holds {_ROWS - 1:,} rows and {_COLUMNS:,} columns, and this would have "
            f"{n_rows:,} and {n_columns:,}. Export a part, or use Save Data."
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # rows wait in there
        book = xlsxwriter.Workbook(
            file,
            {
                "constant_memory": True,
                "tmpdir": folder,
                "remove_timezone": True,
                "use_zip64": n_rows * n_columns > 4e7,
            },
        )
        _documents(book, report, progress)
        headings = ["Cluster", "Parent", "Documents", "Share", "Note", "Key phrases", "Quotes"]
        _Sheet(book, "Clusters", headings, [40, 30, 12, 8, 30, 40, 90], shares=[3]).write(
            _clusters(report)
        )
        if report.by_group is not None:
            _groups(book, report)
            _means(book, report.by_group)
        about = [("Title", report.title), ("Documents", n_rows), *report.method.items()]
        about += [("Groups", notice) for notice in (report.groups.notices if report.groups else ())]
        _Sheet(book, "Method", ["What", "How"], [22, 120]).write(about)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


class _Sheet:
    """Writes each value as what it is. Text is never taken for a formula, a link or a number."""

    def __init__(
        self,
        book: Any,
        name: str,
        headings: list[str],
        widths: list[int],
        shares: Sequence[int] = (),
    ) -> None:
        self.sheet, self.headings, self.row = book.add_worksheet(name), headings, 0
        style = {"valign": "top"}
        self.share = book.add_format({"num_format": "0.0%", **style})
        self.dates = [
            book.add_format({"num_format": f"yyyy-mm-dd{time}"}) for time in ("", " hh:mm:ss")
        ]
        wrapped = book.add_format({"text_wrap": name != "Documents", **style})
        for column, width in enumerate(widths):
            self.sheet.set_column(
                column, column, width, self.share if column in shares else wrapped
            )
        self.sheet.freeze_panes(1, 0)
        self.sheet.set_row(0, None, book.add_format({"bold": True, "text_wrap": True, **style}))
        self.write([headings])

    def write(self, rows: Iterable[Sequence[Any]]) -> None:
        for cells in rows:
            for column, value in enumerate(cells):
                self._write(column, value)
            self.row += 1

    def _write(self, column: int, value: Any) -> None:
        if isinstance(value, datetime.datetime) and value.year >= 1900:
            self.sheet.write_datetime(
                self.row, column, value, self.dates[value.time() != datetime.time()]
            )
        elif isinstance(value, bool):
            self.sheet.write_boolean(self.row, column, value)
        elif isinstance(value, int | float | np.number) and not math.isinf(value):
            if not math.isnan(value):
                self.sheet.write_number(self.row, column, value)
        elif value is not None and (text := str(value)):
            if len(text.encode("utf-16-le", "replace")) > 2 * _CHARACTERS:
                raise InputError(
                    f'Row {self.row:,} of "{self.headings[column]}" has {len(text):,} '
                    f"characters, and a cell of Excel holds {_CHARACTERS:,}. Shorten it."
                )
            if text.startswith("<r>") and text.endswith("</r>"):  # which would pass for markup
                self.sheet.write_rich_string(self.row, column, text[:1], text[1:2], text[2:])
            else:
                self.sheet.write_string(self.row, column, text.encode(errors="replace").decode())


def _documents(book: Any, report: Report, progress: Progress) -> None:
    everything, own = report.everything, [heading for heading, _ in report.columns]
    is_top = np.array([cluster.parent is None for cluster in report.clusters])
    levels = {"Clusters": is_top} | ({} if is_top.all() else {"Subclusters": ~is_top})
    headings = own + free_names([*levels, *everything.names], own)
    longest = [
        max((len(str(cell)) for cell in cells[:200]), default=0) for _, cells in report.columns
    ]
    widths = (
        [min(max(width + 2, 12), 70) for width in longest] + [40] * len(levels) + [14] * len(is_top)
    )
    sheet, names = _Sheet(book, "Documents", headings, widths), np.array(everything.names, object)
    sheet.sheet.autofilter(0, 0, len(everything.memberships), len(headings) - 1)
    number, first = sheet.sheet.write_number, len(own) + len(levels)
    for row, members in enumerate(everything.memberships):
        if row % 200 == 0:
            progress(row / len(everything.memberships))
        sheet.write(
            [
                [
                    *(cells[row] for _, cells in report.columns),
                    *("; ".join(names[members & level]) for level in levels.values()),
                ]
            ]
        )
        for column, flag in enumerate(members.view(np.uint8).tolist(), first):
            number(row + 1, column, flag)


def _clusters(report: Report) -> Iterator[list[Any]]:
    model, total = report.result.cluster_model, len(report.top.memberships)
    for cluster, size in zip(report.clusters, report.everything.sizes, strict=True):
        parent = "" if cluster.parent is None else model[cluster.parent].name
        phrases, quotes = (each.get(cluster.id, []) for each in (report.phrases, report.quotes))
        yield [
            cluster.name,
            parent,
            size,
            size / total,
            cluster.note,
            "; ".join(phrases),
            "\n".join(quotes),
        ]
    left = np.count_nonzero(report.top.strongest < 0)
    yield ["(in no cluster)", "", left, left / total]


def _groups(book: Any, report: Report) -> None:
    found = report.by_group
    assert found is not None
    headings = [
        "Cluster",
        found.groups.title,
        "Documents",
        "Size of the group",
        "Share of the group",
        "More than chance",
    ]
    sheet, marks = (
        _Sheet(book, "Groups", headings, [40, 24, 12, 12, 12, 14], shares=[4]),
        found.marks,
    )
    sheet.write(
        [
            name,
            group,
            found.counts[c, g],
            found.groups.sizes[g],
            found.shares[c, g],
            ["", "more", "less"][marks[c, g]],
        ]
        for c, name in enumerate(report.top.names)
        for g, group in enumerate(found.groups.names)
    )


def _means(book: Any, found: ByGroup) -> None:
    if (means := found.means) is None:
        return
    headings = ["Cluster", f"Mean {found.groups.title}", "± (95 %)", "More than chance"]
    marks = np.where(means.means > means.overall, "higher", "lower")
    columns = (
        found.clustering.names,
        means.means,
        means.margins,
        np.where(found.marked_means, marks, ""),
    )
    _Sheet(book, "Means", headings, [40, 16, 12, 14]).write(
        [["(all documents)", means.overall], *map(list, zip(*columns, strict=True))]
    )
