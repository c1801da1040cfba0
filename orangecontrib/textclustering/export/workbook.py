"""An xlsx that can be sent as it is."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from ..analysis.differences import in_words, legend
from ..analysis.groups import SIGNS, ByGroup
from ..base.arrays import count_true
from ..base.clustering import free_names
from ..base.errors import InputError
from ..base.progress import Progress, part
from ..clusters.explanations import MEANINGS
from ..clusters.tones import TONE_NAMES, tone_kinds
from .bulk_cells import Filler, copy_filled, with_flags, with_rows
from .content import Report
from .quoting import evidence_texts
from .sheets import DECIMAL, MAX_COLUMNS, MAX_ROWS, SHARE, Column, Formatted, Sheet

_WEIGHT = "Weight in the base"
_HUGE = 20_000_000  # cells, or words; with more, a sheet may need the larger format of zip files
_DIFFERENCES = 500
_LONGEST_EVIDENCE = 10_000  # characters
#: The columns for those of `Report.figures`.
_FIGURES = {
    "count": Column("Documents"),
    "share": Column("Share", 9, SHARE),
    "corrected": Column("Corrected share", 11, SHARE),
    "low": Column("From (95%)", 9, SHARE),
    "high": Column("To (95%)", 9, SHARE),
    "outside": Column("Count is outside", 10),
    "precision": Column("Precision", 10, "0%"),
    "recall": Column("Recall", 9, "0%"),
    "sampled": Column("In the sample", 9),
    "status": Column("Status", 14),
    "praise": Column("Praise", 9),
    "neutral": Column("Neutral", 9),
    "complaint": Column("Complaints", 12),
    "praise_share": Column("Share with praise", 11, SHARE),
    "complaint_share": Column("Share with complaints", 12, SHARE),
}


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
        fillers = _documents(book, report, columns, part(progress, 0, 0.2))
        _clusters(book, report)
        if (found := report.by_group) is not None:
            _crosstabs(book, found)
            _means(book, found)
        _findings(book, report)
        fillers |= _memberships(book, report, part(progress, 0.2, 0.7))
        about = [("Title", report.title), ("Documents", len(flags)), *report.shown_method.items()]
        about += [("Base", report.base.statement), ("Checks", report.status)]
        about += [*(("Groups", each) for each in report.notices)]
        Sheet(book, "Method", [Column("What", 22), Column("How", 120)]).write(about)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        is_huge = flags.size > _HUGE or sum(map(len, report.result.texts.texts)) > _HUGE * 4
        copy_filled(draft, file, fillers, is_huge, part(progress, 0.7, 1))


def _document_columns(report: Report) -> list[tuple[Column, Sequence[Any]]]:
    """Give the columns before the flags: the user's own, and the lists of clusters."""
    everything, base = report.everything, report.base
    names = np.array(everything.names, object)
    is_top = np.array([cluster.parent is None for cluster in report.clusters])
    ours: dict[str, Sequence[Any]] = {}
    if not base.is_plain:
        ours[_WEIGHT] = base.weights.tolist()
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
) -> dict[str, Filler]:
    """Of the flags, only the first is written here, so that no row is empty."""
    flags, own = report.everything.memberships, [column for column, _ in columns]
    names = free_names(report.everything.names, [column.heading for column in own])
    sheet = Sheet(book, "Documents", own + [Column(name, 14) for name in names], wraps=False)
    sheet.write_columns(
        [*(cells for _, cells in columns), flags[:, 0].astype(int).tolist()], progress
    )
    sheet.add_filter(len(flags))
    return {sheet.path: partial(with_flags, flags[:, 1:], len(columns) + 1)}


def _memberships(book: Any, report: Report, progress: Progress) -> dict[str, Filler]:
    """Make a row for each document in each of its clusters at the top."""
    top = report.top
    rows, places = np.nonzero(top.memberships)
    evidence = evidence_texts(report.result, report.tops, progress)
    pairs = list(zip(rows.tolist(), places.tolist(), strict=True))
    table: dict[Column, Sequence[Any]] = {
        Column("Row in Documents"): (rows + 2).tolist(),
        Column("Cluster", 36): [top.names[place] for _, place in pairs],
    }
    if len(report.clusters) > len(report.tops):
        table[Column("Subclusters", 30)] = _subclusters(report, pairs)
    table[Column("Strength", 10)] = np.nan_to_num(top.strengths[rows, places]).round(3).tolist()
    if report.tones is not None:
        kinds = tone_kinds(report.tones[rows, places]).tolist()
        table[Column("Tone")] = [TONE_NAMES[kind] for kind in kinds]
    if not report.base.is_plain:
        table[Column(_WEIGHT)] = report.base.weights[rows].tolist()
    texts = (evidence[place].get(row, "") for row, place in pairs)
    table[Column("Evidence", 100)] = [
        text if len(text) <= _LONGEST_EVIDENCE else f"{text[:_LONGEST_EVIDENCE]} …"
        for text in texts
    ]
    size, fillers = MAX_ROWS - 1, dict[str, Filler]()
    for number, start in enumerate(range(0, max(len(pairs), 1), size), 1):
        name = "Memberships" + f" {number}" * (number > 1)
        sheet = Sheet(book, name, list(table), wraps=False)
        own = [cells[start : start + size] for cells in table.values()]
        sheet.add_filter(len(own[0]))
        fillers[sheet.path] = partial(with_rows, own)
    return fillers


def _subclusters(report: Report, pairs: list[tuple[int, int]]) -> list[str]:
    """List the subclusters that each row has within a cluster at the top."""
    names, place = defaultdict(list), -1
    for cluster, members in zip(report.clusters, report.everything.memberships.T, strict=True):
        if cluster.parent is None:
            place += 1
            continue
        for row in np.flatnonzero(members).tolist():
            names[row, place].append(report.names[cluster.id])
    return ["; ".join(names.get(pair, ())) for pair in pairs]


def _clusters(book: Any, report: Report) -> None:
    clusters, rest = report.clusters, report.unclustered
    figures = {name: column for name, column in _FIGURES.items() if name in report.figures}
    table: dict[Column, Sequence[Any]] = {
        Column("Cluster", 40): report.everything.names,
        Column("Parent", 24): [report.names.get(c.parent, "") for c in clusters],
        **{column: report.figures[name].tolist() for name, column in figures.items()},
        Column("Note", 30): [report.shown(cluster.note) for cluster in clusters],
        Column("Key phrases", 40): ["; ".join(report.phrases_of(c)) for c in clusters],
        Column("Quotes", 90): ["\n".join(report.quotes_of(c)) for c in clusters],
    }
    sheet = Sheet(book, "Clusters", list(table))
    sheet.write(zip(*table.values(), strict=True))
    sheet.write([["(in no cluster)", "", count_true(rest), report.share_of(rest)]])
    meanings = [
        f"{each.heading}: {MEANINGS[name]}" for name, each in figures.items() if name in MEANINGS
    ]
    sheet.write_notes([report.base.statement, report.status, *meanings])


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
    sheet.write_notes([report.base.statement, report.status])
