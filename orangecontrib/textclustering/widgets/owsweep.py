"""The Clustering Sweep widget."""

import time
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QComboBox, QHBoxLayout, QLabel
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..base.errors import InputError
from ..base.limits import MAX_CLUSTERS
from ..base.progress import Progress, part
from ..base.versions import versions
from ..review.sweep import ALGORITHMS, WEIGHTINGS, Setup, what_differs
from ..tables.runs import MEASURES, Run, SweptTable, runs_table
from ..tables.truth import NO_TRUTH
from ..text.meaning import SentenceModel
from . import icon_path
from .common.base import Job, OutputJob, TaskProgress, table_input, table_output
from .common.controls import CheckList, Choice, Presets, check, form, plain_label, spin
from .common.curves import Curve, CurvePlot
from .common.meaning import AUTOMATIC, Meaning, MeaningWidget
from .common.reports import report_settings

_TRUTHS = {"": "Automatic", NO_TRUTH: "None"}
_SUMMARIES = {"mean": "Mean and spread of restarts", "best": "Best of the restarts"}
#: Sets of algorithms that differ in one thing.
_QUESTIONS = {
    "Overlap or none": ["okm", "informed"],
    "The amount of overlap": ["okm", "informed", "more", "plain"],
    "The start": ["okm", "random"],
    "Words or meaning": ["okm", "meaning"],
    "OKM or its peers": ["okm", *(name for name, each in ALGORITHMS.items() if each.peer)],
}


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
    steadiness: bool
    meaning: Meaning


@dataclass(frozen=True, eq=False)
class Result:
    swept: SweptTable
    runs: list[Run]
    description: str
    notices: list[str]
    outputs: dict[str, Table]
    sentence_model: SentenceModel | None
    offer: str = ""


def run(data: Table, ask: Request, progress: TaskProgress) -> Result:
    if not ask.cluster_counts or not ask.weightings or not ask.algorithms:
        raise InputError(
            "Tick a weighting and an algorithm, and let the clusters go from low to high."
        )
    swept = SweptTable.prepare(
        data, ask.source, ask.language, ask.weightings, ask.truth, part(progress, 0, 0.05)
    )
    if "meaning" in ask.algorithms:
        if not swept.first.is_text:
            raise InputError("Meaning needs a text column, not term columns or numbers.")
        model = ask.meaning.needed(swept.first.documents)
        swept = swept.with_meaning(model, part(progress, 0.05, 0.05))
    counts, notices = [k for k in ask.cluster_counts if k <= swept.most_clusters], swept.notices
    if len(counts) < len(ask.cluster_counts):
        too_many = f"Only {swept.most_clusters} documents differ, so there can be no more clusters."
        if not counts:
            raise InputError(f"{too_many} Lower their number.")
        notices = [*notices, too_many]
    runs, reported = [], 0.0
    grid = ask.algorithms, counts, ask.restarts, ask.steadiness
    for each in swept.runs(*grid, part(progress, 0.05, 1)):
        runs.append(each)
        if time.monotonic() - reported > 0.5:
            progress.report(list(runs))
            reported = time.monotonic()
    outputs = {"scores": runs_table(swept, runs)}
    return Result(swept, runs, swept.description, notices, outputs, swept.sentence_model)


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
    algorithms, result = list(dict.fromkeys(algorithm for _, algorithm in grid)), []
    for (weighting, algorithm), points in grid.items():
        found = [
            own["found"] for setup, own in runs if astuple(setup)[:2] == (weighting, algorithm)
        ]
        values = [np.array([value for value, _ in restarts]) for restarts in points.values()]
        result.append(
            Curve(
                title=ALGORITHMS[algorithm].title
                + (f", {WEIGHTINGS[weighting]}" if several else ""),
                color=list(WEIGHTINGS).index(weighting) if several else algorithms.index(algorithm),
                style=algorithms.index(algorithm),
                x=[k or round(np.mean(found)) for k in points],
                y=[each.max() if summary == "best" else each.mean() for each in values],
                spread=None if summary == "best" else [each.std() for each in values],
                keys=[
                    list(astuple(max(restarts, key=lambda pair: pair[0])[1]))
                    for restarts in points.values()
                ],
            )
        )
    return result


class OWClusteringSweep(MeaningWidget):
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
    VIEW_SETTINGS = (*MeaningWidget.VIEW_SETTINGS, "measure", "summary")
    HAS_WORDS = False
    RECOMMENDED: ClassVar[dict[str, Any]] = {
        "k_from": 2,
        "k_to": 20,
        "k_step": 3,
        "restarts": 3,
        "weightings": ["default"],
        "algorithms": ["okm", "informed"],
        "steadiness": True,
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
        "steadiness": False,
        "measure": "pairwise_f",
        "summary": "best",
    }

    truth = Setting("", schema_only=True)
    k_from = Setting(2)
    k_to = Setting(20)
    k_step = Setting(3)
    restarts = Setting(3)
    weightings = Setting(["default"])
    algorithms = Setting(["okm", "informed"])
    steadiness = Setting(True)
    measure = Setting("mean")
    summary = Setting("mean")
    selection: list = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Run] = []
        tip = "A class, yes/no columns, or a column of labels such as grain;wheat."
        self.input_form.insertRow(2, "Truth:", Choice(self, "truth", _TRUTHS, tip))
        tip = 'For "OKM with meaning".'
        self.add_meaning(self.input_form, "Model:", {AUTOMATIC: "Automatic"}, tip)
        box, counts = form(self.controlArea, "Grid"), QHBoxLayout()
        for label, setting in (("", "k_from"), ("to", "k_to"), ("by", "k_step")):
            if label:
                counts.addWidget(QLabel(label))
            counts.addWidget(
                spin(self, setting, 1, MAX_CLUSTERS, "The numbers of clusters to try.")
            )
        box.addRow("Clusters:", counts)
        runs = QHBoxLayout()
        runs.addWidget(spin(self, "restarts", 1, 100, "Runs with different seeds."))
        tip = "Repeats each run without a tenth of the documents, which doubles the time."
        runs.addWidget(check(self, "steadiness", "Measure steadiness", tip))
        box.addRow("Restarts:", runs)
        form(self.controlArea, "Weightings").addRow(CheckList(self, "weightings", WEIGHTINGS, 3))
        self.question = QComboBox(toolTip="Ticks algorithms that differ in this alone.")
        self.question.addItems([*_QUESTIONS, "As ticked"])
        self.question.model().item(len(_QUESTIONS)).setEnabled(False)
        self.question.activated.connect(self._ask)
        self.connect_control("algorithms", self._show_question)
        self._show_question()
        titles = {key: algorithm.title for key, algorithm in ALGORITHMS.items()}
        algorithms = form(self.controlArea, "Algorithms")
        algorithms.addRow("Compare:", self.question)
        algorithms.addRow(CheckList(self, "algorithms", titles, 2))
        gui.rubber(self.controlArea)

        row = QHBoxLayout()
        row.addWidget(QLabel("Score:"))
        row.addWidget(Choice(self, "measure", {}, callback=self._draw))
        row.addWidget(QLabel("Show:"))
        row.addWidget(Choice(self, "summary", _SUMMARIES, callback=self._draw), 1)
        self.presets = Presets(self, "As in the thesis", self.THESIS)
        box.insertRow(0, "Settings:", self.presets)
        self.explanation, self.plot = plain_label(), CurvePlot("Clusters")
        self.plot.point_clicked.connect(self._select, Qt.QueuedConnection)  # it redraws the sender
        self.mainArea.layout().addLayout(row)
        self.mainArea.layout().addWidget(self.plot, 1)
        self.mainArea.layout().addWidget(self.explanation)

    def sizeHint(self) -> QSize:
        return QSize(1200, 680)

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        super().migrate_settings(settings, version)
        if version == 1:
            settings.update(meaning=AUTOMATIC, steadiness=False)

    def _ask(self, question: int) -> None:
        self.algorithms = list(list(_QUESTIONS.values())[question])
        self.setting_changed()

    def _show_question(self, _: object = None) -> None:
        sets = [*map(set, _QUESTIONS.values()), set(self.algorithms)]
        self.question.setCurrentIndex(sets.index(set(self.algorithms)))

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def job(self) -> Job | None:
        if self.data is None:
            return None
        counts = range(self.k_from, self.k_to + 1, self.k_step)
        grid = list(self.weightings), list(self.algorithms), counts, self.restarts
        more = self.steadiness, self.chosen_meaning()
        ask = Request(self.source, self.language, self.truth, *grid, *more)
        return partial(run, self.data, ask)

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
        offered = {k: t for k, t in offered.items() if all(np.isfinite(r[1][k]) for r in self.runs)}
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
                title = f"{ALGORITHMS[setup.algorithm].title}, {scores['found']:.0f} clusters"
                sent = f"Sent: {title}, seed {setup.seed}, which scores {scores[measure]:.3f}."
        differing = what_differs(
            list({setup.algorithm for setup, _ in self.runs}),
            list({setup.weighting for setup, _ in self.runs}),
            any(scores["per_document"] > 1 for _, scores in self.runs),
        )
        self.explanation.setText(f"{differing}\n{MEASURES[measure].explanation} {sent}".strip())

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
                "Seeds": "100 × the number of clusters, plus the restart from 0",
                "Note": self.explanation.text(),
                "Versions": versions(),
            }
            for setup, _ in reversed(self.result.runs):
                record = self.result.swept.record(setup).removesuffix(f"; {versions()}")
                settings[f"{ALGORITHMS[setup.algorithm].title}, first run"] = record
            report_settings(self, settings)
            self.report_plot()
