"""The Compare Clusterings widget."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from html import escape
from itertools import zip_longest

import numpy as np
from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QApplication, QTabWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..base.arrays import largest
from ..base.clustering import Clustering, shared_counts
from ..base.progress import Progress
from ..review.report.markup import Cells, as_latex, as_markdown
from ..tables.building import select_rows
from ..tables.methods import EXPLANATIONS, NO_TRUTH, Comparison, Sender, compare_tables
from . import icon_path
from .common.base import Job, OutputJob, table_output
from .common.controls import Choice, form, plain_label, spin
from .common.heat_map import HeatMap
from .common.reports import report_heat_map, report_settings, report_view
from .common.several import SeveralInputsWidget
from .common.table_view import Column, TableView
from .common.text_view import text_view

_TRUTHS = {"": "Automatic", NO_TRUTH: "None"}
_HINT = "The best of each score is bold, and ± gives its 95 % interval. Click a score for more."


@dataclass(frozen=True, eq=False)
class Result:
    comparison: Comparison
    #: What the heat map can show.
    clusterings: dict[str, Clustering]
    notices: list[str]
    outputs: dict[str, Table]

    def pair(self, rows: str, columns: str) -> tuple[str, str]:
        """The two that were asked for; by default the first method, against the last there is."""
        titles = list(self.clusterings)
        return rows if rows in titles else titles[0], columns if columns in titles else titles[-1]


def run(
    tables: list[Table],
    senders: list[Sender],
    truth: str,
    beta: float,
    threshold: float,
    progress: Progress,
) -> Result:
    comparison = compare_tables(tables, senders, truth, beta, threshold, progress)
    clusterings = dict(comparison.methods)
    if comparison.truth is not None:
        clusterings[f"Truth: {comparison.truth_title}"] = comparison.truth
    return Result(comparison, clusterings, comparison.notices, {"scores": comparison.table()})


def heat_map(
    rows: str, columns: str, cells: list[list[str]], result: Result, progress: Progress
) -> dict:
    """The counts, with each column near the row that it matches; and the selected documents."""
    down, across = (result.clusterings[title] for title in result.pair(rows, columns))
    counts = shared_counts(down.memberships, across.memberships)
    order = largest(across.sizes, len(across.names))
    major = across.sizes[order] >= 0.01 * len(across.memberships)
    if counts.size:
        order = order[np.lexsort((counts[:, order].argmax(axis=0), ~major))]
    chosen = np.zeros(len(down.memberships), bool)
    for row, column in cells:
        if row in down.names and column in across.names:
            first, second = down.names.index(row), across.names.index(column)
            chosen |= down.memberships[:, first] & across.memberships[:, second]
    return {
        "view": (counts[:, order], down.names, [across.names[index] for index in order]),
        "selected_data": select_rows(result.comparison.data, np.flatnonzero(chosen)),
    }


class OWCompareClusterings(SeveralInputsWidget):
    name = "Compare Clusterings"
    description = "Score any clusterings side by side, against known labels or each other."
    icon = icon_path("CompareClusterings")
    priority = 100
    keywords = "evaluate, test, score, omega, bcubed, nmi"

    class Outputs:
        scores = table_output("Scores", default=True, dynamic=False)
        selected_data = table_output("Selected Data")

    graph_name = "heat_map"
    VIEW_SETTINGS = (*SeveralInputsWidget.VIEW_SETTINGS, "map_rows", "map_columns")

    truth = Setting("", schema_only=True)
    beta = Setting(1.0)
    topic_percent = Setting(50)
    map_rows = Setting("", schema_only=True)
    map_columns = Setting("", schema_only=True)
    selection: list[list[str]] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        box = form(self.controlArea, "Scores")
        tip = "A class, yes/no columns, or a column of labels such as grain;wheat."
        box.addRow("Truth:", Choice(self, "truth", _TRUTHS, tip))
        self.truth_note = plain_label()
        box.addRow(self.truth_note)
        tip = "How many times more recall counts than precision in the pairwise F."
        box.addRow(
            "β of F:", spin(self, "beta", 0.1, 10, tip, step=0.1, spinType=float, decimals=1)
        )
        tip = "For Topic Modelling: a document is in each topic with this share of its top weight."
        box.addRow("Cut topics at:", spin(self, "topic_percent", 1, 100, tip, step=5, suffix=" %"))
        box = form(self.controlArea, "Heat map")
        box.addRow("Rows:", Choice(self, "map_rows", {}, callback=self._pair_changed))
        box.addRow("Columns:", Choice(self, "map_columns", {}, callback=self._pair_changed))
        box.addRow(plain_label("A cell counts the documents in both. Click it to send them on."))
        box = gui.hBox(self.controlArea, "Copy the scores as")
        for title, form_ in (("LaTeX", as_latex), ("Markdown", as_markdown)):
            gui.button(box, self, title, partial(self.copy_scores, form_), autoDefault=False)
        gui.rubber(self.controlArea)

        self.view, self.heat_map = TableView(TableView.SingleSelection), HeatMap()
        self.view.selected.connect(self._explain)
        self.explanation = text_view("")
        self.explanation.setMaximumHeight(150)
        scores, self.tabs = gui.vBox(None), QTabWidget()
        for each in (self.view, plain_label(_HINT), self.explanation):
            scores.layout().addWidget(each)
        self.tabs.addTab(scores, "Scores")
        self.tabs.addTab(self.heat_map, "Heat map")
        self.mainArea.layout().addWidget(self.tabs)
        self._map_is_stale = True

    def sizeHint(self) -> QSize:
        return QSize(1150, 660)

    def job(self) -> Job | None:
        tables, senders = self.input_tables(), self.senders()
        if not tables:
            return None
        settings = self.truth, self.beta, self.topic_percent / 100
        return partial(run, tables, senders, *settings)

    def output_job(self) -> OutputJob:
        return partial(heat_map, self.map_rows, self.map_columns, list(self.selection))

    def show_result(self) -> None:
        self._map_is_stale = True
        if self.result is None:
            self.view.set_columns([])
            self.heat_map.set_counts(np.zeros((0, 0), int), [], [])
            self.truth_note.clear()
            self.explanation.clear()
            return
        comparison = self.result.comparison
        titles = list(comparison.columns)
        cells, best = (
            np.array([get(t) for t in titles]).T for get in (comparison.cells, comparison.best)
        )
        columns = [
            Column(method, list(own), bold=bold, tip=f"{method}. {record}", wide=True)
            for method, own, bold, record in zip_longest(
                comparison.rows, cells, best, comparison.records, fillvalue=""
            )
        ]
        self.view.set_columns([Column("Score", titles), *columns])
        self.view.select_rows([0])
        self._explain()
        self.controls.truth.set_items(_TRUTHS | {title: title for title in comparison.truth_titles})
        self.truth_note.setText(
            "No truth: the methods are compared with each other."
            if comparison.truth is None
            else f'Scored against "{comparison.truth_title}".'
        )
        shown = self.result.pair(self.map_rows, self.map_columns)
        for combo, title in zip(
            (self.controls.map_rows, self.controls.map_columns), shown, strict=True
        ):
            combo.set_items({each: each for each in self.result.clusterings})
            combo.setCurrentText(title)

    def show_selection(self, view: tuple) -> None:
        if self._map_is_stale:
            self._map_is_stale = False
            self.heat_map.set_counts(*view)
            self.heat_map.select_cells(self.selection)
            self.heat_map.selectionModel().selectionChanged.connect(self._select)

    def _pair_changed(self) -> None:
        self.selection, self._map_is_stale = [], True
        self.tabs.setCurrentIndex(1)
        self.update_outputs()

    def _select(self) -> None:
        self.selection = self.heat_map.selected_cells()
        self.update_outputs()

    def _explain(self) -> None:
        for row in self.view.selected_rows():
            title = self.view.columns[0].values[row]
            lines = [f"{title}: {EXPLANATIONS[title]}", *self.result.comparison.verdicts(title)]
            self.explanation.setPlainText("\n".join(lines))

    def copy_scores(self, as_text: Callable[[Cells], str]) -> None:
        if columns := self.view.columns:
            rows = [
                [(c.text(row), c.bold is not None and bool(c.bold[row])) for c in columns]
                for row in self.view.shown_rows
            ]
            headings = [(column.title, False) for column in columns]
            if self.beta != 1 and self.result.comparison.truth is not None:
                headings[0] = f"Score (pairwise F with beta = {self.beta:g})", False
            QApplication.clipboard().setText(as_text([headings, *rows]))

    def send_report(self) -> None:
        if self.result is not None:
            comparison = self.result.comparison
            report_settings(self, {"Truth": comparison.truth_title or "none", "β": self.beta})
            if self.Warning.nothing_sent.is_shown():
                report_settings(self, {"Warning": self.Warning.nothing_sent})
            report_view(self, "Scores", self.view)
            report_settings(self, {"Differences": self.explanation.toPlainText()})
            report_settings(self, dict(zip(comparison.methods, comparison.records, strict=True)))
            report_settings(self, {title: EXPLANATIONS[title] for title in comparison.columns})
            pair = self.result.pair(self.map_rows, self.map_columns)
            report_heat_map(self, escape(" and ".join(pair)), self.heat_map)
