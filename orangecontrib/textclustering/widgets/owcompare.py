"""The Compare Clusterings widget."""

from dataclasses import dataclass
from functools import partial
from html import escape

import numpy as np
from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QHBoxLayout, QTabWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg, OWWidget

from ..base.arrays import largest
from ..base.clustering import Clustering, shared_counts
from ..base.progress import Progress
from ..tables.building import select_rows
from ..tables.method_labels import Sender
from ..tables.methods import EXPLANATIONS, Comparison, compare_tables
from ..tables.truth import NO_TRUTH
from . import icon_path
from .common.base import Job, OutputJob, table_output
from .common.controls import Choice, form, plain_label, spin
from .common.copying import copy_buttons
from .common.heat_map import HeatMap
from .common.reports import report_heat_map, report_settings, report_view
from .common.several import SeveralInputsWidget
from .common.table_view import Column, TableView
from .common.text_view import text_view

_TRUTHS = {"": "Automatic", NO_TRUTH: "None"}
_HINT = "The best of each score is bold, and ± gives its 95 % interval."

_BASELINES = (
    "A score means little unless it is well above both baselines. For Random, each method's "
    "clusters are dealt out by chance, and the highest value of each column is shown."
)
_PARAGRAPH = '<p style="margin: 3px 0">{}</p>'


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
    clusterings = {method.name: method.clustering for method in comparison.methods}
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
    keywords = "evaluate, test, score, kappa, omega, bcubed, nmi"
    EMPTY_HINT = "Connect one or more clusterings, for example from Overlapping K-Means."

    class Outputs:
        scores = table_output("Scores", default=True, dynamic=False)
        selected_data = table_output("Selected Data")

    class Information(OWWidget.Information):
        confounded = Msg("{}")

    graph_name = "heat_map"
    VIEW_SETTINGS = (*SeveralInputsWidget.VIEW_SETTINGS, "all_scores", "map_rows", "map_columns")

    truth = Setting("", schema_only=True)
    beta = Setting(1.0)
    topic_percent = Setting(50)
    all_scores = Setting(False)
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
        tip = "For soft memberships: a document is in each cluster with this share of its top one."
        box.addRow("Cut topics at:", spin(self, "topic_percent", 1, 100, tip, step=5, suffix=" %"))
        box = form(self.controlArea, "Heat map")
        box.addRow("Rows:", Choice(self, "map_rows", {}, callback=self._pair_changed))
        box.addRow("Columns:", Choice(self, "map_columns", {}, callback=self._pair_changed))
        box.addRow(plain_label("A cell counts the documents in both. Click it to send them on."))
        self.view, self.heat_map = TableView(TableView.SingleSelection, lines=2), HeatMap()
        gui.widgetBox(self.controlArea, True, orientation=copy_buttons(self.view, self._caption))
        gui.rubber(self.controlArea)

        self.view.setSelectionBehavior(TableView.SelectItems)
        self.view.selectionModel().currentChanged.connect(self._explain)
        self.explanation, below = text_view(""), QHBoxLayout()
        below.addWidget(plain_label(f"{_HINT} Click a score for more."), 1)
        below.addWidget(
            gui.checkBox(None, self, "all_scores", "Show all scores", callback=self._show_scores)
        )
        scores, self.tabs = gui.vBox(None), QTabWidget()
        scores.layout().addWidget(self.view, 5)
        scores.layout().addLayout(below)
        scores.layout().addWidget(self.explanation, 3)
        self.tabs.addTab(scores, "Scores")
        self.tabs.addTab(self.heat_map, "Heat map")
        self.mainArea.layout().addWidget(self.tabs)
        self._map_is_stale = True

    def sizeHint(self) -> QSize:
        return QSize(1300, 680)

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
        self._show_scores()
        if self.result is None:
            self.heat_map.set_counts(np.zeros((0, 0), int), [], [])
            self.truth_note.clear()
            return
        comparison = self.result.comparison
        self.Information.confounded(comparison.caution(), shown=bool(comparison.caution()))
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

    def _show_scores(self) -> None:
        self.explanation.clear()
        if self.result is None:
            self.view.set_columns([])
            return
        comparison = self.result.comparison
        titles = list(comparison.columns) if self.all_scores else comparison.main_columns
        columns = [
            Column(
                title,
                [cell.replace(" ±", "\n±") for cell in comparison.cells(title)],
                order=comparison.columns[title],
                bold=comparison.best(title),
                tip=EXPLANATIONS[title],
            )
            for title in titles
        ]
        self.view.set_columns(
            [Column("Method", comparison.rows, wide=not self.all_scores), *columns]
        )
        of_methods = np.nan_to_num(columns[0].order[: len(comparison.methods)])
        place = self.view.shown_rows.tolist().index(of_methods.argmax())
        self.view.setCurrentIndex(self.view.model().index(place, 1))

    def _explain(self) -> None:
        cell = self.view.currentIndex()
        if self.result is None or not cell.isValid():
            return
        comparison, row = self.result.comparison, int(self.view.shown_rows[cell.row()])
        title = self.view.columns[cell.column()].title
        if cell.column() == 0:
            lines = [method.record for method in comparison.methods[row : row + 1]] or [_BASELINES]
        else:
            lines = [f"{title}: {EXPLANATIONS[title]}", *comparison.verdicts(title, row)]
        lines = [comparison.caution(), *lines] if comparison.caution() else lines
        self.explanation.setHtml("".join(_PARAGRAPH.format(escape(line)) for line in lines))

    def _caption(self) -> str:
        comparison = self.result.comparison
        if comparison.truth is None:
            return "With no truth, the methods are compared with each other."
        beta = "" if comparison.beta == 1 else f" The pairwise F has β = {comparison.beta:g}."
        return f'Scored against "{comparison.truth_title}". {_HINT}{beta}'

    def send_report(self) -> None:
        if self.result is not None:
            comparison = self.result.comparison
            report_settings(self, {"Truth": comparison.truth_title or "none", "β": self.beta})
            if self.Warning.nothing_sent.is_shown():
                report_settings(self, {"Warning": self.Warning.nothing_sent})
            report_view(self, "Scores", self.view)
            report_settings(self, {"Differences": self.explanation.toPlainText()})
            report_settings(self, {method.name: method.record for method in comparison.methods})
            report_settings(self, {c.title: c.tip for c in self.view.columns[1:]})
            pair = self.result.pair(self.map_rows, self.map_columns)
            report_heat_map(self, escape(" and ".join(pair)), self.heat_map)
