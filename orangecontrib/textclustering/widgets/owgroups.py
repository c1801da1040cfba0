"""The Clusters by Group widget."""

from dataclasses import dataclass
from functools import partial
from html import escape

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QScrollArea, QSplitter
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..base.arrays import Bools, largest
from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import Progress, part
from ..naming import NamingOptions
from ..naming.shortlist import PhraseTable
from ..review.groups import ByGroup, Groups, percent
from ..tables.building import select_rows
from ..tables.documents import read_documents
from ..tables.group_columns import counts_table, group_columns, read_groups
from ..tables.read_clusters import choose_clustering
from ..tables.texts import has_prose
from . import icon_path
from .common.base import Job, OutputJob, TaskProgress, ThreadedWidget, table_input, table_output
from .common.controls import Choice, form, plain_label
from .common.heat_map import HeatMap
from .common.reports import report_heat_map, report_settings
from .common.text_view import text_view
from .groups.charts import Chart

_AUTOMATIC = {"": "Automatic"}
_LEGEND = (
    "A cell has the documents and their share of the group. A document counts in each of its "
    "clusters. ▲ and ▼ mark what is more than chance. Click a cell to see what sets it apart."
)
_SAMPLE = 1500  # documents on each side, in which phrases are compared


@dataclass(frozen=True, eq=False)
class Result:
    data: Table
    found: ByGroup
    titles: list[str]
    cells: np.ndarray
    findings: list[str]
    description: str
    notices: tuple[str, ...]
    outputs: dict[str, Table]


def run(data: Table, title: str, group_by: str, memo: Memo, progress: TaskProgress) -> Result:
    def read() -> tuple:
        columns, titles = choose_clustering(data, title)
        return columns, titles, columns(data)

    variables = memo.once("columns", None, partial(group_columns, data), progress)
    progress.report([variable.name for variable in variables])
    columns, titles, clustering = memo.once("clustering", title, read, progress)
    names = [v.name for v in variables if v not in columns.variables]
    if not names:
        raise InputError("The data has no categorical, numeric or date column to group by.")
    found = ByGroup(
        clustering, _first_groups(data, [group_by] if group_by in names else names, progress)
    )
    progress(0.5)
    cell = np.frompyfunc(
        lambda n, share, mark: f"{n:,} · {percent(share)}{['', ' ▲', ' ▼'][mark]}", 3, 1
    )
    findings = found.findings() or ["No difference is more than chance."]
    description = f'Clusters of "{columns.title}" by "{found.groups.title}"'
    cells = cell(found.counts, found.shares, found.marks)
    outputs = {"counts": counts_table(found)}
    return Result(data, found, titles, cells, findings, description, found.groups.notices, outputs)


def _first_groups(data: Table, names: list[str], progress: Progress) -> Groups:
    """Group by the first of the columns that can be read, or say why the first cannot."""
    errors = []
    for name in names:
        try:
            return read_groups(data, name, part(progress, 0, 0.5))
        except InputError as error:
            errors.append(error)
    raise errors[0]


def selected(cells: list[list[str]], result: Result, progress: Progress) -> dict:
    clustering, groups = result.found.clustering, result.found.groups
    chosen, clusters = np.zeros(len(groups.labels), bool), []
    for cluster, group in cells:
        if cluster in clustering.names and group in groups.names:
            clusters.append(clustering.names.index(cluster))
            chosen |= clustering.memberships[:, clusters[-1]] & (
                groups.labels == groups.names.index(group)
            )
    clusters, phrases = list(dict.fromkeys(clusters)), []
    others = clustering.memberships[:, clusters].any(axis=1) & ~chosen
    if chosen.any() and others.any() and has_prose(result.data):
        phrases = _distinctive(result.data, chosen, others, progress)
    return {
        "selected_data": select_rows(result.data, np.flatnonzero(chosen)),
        "view": (clusters, phrases),
    }


def _distinctive(data: Table, chosen: Bools, others: Bools, progress: Progress) -> list[str]:
    sides = (np.flatnonzero(side) for side in (chosen, others))
    rows = np.concatenate([side[:: len(side) // _SAMPLE + 1] for side in sides])
    documents = read_documents(data[rows])
    counted = np.flatnonzero(documents.counts(progress).counted)
    table = PhraseTable(documents.tokens(), counted, NamingOptions(), progress)
    found = table.distinctive(chosen[rows], 10) if len(counted) else []
    lines = [f"{text}: {percent(here)}, against {percent(there)}" for text, here, there in found]
    return lines or ["No phrase does."]


class OWClustersByGroup(ThreadedWidget):
    name = "Clusters by Group"
    description = "See how clusters differ between groups, over time, or by a number."
    icon = icon_path("ClustersByGroup")
    priority = 55
    keywords = "crosstab, contingency, trend, time, compare, segments"

    class Inputs:
        data = table_input("Data")

    class Outputs:
        counts = table_output("Counts", default=True, dynamic=False)
        selected_data = table_output("Selected Data")

    graph_name = "chart.plotItem"

    clustering = Setting("", schema_only=True)
    group_by = Setting("", schema_only=True)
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
        self.note, self.findings = plain_label(), text_view("")
        box.addRow(self.note)
        gui.vBox(self.controlArea, "Findings").layout().addWidget(self.findings)
        self.table, self.chart, splitter = HeatMap(upright=False), Chart(), QSplitter(Qt.Vertical)
        top = gui.vBox(None)
        top.layout().addWidget(self.table, 1)
        top.layout().addWidget(plain_label(_LEGEND))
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
        self.on_partial_result([])

    def on_partial_result(self, result: list[str]) -> None:
        """Offer the columns, even if the chosen one then turns out to be unusable."""
        self.controls.group_by.set_items(_AUTOMATIC | {name: name for name in result})

    def job(self) -> Job | None:
        if self.data is None:
            return None
        return partial(run, self.data, self.clustering, self.group_by, self.memo)

    def output_job(self) -> OutputJob:
        return partial(selected, list(self.selection))

    def show_result(self) -> None:
        self.note.setText("" if self.result is None else self.result.description)
        if self.result is None:
            self.table.set_counts(np.zeros((0, 0), int), [], [])
            self.findings.clear()
            self.chart.draw(None, [])
            return
        found = self.result.found
        self.controls.clustering.set_items(_AUTOMATIC | {each: each for each in self.result.titles})
        order = largest(found.clustering.sizes, len(found.counts))
        names = [found.clustering.names[cluster] for cluster in order]
        shades = np.nan_to_num(found.shares[order]) * ~found.groups.are_thin
        cells, notes = self.result.cells[order], [f"n = {size:,}" for size in found.groups.sizes]
        self.table.set_counts(shades, names, found.groups.names, cells, notes)
        self.table.select_cells(self.selection)
        self.table.selectionModel().selectionChanged.connect(self._select)

    def show_selection(self, view: tuple) -> None:
        clusters, phrases = view
        self.chart.draw(self.result.found, clusters, of_means=not clusters)
        apart = "<p><b>What sets these documents apart from the others in their cluster</b></p>"
        apart += "".join(f"{escape(line)}<br/>" for line in phrases) + "<hr/>"
        findings = "".join(f"<p>{escape(line)}</p>" for line in self.result.findings)
        self.findings.setHtml(apart * bool(phrases) + findings)

    def _select(self) -> None:
        self.selection = self.table.selected_cells()
        self.update_outputs()

    def send_report(self) -> None:
        if self.result is not None:
            report_settings(
                self, {"Input": self.result.description, "Findings": " ".join(self.result.findings)}
            )
            report_heat_map(self, "Counts", self.table)
            self.report_plot()
