"""The Clustering Sweep widget."""

import time
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QGridLayout, QHBoxLayout, QLabel
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..errors import InputError
from ..evaluation.sweep import ALGORITHMS, WEIGHTINGS, Setup
from ..limits import MAX_CLUSTERS
from ..progress import Progress, part
from ..tables.methods import NO_TRUTH
from ..tables.runs import MEASURES, Run, SweptTable, runs_table
from . import icon_path
from .common.base import Job, OutputJob, TaskProgress, table_input, table_output
from .common.controls import CheckList, Choice, Presets, form, plain_label, spin
from .common.curves import Curve, CurvePlot
from .common.reading import TextWidget
from .common.reports import report_settings

_TRUTHS = {"": "Automatic", NO_TRUTH: "None"}
_SUMMARIES = {"mean": "Mean and spread of restarts", "best": "Best of the restarts"}


@dataclass(frozen=True)
class Request:
    """What the widget's controls ask for."""

    source: str
    language: str
    truth: str
    weightings: list[str]
    algorithms: list[str]
    cluster_counts: range
    restarts: int


@dataclass(frozen=True, eq=False)
class Result:
    swept: SweptTable
    runs: list[Run]
    description: str
    notices: list[str]
    outputs: dict[str, Table]


def run(data: Table, ask: Request, progress: TaskProgress) -> Result:
    if not ask.cluster_counts or not ask.weightings or not ask.algorithms:
        raise InputError(
            "Tick a weighting and an algorithm, and let the clusters go from low to high."
        )
    swept = SweptTable.prepare(
        data, ask.source, ask.language, ask.weightings, ask.truth, part(progress, 0, 0.05)
    )
    counts, notices = [k for k in ask.cluster_counts if k <= swept.most_clusters], swept.notices
    if len(counts) < len(ask.cluster_counts):
        too_many = f"Only {swept.most_clusters} documents differ, so there can be no more clusters."
        if not counts:
            raise InputError(f"{too_many} Lower their number.")
        notices = [*notices, too_many]
    runs, reported = [], 0.0
    for each in swept.runs(ask.algorithms, counts, ask.restarts, part(progress, 0.05, 1)):
        runs.append(each)
        if time.monotonic() - reported > 0.5:
            progress.report(list(runs))
            reported = time.monotonic()
    return Result(swept, runs, swept.description, notices, {"scores": runs_table(runs)})


def selected_run(selection: list, result: Result, progress: Progress) -> dict[str, Table | None]:
    setup = next((setup for setup, _ in result.runs if list(astuple(setup)) == selection), None)
    return {"data": None if setup is None else result.swept.clustered(setup, progress)}


def curves(runs: list[Run], measure: str, summary: str) -> list[Curve]:
    """A curve for each weighting and algorithm. A point stands for its best run."""
    grid: dict[tuple[str, str], dict[int, list[tuple[float, Setup]]]] = {}
    for setup, scores in runs:
        points = grid.setdefault((setup.weighting, setup.algorithm), {})
        points.setdefault(setup.n_clusters, []).append((scores[measure], setup))
    several = len({weighting for weighting, _ in grid}) > 1
    result = []
    for (weighting, algorithm), points in grid.items():
        values = [np.array([value for value, _ in restarts]) for restarts in points.values()]
        result.append(
            Curve(
                title=ALGORITHMS[algorithm][0] + (f", {WEIGHTINGS[weighting]}" if several else ""),
                color=list(WEIGHTINGS).index(weighting)
                if several
                else list(ALGORITHMS).index(algorithm),
                style=list(ALGORITHMS).index(algorithm),
                x=list(points),
                y=[each.max() if summary == "best" else each.mean() for each in values],
                spread=None if summary == "best" else [each.std() for each in values],
                keys=[
                    list(astuple(max(restarts, key=lambda pair: pair[0])[1]))
                    for restarts in points.values()
                ],
            )
        )
    return result


class OWClusteringSweep(TextWidget):
    name = "Clustering Sweep"
    description = "Plot a score over numbers of clusters, weighting schemes and algorithms."
    icon = icon_path("ClusteringSweep")
    priority = 110
    keywords = "experiment, grid, number of clusters, elbow"

    class Inputs:
        data = table_input("Data")

    class Outputs:
        scores = table_output("Scores", default=True, dynamic=False)
        data = table_output("Data")

    graph_name = "plot.plotItem"
    VIEW_SETTINGS = (*TextWidget.VIEW_SETTINGS, "measure", "summary")
    RECOMMENDED: ClassVar[dict[str, Any]] = {
        "k_from": 2,
        "k_to": 20,
        "k_step": 3,
        "restarts": 3,
        "weightings": ["default"],
        "algorithms": ["okm", "kmeans"],
        "measure": "mean",
        "summary": "mean",
    }
    THESIS: ClassVar[dict[str, Any]] = {
        "k_from": 5,
        "k_to": 30,
        "k_step": 1,
        "restarts": 10,
        "weightings": ["presence", "tf", "idf", "tfidf"],
        "algorithms": ["thesis", "kmeans"],
        "measure": "pairwise_f",
        "summary": "best",
    }

    truth = Setting("", schema_only=True)
    k_from = Setting(2)
    k_to = Setting(20)
    k_step = Setting(3)
    restarts = Setting(3)
    weightings = Setting(["default"])
    algorithms = Setting(["okm", "kmeans"])
    measure = Setting("mean")
    summary = Setting("mean")
    selection: list = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Run] = []
        tip = "A class, yes/no columns, or a column of labels such as grain;wheat."
        self.input_form.insertRow(2, "Truth:", Choice(self, "truth", _TRUTHS, tip))
        box, counts = form(self.controlArea, "Grid"), QHBoxLayout()
        for label, setting in (("", "k_from"), ("to", "k_to"), ("by", "k_step")):
            if label:
                counts.addWidget(QLabel(label))
            counts.addWidget(
                spin(self, setting, 1, MAX_CLUSTERS, "The numbers of clusters to try.")
            )
        box.addRow("Clusters:", counts)
        box.addRow("Restarts:", spin(self, "restarts", 1, 100, "Runs with different seeds."))
        lists = QGridLayout()
        lists.addWidget(CheckList(self, "weightings", WEIGHTINGS), 0, 0)
        titles = {key: title for key, (title, _) in ALGORITHMS.items()}
        lists.addWidget(CheckList(self, "algorithms", titles), 0, 1)
        box.addRow(lists)
        gui.rubber(self.controlArea)

        row = QHBoxLayout()
        row.addWidget(Choice(self, "measure", {}, callback=self._draw))
        row.addWidget(Choice(self, "summary", _SUMMARIES, callback=self._draw), 1)
        self.presets = Presets(self, "As in the thesis", self.THESIS)
        box.insertRow(0, "Settings:", self.presets)
        self.explanation, self.plot = plain_label(), CurvePlot("Clusters")
        self.plot.point_clicked.connect(self._select, Qt.QueuedConnection)  # it redraws the sender
        self.mainArea.layout().addLayout(row)
        self.mainArea.layout().addWidget(self.plot, 1)
        self.mainArea.layout().addWidget(self.explanation)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def job(self) -> Job | None:
        if self.data is None:
            return None
        counts = range(self.k_from, self.k_to + 1, self.k_step)
        grid = list(self.weightings), list(self.algorithms), counts, self.restarts
        return partial(run, self.data, Request(self.source, self.language, self.truth, *grid))

    def output_job(self) -> OutputJob:
        return partial(selected_run, list(self.selection))

    def on_partial_result(self, result: list[Run]) -> None:
        self.runs = result
        self._draw()

    def show_result(self) -> None:
        super().show_result()
        self.runs = [] if self.result is None else self.result.runs
        if self.result is not None:
            titles = self.result.swept.truth_titles
            self.controls.truth.set_items(_TRUTHS | {title: title for title in titles})
        self._draw()

    def _draw(self) -> None:
        if not self.runs:
            self.plot.show_curves([], "")
            self.explanation.clear()
            return
        offered = {key: score.title for key, score in MEASURES.items() if key in self.runs[0][1]}
        if list(offered) != self.controls.measure.keys:
            self.controls.measure.set_items(offered)
        measure = self.measure if self.measure in offered else next(iter(offered))
        self.plot.show_curves(
            curves(self.runs, measure, self.summary), f"Score: {offered[measure]}"
        )
        self.plot.mark(self.selection[:3])
        sent = "Click a point to send its best run."
        for setup, scores in self.runs:
            if list(astuple(setup)) == self.selection:
                title = f"{ALGORITHMS[setup.algorithm][0]}, {setup.n_clusters} clusters"
                sent = f"Sent: {title}, seed {setup.seed}, which scores {scores[measure]:.3f}."
        self.explanation.setText(f"{MEASURES[measure].explanation} {sent}")

    def _select(self, setup: list) -> None:
        if self.result is not None:
            self.selection = [] if setup == self.selection else setup
            self._draw()
            self.update_outputs()

    def send_report(self) -> None:
        if self.result is not None:
            settings = {
                "Input": self.result.description,
                "Clusters": f"{self.k_from} to {self.k_to}, by {self.k_step}",
                "Shown": f"{_SUMMARIES[self.summary]} ({self.restarts})",
            }
            report_settings(self, settings)
            self.report_plot()
