"""The Clusters by Group widget."""

from functools import partial
from html import escape

from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QScrollArea, QSplitter, QVBoxLayout, QWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..analysis.differences import legend
from ..tables.by_group import GroupedTable, column_choices, count_by_group, select_cells
from ..tables.weights import weight_choices
from . import icon_path
from .common.base import Job, OutputJob, TaskProgress, ThreadedWidget, table_input, table_output
from .common.controls import Choice, check, form, plain_label
from .common.group_chart import GroupChart
from .common.heat_map import HeatMap
from .common.reports import report_heat_map, report_settings
from .common.text_view import text_view

_AUTOMATIC = {"": "Automatic"}
_NOTHING = {"": "Nothing"}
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
        self.note = plain_label()
        box.addRow(self.note)
        self.findings = text_view("")
        gui.vBox(self.controlArea, "Findings").layout().addWidget(self.findings)

        self.table = HeatMap(upright=False)
        self.legend = plain_label()
        self.chart = GroupChart("", "")
        splitter = QSplitter(Qt.Vertical)
        top = QVBoxLayout(QWidget(splitter))
        top.setContentsMargins(0, 0, 0, 0)
        top.addWidget(self.table, 1)
        top.addWidget(self.legend)
        QScrollArea(splitter, widgetResizable=True).setWidget(self.chart)
        splitter.setSizes([340, 300])
        self.mainArea.layout().addWidget(splitter)

    def sizeHint(self) -> QSize:
        return QSize(1180, 680)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.on_partial_result(([], weight_choices(None)))

    def on_partial_result(self, result: tuple[list[str], dict[str, str]]) -> None:
        columns, weights = result
        names = {name: name for name in columns}
        self.controls.group_by.set_items(_AUTOMATIC | names)
        self.controls.then_by.set_items(_NOTHING | names)
        self.controls.weights.set_items(weights)

    def job(self) -> Job | None:
        data, memo, settings = self.data, self.memo, self._current_settings()

        def run(progress: TaskProgress) -> GroupedTable:
            progress.report(column_choices(data, memo))  # even if the chosen one proves unusable
            return count_by_group(data, memo, progress, **settings)

        return None if data is None else run

    def output_job(self) -> OutputJob:
        return partial(select_cells, list(self.selection))

    def show_result(self) -> None:
        if (result := self.result) is None:
            self.table.clear()
            self.note.clear()
            self.findings.clear()
            self.legend.clear()
            self.chart.draw(None)
            return
        self.controls.clustering.set_items(_AUTOMATIC | {each: each for each in result.titles})
        self.note.setText(result.description)
        self.legend.setText(
            f"{result.found.base.statement} {_CELLS} {legend(result.found)} {_CLICK}"
        )
        self.table.set_counts(*result.heat_map)
        self.table.select_cells(self.selection)
        self.table.selectionModel().selectionChanged.connect(self._select)

    def show_selection(self, view: tuple) -> None:
        chart, about = view
        self.chart.draw(chart)
        parts = [
            f"<p><b>{heading}</b></p>{'<br/>'.join(map(escape, lines))}<hr/>"
            for heading, lines in about.items()
        ]
        parts += [f"<p>{escape(line)}</p>" for line in self.result.findings]
        self.findings.setHtml("".join(parts))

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
