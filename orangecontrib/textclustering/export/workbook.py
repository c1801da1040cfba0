"""An xlsx that can be sent as it is."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress
from typing import IO, Any

import numpy as np
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from ..analysis.differences import further, legend
from ..analysis.groups import SIGNS, ByGroup
from ..analysis.nouns import Nouns
from ..base.arrays import Bools
from ..base.clustering import free_names
from ..base.progress import Progress, part
from ..base.saving import scratch_folder
from ..chat.screening import WRITTEN_BY_MODEL
from ..clusters.explanations import MEANINGS
from ..clusters.tones import TONE_NAMES
from .content import Report
from .excel_charts import add_charts
from .quoting import evidence_texts
from .respondents import answer_rows, respondent_columns
from .sheets import MAX_ROWS, Column, Flags, Formatted, Sheets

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
    n_cells = len(report.top.memberships) * (len(report.columns) + len(report.clusters) + 1)
    with scratch_folder() as folder:
        options = {
            "constant_memory": n_cells > _CELLS_IN_MEMORY,
            "tmpdir": folder,
            "remove_timezone": True,
            "use_zip64": True,
        }
        sheets = Sheets(xlsxwriter.Workbook(file, options))
        _add_documents(sheets, report, part(progress, 0, 0.4))
        if report.by_question:
            _add_questions(sheets, report)
        _add_figures(sheets, report, "")
        for number, own in enumerate(report.by_question, 1):
            progress(0.4)
            _add_figures(sheets, own, f"Q{number} ")
        _add_memberships(sheets, report, part(progress, 0.4, 0.9))
        _add_method(sheets, report)
        try:
            sheets.book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _add_documents(sheets: Sheets, report: Report, progress: Progress) -> None:
    """Write the user's own columns, the lists of clusters, and a column of 0 and 1 for each.

    A study with several questions has the same again, with a row for each respondent.
    """
    everything = report.everything
    memberships = everything.memberships
    is_top = np.array([cluster.parent is None for cluster in report.clusters])
    lists: list[Column] = [
        (heading, _listed(everything.names, memberships & level))
        for heading, level in (("Clusters", is_top), ("Subclusters", ~is_top))
        if level.any()
    ]
    own = list(report.columns)

    def add(name: str, columns: list[Column], flags: Flags, n_own: int, step: Progress) -> None:
        """Of the `columns`, the first `n_own` keep their headings, whatever they are."""
        headings = [heading for heading, _ in columns]
        headings[n_own:] = free_names([*headings[n_own:], *flags.headings], headings[:n_own])
        named = zip(headings, (cells for _, cells in columns), strict=False)
        sheets.add(name, named, (), True, step, flags._replace(headings=headings[len(columns) :]))

    questions = report.result.questions
    weights: list[Column] = (
        [(_WEIGHT, report.weights_in_base.tolist())] if report.has_own_base else []
    )
    middle = 0.5 if questions else 1
    flags = Flags(everything.names, memberships)
    add("Documents", own + weights + lists, flags, len(own), part(progress, 0, middle))
    if questions:
        rows = [answer_rows(questions, name) for name in questions.names]
        flags = Flags(
            [f"Q{n + 1}: {name}" for n in range(len(rows)) for name in everything.names],
            np.hstack([memberships[each] & (each >= 0)[:, None] for each in rows]),
        )
        columns = respondent_columns(questions, own, lists)
        add("Respondents", columns, flags, 0, part(progress, middle, 1))


def _add_questions(sheets: Sheets, report: Report) -> None:
    """Write the shares of all questions side by side."""
    ids = report.everything.ids
    columns: list[Column] = [("Cluster", [*report.everything.names, "Base: respondents"])]
    notes = []
    for number, own in enumerate(report.by_question, 1):
        shares = _formatted(own.figures.share[ids], _SHARE)
        columns.append((f"Q{number}: {own.question}", [*shares, own.base.size]))
        notes.append(f"Q{number}. {own.base.statement} {own.statements['Checks']}")
    sheets.add("Questions", columns, notes)


def _add_figures(sheets: Sheets, report: Report, prefix: str) -> None:
    """Add the sheets that depend on the base. Their names begin with the `prefix`."""
    _add_clusters(sheets, report, prefix)
    add_charts(sheets, f"{prefix}Charts", report.charts)
    if found := report.by_group:
        _add_groups(sheets, found, prefix)
        _add_means(sheets, found, prefix)
    _add_findings(sheets, report, prefix)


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
    table["Strength"] = np.nan_to_num(top.strengths[rows, places]).round(3).tolist()
    if report.result.model.has_tones:
        table["Tone"] = [TONE_NAMES[kind] for kind in report.tones[rows, places]]
    if report.has_own_base:
        table[_WEIGHT] = report.weights_in_base[rows].tolist()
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


def _add_clusters(sheets: Sheets, report: Report, prefix: str) -> None:
    clusters = report.clusters
    rows = report.figures.loc[report.everything.ids].to_dict("records")
    rows.append(report.amount(report.unclustered))
    table: dict[str, Any] = {
        "Cluster": [*report.everything.names, "(in no cluster)"],
        "Parent": [report.names.get(each.parent) for each in clusters],
    }
    notes = list(report.statements.values())
    worded = Nouns().counting(report.base)
    for name, (heading, numbers) in _FIGURES.items():
        if name in report.figures:
            cells = [row[name] for row in rows if name in row]
            if name == "outside":
                cells = ["⚠ yes" if is_outside else "" for is_outside in cells]
            table[worded(heading)] = _formatted(cells, numbers) if numbers else cells
            if name in MEANINGS:
                notes.append(worded(f"{heading}: {MEANINGS[name]}"))
    if any(report.summaries.values()):
        table[WRITTEN_BY_MODEL] = [report.shown(report.summaries[each.id]) for each in clusters]
    table["Note"] = [report.shown(each.note) for each in clusters]
    table["Key phrases"] = ["; ".join(report.phrases_of(each)) for each in clusters]
    table["Quotes"] = ["\n".join(map(str, report.quotes_of(each))) for each in clusters]
    sheets.add(f"{prefix}Clusters", table.items(), notes)


def _add_groups(sheets: Sheets, found: ByGroup, prefix: str) -> None:
    """Write the shares and the counts, each with clusters down and groups across."""
    base = found.base
    title = found.groups.title
    headings = free_names(["Cluster", "All", *found.groups.names])
    formats = [f'{_SHARE}"{sign}"' if sign else _SHARE for sign in SIGNS]
    shares: list[list[Any]] = []
    counts: list[list[Any]] = []
    totals = base.counts(found.clustering.memberships)
    for cluster, name in enumerate(found.clustering.names):
        cells = map(Formatted, found.shares[cluster], np.take(formats, found.marks[cluster]))
        shares.append([name, Formatted(found.overall[cluster], _SHARE), *cells])
        counts.append([name, totals[cluster], *found.counts[cluster]])
    sizes = [found.worded("Base: documents"), base.size, *found.sizes]
    shares.append(sizes)
    counts.append(sizes)
    if base.is_weighted:
        shares.append(["Effective base", *np.rint([base.effective_size, *found.effective_sizes])])
    notes = [base.statement, f"Shares of each group, by {title}.", legend(found), *found.notices]
    sheets.add(f"{prefix}Groups", _by_column(headings, shares), notes)
    notes = [base.statement, f"{found.worded('Documents')} by {title}, without weights."]
    sheets.add(f"{prefix}Group counts", _by_column(headings, counts), notes)


def _add_means(sheets: Sheets, found: ByGroup, prefix: str) -> None:
    if means := found.means:
        table: dict[str, Any] = {
            "Cluster": ["(all documents)", *found.clustering.names],
            f"Mean {found.groups.title}": _formatted([means.overall, *means.means], _DECIMAL),
            "± (95 %)": ["", *_formatted(means.margins, _DECIMAL)],
            "More than chance": ["", *np.take(["", "higher", "lower"], found.mean_marks)],
        }
        notes = [found.base.statement, "Documents with no value do not count in a mean."]
        sheets.add(f"{prefix}Means", table.items(), notes)


def _add_findings(sheets: Sheets, report: Report, prefix: str) -> None:
    """Write the main findings with their quotes, and then the other differences between groups."""
    texts = [each.text for each in report.findings]
    quotes = ["\n".join(q.text for q in report.quotes_behind(each)) for each in report.findings]
    if found := report.by_group:
        listed = [each.text for each in report.differences[:_DIFFERENCES]]
        texts = list(dict.fromkeys(texts + listed + further(found, len(listed))))
    sheets.add(
        f"{prefix}Findings", [("Finding", texts), ("Quotes", quotes)], report.statements.values()
    )


def _add_method(sheets: Sheets, report: Report) -> None:
    about = {"Title": report.title, "Documents": len(report.top.memberships)}
    rows = list((about | report.shown_method | report.statements).items())
    rows += [(f"Q{number}", own.question) for number, own in enumerate(report.by_question, 1)]
    if report.by_group:
        rows += [("Groups", notice) for notice in report.by_group.notices]
    sheets.add("Method", _by_column(["What", "How"], rows))


def _listed(names: list[str], memberships: Bools) -> list[str]:
    """Put the names of each row's clusters in one cell."""
    listed = cache(lambda own: "; ".join(compress(names, own)))
    return [listed(own.tobytes()) for own in memberships]


def _formatted(values: Iterable[float], numbers: str) -> list[Formatted]:
    return [Formatted(value, numbers) for value in values]


def _by_column(headings: list[str], rows: Sequence[Sequence[Any]]) -> Iterable[Column]:
    return zip(headings, zip(*rows, strict=True), strict=True)
