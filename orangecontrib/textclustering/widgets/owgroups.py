"""The Clusters by Group widget."""

from functools import partial
from html import escape

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QScrollArea, QSplitter
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..analysis.differences import legend
from ..base.arrays import largest
from ..tables.weights import weight_choices
from . import icon_path
from .common.base import Job, OutputJob, ThreadedWidget, table_input, table_output
from .common.controls import Choice, check, form, plain_label
from .common.heat_map import HeatMap
from .common.reports import report_heat_map, report_settings
from .common.text_view import text_view
from .groups.charts import Chart
from .groups.jobs import Choices, Columns, run, selected

_AUTOMATIC, _NOTHING = {"": "Automatic"}, {"": "Nothing"}
_CELLS = "A cell has the documents and their share of the group."
_CLICK = "Click a cell to see what sets it apart."


class OWClustersByGroup(ThreadedWidget):
    name = "Clusters by Group"
    description = "See how clusters differ between groups, over time, or by a number."
    icon = icon_path("ClustersByGroup")
    priority = 55
    keywords = "crosstab, contingency, trend, time, compare, segments, weights"
    EMPTY_HINT = "Connect clusters from Overlapping K-Means or Cluster Explorer."

    class Inputs:
        data = table_input("Data")

    class Outputs:
        counts = table_output("Counts", default=True, dynamic=False)
        selected_data = table_output("Selected Data")

    graph_name = "chart.plotItem"

    clustering = Setting("", schema_only=True)
    group_by = Setting("", schema_only=True)
    then_by = Setting("", schema_only=True)
    #: See `read_weights`.
    weights = Setting("", schema_only=True)
    without_non_answers = Setting(False, schema_only=True)
    #: Each is the name of a cluster and of a group.
    selection: list[list[str]] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        box = form(self.controlArea, "Input")
        box.addRow(
            "Clusters:", Choice(self, "clustering", _AUTOMATIC, "Automatic takes the newest.")
        )
        box.addRow(
            "Group by:", Choice(self, "group_by", _AUTOMATIC, "A category, a number or a date.")
        )
        tip = "Divide each group by a second column, such as a date."
        box.addRow("Then by:", Choice(self, "then_by", _NOTHING, tip))
        tip = "Survey weights, for the shares, their intervals and the tests."
        box.addRow("Weights:", Choice(self, "weights", weight_choices(None), tip))
        tip = 'Leave empty texts, "n/a", "no comment" and the like out of the base.'
        box.addRow(check(self, "without_non_answers", "Leave out non-answers", tip))
        self.note, self.findings = plain_label(), text_view("")
        box.addRow(self.note)
        gui.vBox(self.controlArea, "Findings").layout().addWidget(self.findings)
        self.table, self.chart, splitter = HeatMap(upright=False), Chart(), QSplitter(Qt.Vertical)
        top = gui.vBox(None)
        top.layout().addWidget(self.table, 1)
        self.legend = plain_label()
        top.layout().addWidget(self.legend)
        splitter.addWidget(top)
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setWidget(self.chart)
        splitter.addWidget(scrolled)
        splitter.setSizes([340, 300])
        self.mainArea.layout().addWidget(splitter)

    def sizeHint(self) -> QSize:
        return QSize(1180, 680)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.on_partial_result(Columns([], weight_choices(None)))

    def on_partial_result(self, result: Columns) -> None:
        """Offer the columns, even if the chosen one then turns out to be unusable."""
        names = {name: name for name in result.groups}
        self.controls.group_by.set_items(_AUTOMATIC | names)
        self.controls.then_by.set_items(_NOTHING | names)
        self.controls.weights.set_items(result.weights)

    def job(self) -> Job | None:
        if self.data is None:
            return None
        choices = Choices(
            self.clustering, self.group_by, self.then_by, self.weights, self.without_non_answers
        )
        return partial(run, self.data, choices, self.memo)

    def output_job(self) -> OutputJob:
        return partial(selected, list(self.selection))

    def show_result(self) -> None:
        self.note.setText("" if self.result is None else self.result.description)
        if self.result is None:
            self.table.set_counts(np.zeros((0, 0), int), [], [])
            self.findings.clear()
            self.legend.clear()
            self.chart.draw(None, [])
            return
        found = self.result.found
        self.controls.clustering.set_items(_AUTOMATIC | {each: each for each in self.result.titles})
        order = largest(found.overall, len(found.counts))
        names = [found.clustering.names[cluster] for cluster in order]
        shades = np.nan_to_num(found.shares[order]) * ~found.are_thin
        cells, notes = self.result.cells[order], [f"n = {size:,}" for size in found.sizes]
        self.table.set_counts(shades, names, found.groups.names, cells, notes)
        self.legend.setText(f"{found.base.statement} {_CELLS} {legend(found)} {_CLICK}")
        self.table.select_cells(self.selection)
        self.table.selectionModel().selectionChanged.connect(self._select)

    def show_selection(self, view: tuple) -> None:
        clusters, words, phrases = view
        self.chart.draw(self.result.found, clusters, of_means=not clusters)
        apart = "<p><b>What sets these documents apart from the others in their cluster</b></p>"
        apart += "".join(f"{escape(line)}<br/>" for line in phrases) + "<hr/>"
        findings = "".join(f"<p>{escape(line)}</p>" for line in self.result.findings)
        listed = f"<p><b>Words of these documents</b></p>{escape(words)}"
        self.findings.setHtml(listed * bool(words) + apart * bool(phrases) + findings)

    def _select(self) -> None:
        self.selection = self.table.selected_cells()
        self.update_outputs()

    def send_report(self) -> None:
        if self.result is not None:
            report_settings(
                self, {"Input": self.result.description, "Findings": " ".join(self.result.findings)}
            )
            report_heat_map(self, "Counts", self.table)
            self.report_caption(escape(self.result.found.base.statement))
            self.report_plot()
