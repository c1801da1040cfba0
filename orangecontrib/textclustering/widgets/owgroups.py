"""The Clusters by Group widget."""

from base64 import b64encode
from functools import partial
from html import escape

from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QHBoxLayout, QLabel, QScrollArea, QSplitter, QVBoxLayout, QWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..analysis.bins import PERIODS
from ..analysis.differences import legend
from ..tables.by_group import Choices, GroupedTable, column_choices, count_by_group, select_cells
from ..tables.weights import weight_choices
from . import icon_path
from .common.base import Job, OutputJob, TaskProgress, ThreadedWidget, table_output
from .common.controls import Choice, check, form, plain_label
from .common.heat_map import HeatMap
from .common.reports import report_heat_map, report_settings
from .common.slides import ChartView, ask_to_save_chart, copy_chart, slide
from .common.text_view import text_view

_AUTOMATIC = {"": "Automatic"}
_NOTHING = {"": "Nothing"}
_ALL_QUESTIONS = {"": "All questions"}
_PERIODS = _AUTOMATIC | {name: name.capitalize() for name in PERIODS}
_TONES = {"": "All documents", "complaint": "Only complaints", "praise": "Only praise"}
_CHARTS = _AUTOMATIC | {"all": "All clusters by group", "lines": "Lines over time"}
_CELLS = "A cell has the documents and their share of the group."
_CLICK = "Click a cell to see what sets it apart."


class OWClustersByGroup(ThreadedWidget):
    name = "Clusters by Group"
    description = "See how clusters differ between groups, over time, or by a number."
    icon = icon_path("ClustersByGroup")
    priority = 55
    keywords = "crosstab, contingency, trend, time, compare, segments, weights"
    EMPTY_HINT = "Connect clusters from Overlapping K-Means or Cluster Explorer."
    VIEW_SETTINGS = (*ThreadedWidget.VIEW_SETTINGS, "chart_kind")

    class Outputs:
        counts = table_output("Counts", default=True, dynamic=False)
        selected_data = table_output("Selected Data")

    graph_name = "chart"

    clustering = Setting("", schema_only=True)
    group_by = Setting("", schema_only=True)
    then_by = Setting("", schema_only=True)
    period = Setting("", schema_only=True)
    question = Setting("", schema_only=True)
    tone = Setting("", schema_only=True)
    chart_kind = Setting("", schema_only=True)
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
        tip = "With all questions, a respondent counts once in each cluster of their answers."
        box.addRow("Question:", Choice(self, "question", _ALL_QUESTIONS, tip))
        box.addRow(
            "Group by:", Choice(self, "group_by", _AUTOMATIC, "A category, a number or a date.")
        )
        tip = "Divide each group by a second column, such as a date."
        box.addRow("Then by:", Choice(self, "then_by", _NOTHING, tip))
        box.addRow("Periods:", Choice(self, "period", _PERIODS, "What dates are cut into."))
        box.addRow("Count:", Choice(self, "tone", _TONES, "Tones come from Cluster Explorer."))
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
        self.chart = ChartView()
        tools = QHBoxLayout()
        tools.addWidget(QLabel("Chart:"))
        tip = "Automatic charts the clusters of the selected cells, or else all."
        tools.addWidget(Choice(self, "chart_kind", _CHARTS, tip, self.update_outputs), 1)
        tools.addStretch(1)
        tip = "At the proportions of a slide, with its title and its base."
        for text, action in {
            "Copy Chart": self.copy_to_clipboard,
            "Save Chart…": self.save_graph,
        }.items():
            tools.addWidget(gui.button(None, self, text, action, autoDefault=False, tooltip=tip))
        splitter = QSplitter(Qt.Vertical)
        top = QVBoxLayout(QWidget(splitter))
        top.setContentsMargins(0, 0, 0, 0)
        top.addWidget(self.table, 1)
        top.addWidget(self.legend)
        top.addLayout(tools)
        QScrollArea(splitter, widgetResizable=True).setWidget(self.chart)
        splitter.setSizes([340, 300])
        self.mainArea.layout().addWidget(splitter)

    def sizeHint(self) -> QSize:
        return QSize(1180, 680)

    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.on_partial_result(Choices([], weight_choices(None), []))

    def on_partial_result(self, result: Choices) -> None:
        names = {name: name for name in result.columns}
        self.controls.group_by.set_items(_AUTOMATIC | names)
        self.controls.then_by.set_items(_NOTHING | names)
        self.controls.weights.set_items(result.weights)
        self.controls.question.set_items(_ALL_QUESTIONS | {name: name for name in result.questions})
        self.controls.question.setEnabled(bool(result.questions))

    def job(self) -> Job | None:
        data, memo, settings = self.data, self.memo, self._current_settings()

        def run(progress: TaskProgress) -> GroupedTable:
            progress.report(column_choices(data, memo))  # even if the chosen one proves unusable
            return count_by_group(data, memo, progress, **settings)

        return None if data is None else run

    def output_job(self) -> OutputJob:
        return partial(select_cells, list(self.selection), self.chart_kind)

    def show_result(self) -> None:
        if (result := self.result) is None:
            self.controls.period.setEnabled(True)  # too short a period may be what failed
            self.table.clear()
            self.note.clear()
            self.findings.clear()
            self.legend.clear()
            self.chart.draw(None)
            return
        self.controls.clustering.set_items(_AUTOMATIC | {each: each for each in result.titles})
        self.note.setText(result.description)
        found = result.found
        self.controls.period.setEnabled(any(each.kind == "time" for each in found.groups.columns))
        self.legend.setText(
            f"{found.base.statement} {found.worded(_CELLS)} {legend(found)} {_CLICK}"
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

    def save_graph(self) -> None:
        if self.chart.chart:
            ask_to_save_chart(self, self.chart.chart, self.dialog_path("chart"))

    def copy_to_clipboard(self) -> None:
        if self.chart.chart:
            copy_chart(self.chart.chart)

    def send_report(self) -> None:
        if self.result is not None:
            report_settings(
                self, {"Input": self.result.description, "Findings": " ".join(self.result.findings)}
            )
            report_heat_map(self, "Counts", self.table)
            self.report_caption(escape(self.result.found.base.statement))
        if self.chart.chart:
            picture = b64encode(slide(self.chart.chart)).decode()
            self.report_raw(f'<img width="100%" src="data:image/png;base64,{picture}"/>')
