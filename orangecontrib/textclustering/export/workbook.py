"""An xlsx that can be sent as it is."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import IO, Any

import numpy as np
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from ..analysis.differences import further, legend
from ..analysis.groups import SIGNS, ByGroup
from ..base.arrays import Bools
from ..base.clustering import free_names
from ..base.errors import InputError
from ..base.progress import Progress, part
from ..base.saving import scratch_folder
from ..chat.screening import WRITTEN_BY_MODEL
from ..clusters.explanations import MEANINGS
from ..clusters.tones import TONE_NAMES
from .content import Report
from .quoting import evidence_texts
from .sheets import MAX_COLUMNS, MAX_ROWS, Column, Formatted, Sheets

#: Up to so many cells of documents are kept in memory, at about 100 bytes each. More are written
#: row by row, which needs inline strings. Apple's Numbers and previews show those as blank.
_CELLS_IN_MEMORY = 5_000_000
_DIFFERENCES = 500
_LONGEST_EVIDENCE = 10_000  # characters
_WEIGHT = "Weight in the base"
_SHARE = "0.0%"
_DECIMAL = "0.00"
#: The heading and the format for each column of `Report.figures`.
_FIGURES = {
    "count": ("Documents", ""),
    "share": ("Share", _SHARE),
    "low": ("From (95%)", _SHARE),
    "high": ("To (95%)", _SHARE),
    "outside": ("Count is outside", ""),
    "corrected": ("Corrected share", _SHARE),
    "precision": ("Precision", "0%"),
    "recall": ("Recall", "0%"),
    "sampled": ("In the sample", ""),
    "status": ("Status", ""),
    "praise": ("Praise", ""),
    "neutral": ("Neutral", ""),
    "complaint": ("Complaints", ""),
    "praise_share": ("Share with praise", _SHARE),
    "complaint_share": ("Share with complaints", _SHARE),
}


def write_workbook(report: Report, file: IO[bytes], progress: Progress) -> None:
    columns = _documents(report)
    n_rows = len(report.top.memberships)
    if n_rows >= MAX_ROWS or len(columns) > MAX_COLUMNS:
        raise InputError(
            f"Excel holds {MAX_ROWS - 1:,} rows and {MAX_COLUMNS:,} columns, and this would have "
            f"{n_rows:,} and {len(columns):,}. Export a part, or use Save Data."
        )
    with scratch_folder() as folder:
        options = {
            "constant_memory": n_rows * len(columns) > _CELLS_IN_MEMORY,
            "tmpdir": folder,
            "remove_timezone": True,
            "use_zip64": True,
        }
        sheets = Sheets(xlsxwriter.Workbook(file, options))
        sheets.add("Documents", columns, is_list=True, progress=part(progress, 0, 0.6))
        _add_clusters(sheets, report)
        if found := report.by_group:
            _add_groups(sheets, found)
            _add_means(sheets, found)
        _add_findings(sheets, report)
        _add_memberships(sheets, report, part(progress, 0.6, 0.9))
        _add_method(sheets, report)
        try:
            sheets.book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _documents(report: Report) -> list[Column]:
    """Give the user's own columns, the lists of clusters, and a column of 0 and 1 for each."""
    everything = report.everything
    ours: list[Column] = [] if report.base.is_plain else [(_WEIGHT, report.base.weights.tolist())]
    is_top = np.array([cluster.parent is None for cluster in report.clusters])
    for heading, level in (("Clusters", is_top), ("Subclusters", ~is_top)):
        if level.any():
            ours.append((heading, _listed(everything.names, everything.memberships & level)))
    # Bytes are a sequence of small numbers, and take an eighth of a list's memory.
    ours += zip(everything.names, map(np.ndarray.tobytes, everything.memberships.T), strict=True)
    headings, cells = zip(*ours, strict=True)
    taken = [heading for heading, _ in report.columns]
    return [*report.columns, *zip(free_names(headings, taken), cells, strict=True)]


def _add_memberships(sheets: Sheets, report: Report, progress: Progress) -> None:
    """Make a row for each document in each of its clusters at the top."""
    top = report.top
    everything = report.everything
    rows, places = np.nonzero(top.memberships)
    table: dict[str, Any] = {
        "Row in Documents": (rows + 2).tolist(),
        "Cluster": np.array(top.names, object)[places],
    }
    if len(report.clusters) > len(report.tops):
        is_top = np.isin(everything.names, top.names)
        is_below = ~is_top & (np.cumsum(is_top) - 1 == places[:, None])
        table["Subclusters"] = _listed(everything.names, everything.memberships[rows] & is_below)
    table["Strength"] = np.nan_to_num(top.strengths[rows, places]).round(3)
    if report.result.model.has_tones:
        table["Tone"] = [TONE_NAMES[kind] for kind in report.tones[rows, places]]
    if not report.base.is_plain:
        table[_WEIGHT] = report.base.weights[rows]
    evidence = evidence_texts(report.result, report.tops, part(progress, 0, 0.5))
    texts = (evidence.get(pair, "") for pair in zip(rows.tolist(), places.tolist(), strict=True))
    table["Evidence"] = [
        text if len(text) <= _LONGEST_EVIDENCE else f"{text[:_LONGEST_EVIDENCE]} …"
        for text in texts
    ]
    size = MAX_ROWS - 1
    for number, start in enumerate(range(0, max(len(rows), 1), size), 1):
        name = f"Memberships {number}" if start else "Memberships"
        columns = [(heading, cells[start : start + size]) for heading, cells in table.items()]
        sheets.add(name, columns, is_list=True, progress=part(progress, 0.5, 1))


def _add_clusters(sheets: Sheets, report: Report) -> None:
    clusters = report.clusters
    rows = report.figures.loc[report.everything.ids].to_dict("records")
    rows.append(report.amount(report.unclustered))
    table: dict[str, Any] = {
        "Cluster": [*report.everything.names, "(in no cluster)"],
        "Parent": [report.names.get(each.parent) for each in clusters],
    }
    notes = list(report.statements.values())
    for name, (heading, numbers) in _FIGURES.items():
        if name in report.figures:
            cells = [row[name] for row in rows if name in row]
            if name == "outside":
                cells = ["⚠ yes" if is_outside else "" for is_outside in cells]
            table[heading] = _formatted(cells, numbers) if numbers else cells
            if name in MEANINGS:
                notes.append(f"{heading}: {MEANINGS[name]}")
    if any(report.summaries.values()):
        table[WRITTEN_BY_MODEL] = [report.shown(report.summaries[each.id]) for each in clusters]
    table["Note"] = [report.shown(each.note) for each in clusters]
    table["Key phrases"] = ["; ".join(report.phrases_of(each)) for each in clusters]
    table["Quotes"] = ["\n".join(map(str, report.quotes_of(each))) for each in clusters]
    sheets.add("Clusters", table.items(), notes)


def _add_groups(sheets: Sheets, found: ByGroup) -> None:
    """Write the shares and the counts, each with clusters down and groups across."""
    base = found.base
    title = found.groups.title
    headings = free_names(["Cluster", "All", *found.groups.names])
    formats = [f'{_SHARE}"{sign}"' if sign else _SHARE for sign in SIGNS]
    shares: list[list[Any]] = []
    counts: list[list[Any]] = []
    for cluster, name in enumerate(found.clustering.names):
        cells = map(Formatted, found.shares[cluster], np.take(formats, found.marks[cluster]))
        shares.append([name, Formatted(found.overall[cluster], _SHARE), *cells])
        counts.append([name, found.counts[cluster].sum(), *found.counts[cluster]])
    sizes = ["Base: documents", base.size, *found.sizes]
    shares.append(sizes)
    counts.append(sizes)
    if base.is_weighted:
        shares.append(["Effective base", *np.rint([base.effective_size, *found.effective_sizes])])
    notes = [base.statement, f"Shares of each group, by {title}.", legend(found), *found.notices]
    sheets.add("Groups", _by_column(headings, shares), notes)
    notes = [base.statement, f"Documents by {title}, without weights."]
    sheets.add("Group counts", _by_column(headings, counts), notes)


def _add_means(sheets: Sheets, found: ByGroup) -> None:
    if means := found.means:
        table: dict[str, Any] = {
            "Cluster": ["(all documents)", *found.clustering.names],
            f"Mean {found.groups.title}": _formatted([means.overall, *means.means], _DECIMAL),
            "± (95 %)": ["", *_formatted(means.margins, _DECIMAL)],
            "More than chance": ["", *np.take(["", "higher", "lower"], found.mean_marks)],
        }
        notes = [found.base.statement, "Documents with no value do not count in a mean."]
        sheets.add("Means", table.items(), notes)


def _add_findings(sheets: Sheets, report: Report) -> None:
    """Write the main findings with their quotes, and then the other differences between groups."""
    texts = [each.text for each in report.findings]
    quotes = ["\n".join(q.text for q in report.quotes_behind(each)) for each in report.findings]
    if found := report.by_group:
        listed = [each.text for each in report.differences[:_DIFFERENCES]]
        texts = list(dict.fromkeys(texts + listed + further(found, len(listed))))
    sheets.add("Findings", [("Finding", texts), ("Quotes", quotes)], report.statements.values())


def _add_method(sheets: Sheets, report: Report) -> None:
    about = {"Title": report.title, "Documents": len(report.top.memberships)}
    rows = list((about | report.shown_method | report.statements).items())
    if report.by_group:
        rows += [("Groups", notice) for notice in report.by_group.notices]
    sheets.add("Method", _by_column(["What", "How"], rows))


def _listed(names: list[str], memberships: Bools) -> list[str]:
    """Put the names of each row's clusters in one cell."""
    return ["; ".join(compress(names, own)) for own in memberships]


def _formatted(values: Iterable[float], numbers: str) -> list[Formatted]:
    return [Formatted(value, numbers) for value in values]


def _by_column(headings: list[str], rows: Sequence[Sequence[Any]]) -> Iterable[Column]:
    return zip(headings, zip(*rows, strict=True), strict=True)
