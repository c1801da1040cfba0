"""The Compare Clusterings widget."""

from functools import partial
from html import escape

import numpy as np
from AnyQt.QtCore import QSize
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg, OWWidget

from ..analysis.comparison import COLUMNS
from ..tables.methods import compare_tables, cross_table
from . import icon_path
from .common.base import Job, OutputJob, table_output
from .common.controls import Choice, form, plain_label, spin
from .common.heat_map import HeatMap
from .common.reports import report_heat_map, report_settings, report_view
from .common.scoring import ScoringWidget
from .common.table_view import Column, TableView
from .common.text_view import text_view

_HINT = "The best of each score is bold, and ± gives its 95 % interval."
_BASELINES = (
    "A score means little unless it is well above both baselines. For Random, each method's "
    "clusters are dealt out by chance, and the highest value of each column is shown."
)


class OWCompareClusterings(ScoringWidget):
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
        cautions = Msg("{}")

    graph_name = "heat_map"
    VIEW_SETTINGS = (*ScoringWidget.VIEW_SETTINGS, "all_scores", "map_rows", "map_columns")

    beta = Setting(1.0)
    topic_percent = Setting(50)
    all_scores = Setting(False)
    map_rows = Setting("", schema_only=True)
    map_columns = Setting("", schema_only=True)
    selection: list[list[str]] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.add_column_choices("Clusters of each input")
        box = form(self.controlArea, "Scores")
        box.addRow("Truth:", self.truth_choice())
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
        self.view = TableView(TableView.SingleSelection, lines=2)
        buttons = self.copy_buttons(self.view, self._caption)
        gui.widgetBox(self.controlArea, True, orientation=buttons)
        gui.rubber(self.controlArea)

        self.view.setSelectionBehavior(TableView.SelectItems)
        self.view.selectionModel().currentChanged.connect(self._explain)
        self.tabs = gui.tabWidget(self.mainArea)
        page = gui.createTabPage(self.tabs, "Scores")
        page.layout().addWidget(self.view, 5)
        below = gui.hBox(page)
        below.layout().addWidget(plain_label(f"{_HINT} Click a score for more."), 1)
        gui.checkBox(below, self, "all_scores", "Show all scores", callback=self._show_scores)
        self.explanation = text_view("")
        page.layout().addWidget(self.explanation, 3)
        self.heat_map = HeatMap()
        self.tabs.addTab(self.heat_map, "Heat map")
        self._map_is_stale = True

    def sizeHint(self) -> QSize:
        return QSize(1300, 680)

    def job(self) -> Job | None:
        inputs = self.linked_inputs()
        return (
            partial(compare_tables, inputs, self.beta, self.topic_percent / 100) if inputs else None
        )

    def output_job(self) -> OutputJob:
        return partial(cross_table, self.map_rows, self.map_columns, list(self.selection))

    def show_result(self) -> None:
        self._map_is_stale = True
        self._show_scores()
        if self.result is None:
            self.heat_map.clear()
            self.truth_note.clear()
            return
        self.show_inputs()
        cautions = self.result.comparison.cautions()
        self.Information.cautions("\n".join(cautions), shown=bool(cautions))
        self.truth_note.setText(
            f'Scored against "{self.result.truth_title}".'
            if self.result.truth_title
            else "With no truth, the methods are compared with each other."
        )
        combos = self.controls.map_rows, self.controls.map_columns
        for combo, title in zip(
            combos, self.result.pair(self.map_rows, self.map_columns), strict=True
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
        self.selection = []
        self._map_is_stale = True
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
        columns = [Column("Method", comparison.rows, wide=not self.all_scores)]
        for title in comparison.columns if self.all_scores else comparison.main_columns:
            cells = [cell.replace(" ±", "\n±") for cell in comparison.cells(title)]
            values = comparison.columns[title].values
            measure = COLUMNS[title]
            columns.append(
                Column(title, cells, values, bold=measure.best(values), tip=measure.explanation)
            )
        self.view.set_columns(columns)
        leader = np.nan_to_num(columns[1].order[: len(comparison.methods)]).argmax()
        place = self.view.shown_rows.tolist().index(leader)
        self.view.setCurrentIndex(self.view.model().index(place, 1))

    def _explain(self) -> None:
        cell = self.view.currentIndex()
        if self.result is None or not cell.isValid():
            return
        comparison = self.result.comparison
        row = self.view.shown_rows[cell.row()]
        column = self.view.columns[cell.column()]
        if cell.column():
            lines = [f"{column.title}: {column.tip}", *comparison.verdicts(column.title, row)]
        else:
            lines = [method.record for method in comparison.methods[row : row + 1]] or [_BASELINES]
        lines = [*comparison.cautions(), *lines]
        self.explanation.setHtml(
            "".join(f'<p style="margin: 3px 0">{escape(line)}</p>' for line in lines)
        )

    def _caption(self) -> str:
        """Say what the table shows, with its caveats and the verdict on the selected score."""
        comparison = self.result.comparison
        lines = [self.truth_note.text()]
        if self.result.truth_title:
            lines.append(
                _HINT if self.beta == 1 else f"{_HINT} The pairwise F has β = {self.beta:g}."
            )
        title = self.view.columns[max(self.view.currentIndex().column(), 1)].title
        if verdicts := comparison.verdicts(title, in_brief=True):
            lines += [f"{title}:", *verdicts]
        return self.with_warnings(" ".join([*lines, *comparison.cautions()]))

    def report_result(self) -> None:
        report_view(self, "Scores", self.view)
        report_settings(self, {"Table": self._caption()})
        report_settings(self, {"Differences": self.explanation.toPlainText()})
        report_settings(self, {own.name: own.record for own in self.result.comparison.methods})
        report_settings(self, {column.title: column.tip for column in self.view.columns[1:]})
        pair = self.result.pair(self.map_rows, self.map_columns)
        report_heat_map(self, escape(" and ".join(pair)), self.heat_map)
