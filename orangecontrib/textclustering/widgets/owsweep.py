"""The Clustering Sweep widget."""

from functools import partial
from typing import Any, ClassVar

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QLabel
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..analysis.measures import MEASURES, with_margin
from ..analysis.runs import Scores, measures_of
from ..analysis.sweep import ALGORITHMS, LEVELS, Setup
from ..base.limits import MAX_CLUSTERS
from ..legacy.sweep_settings import convert_sweep_settings
from ..tables.sweeps import Grid, Sweep, run_sweep, selected_run
from ..text.meaning.choice import AUTOMATIC
from . import icon_path
from .common.base import Job, OutputJob, table_output
from .common.controls import Advanced, CheckList, Choice, Presets, check, form, plain_label, spin
from .common.curves import CurvePlot
from .common.meaning import MeaningWidget
from .common.reports import report_settings, report_view
from .common.scoring import ScoringWidget
from .common.table_view import Column, TableView

_SUMMARIES = {"mean": "Mean and spread of restarts", "best": "Best of the restarts"}
#: Each factor's label. Its setting is its name in the plural.
_FACTORS = {
    "unit": "Cluster:",
    "view": "By:",
    "start": "Start:",
    "overlap": "Overlap:",
    "weighting": "Weighting:",
}
_USUAL: dict[str, list] = {
    "algorithms": ["pipeline"],
    "units": ["passages"],
    "views": ["words"],
    "starts": ["informed"],
    "overlaps": [0.5],
    "weightings": ["default"],
}
#: What to tick, so that the methods differ in one thing.
_QUESTIONS: dict[str, dict[str, list]] = {
    "Overlap or none": {"overlaps": [0.0, 0.5]},
    "The amount of overlap": {"overlaps": list(LEVELS["overlap"])},
    "Passages or documents": {"units": list(LEVELS["unit"])},
    "Words or meaning": {"views": list(LEVELS["view"])},
    "The start": {"starts": list(LEVELS["start"])},
    "The weighting": {"algorithms": ["okm"], "weightings": list(LEVELS["weighting"])},
    "The pipeline or bare OKM": {"algorithms": ["pipeline", "okm"], "units": ["documents"]},
    "OKM or hard peers": {"algorithms": ["okm", "sklearn", "lsa", "spectral", "ward", "louvain"]},
    "OKM or soft peers": {"algorithms": ["okm", "fuzzy", "em", "nmf", "lda"]},
}


class OWClusteringSweep(MeaningWidget, ScoringWidget):
    name = "Clustering Sweep"
    description = "Score algorithms and their settings over numbers of clusters and corpora."
    icon = icon_path("ClusteringSweep")
    priority = 110
    keywords = "experiment, grid, number of clusters, elbow, ablation, benchmark"

    class Outputs:
        scores = table_output("Scores", default=True, dynamic=False)
        data = table_output("Data")

    graph_name = "plot.plotItem"
    VIEW_SETTINGS = (*MeaningWidget.VIEW_SETTINGS, "measure", "summary", "corpus", "table_k")
    HAS_WORDS = False
    THESIS: ClassVar[dict[str, Any]] = {
        **_USUAL,
        "algorithms": ["okm", "thesis"],
        "starts": ["random"],
        "overlaps": [0.0],
        "weightings": ["presence", "tf", "idf", "tfidf"],
        "k_from": 5,
        "k_to": 30,
        "k_step": 1,
        "k_of_truth": False,
        "restarts": 10,
        "steadiness": False,
        "measure": "pairwise_f",
        "summary": "best",
    }

    k_from = Setting(2)
    k_to = Setting(20)
    k_step = Setting(3)
    k_of_truth = Setting(False)
    restarts = Setting(3)
    algorithms = Setting(["pipeline"])
    units = Setting(["passages"])
    views = Setting(["words"])
    starts = Setting(["informed"])
    overlaps = Setting([0.0, 0.5])
    weightings = Setting(["default"])
    steadiness = Setting(False)
    measure = Setting("agreement")
    summary = Setting("mean")
    #: The one in the figure, by name.
    corpus = Setting("", schema_only=True)
    #: The number of clusters in the table; 0 for the mean over all.
    table_k = Setting(0, schema_only=True)
    selection: list = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        #: The result, or as much of it as there is.
        self.shown: Sweep | None = None
        self.input_form.insertRow(2, "Truth:", self.truth_choice())
        tip = "For the methods that cluster by meaning."
        self.add_meaning(self.input_form, "Model:", {AUTOMATIC: "Automatic"}, tip)
        grid = self._add_grid()
        self._add_methods()
        self.add_column_choices("Results to score as well")
        gui.rubber(self.controlArea)
        self._add_views()
        self.presets = Presets(self, grid, self.THESIS)

    def _add_grid(self) -> QFormLayout:
        box = form(self.controlArea, "Grid")
        counts = QHBoxLayout()
        for label, setting in (("", "k_from"), ("to", "k_to"), ("by", "k_step")):
            if label:
                counts.addWidget(QLabel(label))
            counts.addWidget(spin(self, setting, 1, MAX_CLUSTERS, "The numbers of clusters."))
        box.addRow("Clusters:", counts)
        tip = "Each corpus gets as many clusters as its truth has labels."
        box.addRow("", check(self, "k_of_truth", "As many as there are labels", tip))
        runs = QHBoxLayout()
        runs.addWidget(spin(self, "restarts", 1, 100, "Runs with different seeds."))
        tip = "Repeats each run without a tenth of the documents, which doubles the time."
        runs.addWidget(check(self, "steadiness", "Measure steadiness", tip))
        box.addRow("Restarts:", runs)
        return box

    def _add_methods(self) -> None:
        self.question = QComboBox(toolTip="Chooses methods that differ in this alone.")
        self.question.addItems([*_QUESTIONS, "As ticked under Advanced"])
        self.question.model().item(len(_QUESTIONS)).setEnabled(False)
        self.question.activated.connect(self._ask)
        box = form(self.controlArea, "Methods")
        box.addRow("Compare:", self.question)
        self.advanced = Advanced(self.controlArea)
        box = form(self.advanced.body, "")
        titles = {key: algorithm.title for key, algorithm in ALGORITHMS.items()}
        box.addRow(CheckList(self, "algorithms", titles, 3))
        for factor, label in _FACTORS.items():
            levels = LEVELS[factor]
            columns = 3 if len(levels) > 4 else len(levels)
            box.addRow(label, CheckList(self, f"{factor}s", levels, columns))
        for setting in (*_USUAL, "k_of_truth"):
            self.connect_control(setting, self._show_ticks)
        self._show_ticks()
        self.advanced.button.setChecked(self.question.currentIndex() == len(_QUESTIONS))

    def _add_views(self) -> None:
        choices = gui.hBox(self.mainArea).layout()
        choices.addWidget(QLabel("Score:"))
        choices.addWidget(Choice(self, "measure", {}, callback=self._draw))
        choices.addWidget(QLabel("Show:"))
        choices.addWidget(Choice(self, "summary", _SUMMARIES, callback=self._draw), 1)
        self.tabs = gui.tabWidget(self.mainArea)
        self.explanation = plain_label()
        self.mainArea.layout().addWidget(self.explanation)

        self.plot = CurvePlot()
        self.plot.point_clicked.connect(self._select, Qt.QueuedConnection)  # it redraws the sender
        self.sent = plain_label()
        page = gui.createTabPage(self.tabs, "Figure").layout()
        page.addWidget(Choice(self, "corpus", {}, "The corpus", self._corpus_changed))
        page.addWidget(self.plot, 1)
        page.addWidget(self.sent)
        self.controls.corpus.hide()

        self.table = TableView(TableView.NoSelection)
        self.caption = plain_label()
        below = self.copy_buttons(self.table, self.caption.text)
        below.insertWidget(0, QLabel("Clusters:"))
        below.insertWidget(1, Choice(self, "table_k", {}, callback=self._draw), 1)
        page = gui.createTabPage(self.tabs, "Table").layout()
        page.addWidget(self.table, 1)
        page.addWidget(self.caption)
        page.addLayout(below)

    def sizeHint(self) -> QSize:
        return QSize(1300, 700)

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        super().migrate_settings(settings, version)
        convert_sweep_settings(settings, version)

    def _ask(self, question: int) -> None:
        for setting, ticked in (_USUAL | list(_QUESTIONS.values())[question]).items():
            setattr(self, setting, list(ticked))
        self.setting_changed()

    def _show_ticks(self, _: object = None) -> None:
        """Show which question the ticks answer, and grey out what makes no difference."""
        ticks = [_USUAL | question for question in _QUESTIONS.values()]
        matches = [all(set(getattr(self, s)) == set(own[s]) for s in own) for own in ticks]
        self.question.setCurrentIndex(matches.index(True) if any(matches) else len(matches))
        used = {factor for name in self.algorithms for factor in ALGORITHMS[name].factors}
        for factor in _FACTORS:
            getattr(self.controls, f"{factor}s").setEnabled(factor in used)
        for control in (self.controls.k_from, self.controls.k_to, self.controls.k_step):
            control.setEnabled(not self.k_of_truth)

    def handleNewSignals(self) -> None:
        self.data = next(iter(self.input_tables()), None)  # its columns are those on offer
        super().handleNewSignals()

    def job(self) -> Job | None:
        inputs = self.linked_inputs()
        if not inputs:
            return None
        grid = Grid(
            (self.source, self.language),
            list(self.algorithms),
            {factor: list(getattr(self, f"{factor}s")) for factor in _FACTORS},
            None if self.k_of_truth else range(self.k_from, self.k_to + 1, self.k_step),
            self.restarts,
            self.steadiness,
            self.chosen_meaning().needed,
        )
        return lambda progress: run_sweep(inputs, grid, progress, progress.report)

    def output_job(self) -> OutputJob:
        return partial(selected_run, self.corpus, list(self.selection))

    def on_partial_result(self, result: Sweep) -> None:
        self.shown = result
        self._draw()

    def show_result(self) -> None:
        super().show_result()
        self.shown = self.result
        if self.result is not None:
            self.show_inputs()
        self._draw()

    def _draw(self) -> None:
        self.table.set_columns([])
        self.plot.show_curves([])
        for label in (self.explanation, self.sent, self.caption):
            label.clear()
        if self.shown is None:
            return
        offered = measures_of(self.shown.runs)
        self._offer("measure", offered)
        self._offer("corpus", {name: name for name in self.shown.corpora})
        self.controls.corpus.setVisible(len(self.shown.corpora) > 1)
        key = self.measure if self.measure in offered else next(iter(offered))
        self.explanation.setText(f"{offered[key]}: {MEASURES[key].explanation}")
        self._draw_figure(self.shown, key)
        if self.result is not None:
            self._fill_table(self.result, key)

    def _offer(self, setting: str, items: dict) -> None:
        """An open list must not be reset each time that runs arrive."""
        combo = getattr(self.controls, setting)
        if list(items) != combo.keys:
            combo.set_items(items)

    def _draw_figure(self, sweep: Sweep, measure: str) -> None:
        runs = sweep.runs_of(self.corpus)
        if not runs:
            return
        scores = Scores(runs, measure, self.summary == "best")
        caption = scores.figure_caption()
        if self.result is None:
            caption = f"The sweep has not ended. {caption}"
        titles = MEASURES[measure].title, runs[0].corpus, self.with_warnings(caption)
        self.plot.show_curves(scores.curves(), scores.baseline_curves(), *titles)
        self.sent.setText("Click a point to send its best run.")
        if run := sweep.selected(self.corpus, self.selection):
            self.plot.mark(run.setup)
            seed = f", seed {run.setup.seed}" if run.setup.algorithm in ALGORITHMS else ""
            self.sent.setText(
                f"Sent: {run.title}, {run.scores['found']} clusters{seed}, "
                f"which scores {with_margin(run.scores.get(measure, np.nan))}."
            )

    def _fill_table(self, sweep: Sweep, measure: str) -> None:
        counts = ({run.setup.n_clusters for run in sweep.runs_of(name)} for name in sweep.corpora)
        common = sorted(set.intersection(*counts) - {0})
        self._offer("table_k", {0: "Mean over all numbers"} | {k: str(k) for k in common})
        runs = sweep.runs
        if self.table_k in common:
            runs = [run for run in runs if run.setup.n_clusters in (0, self.table_k)]
        scores = Scores(runs, measure, self.summary == "best")
        labels, by_corpus = scores.table()
        columns = [Column("Method", labels, wide=len(by_corpus) < 4)]
        for name, cells in by_corpus.items():
            values = np.array([cell.value for cell in cells])
            texts = [with_margin(*cell) for cell in cells]
            columns.append(Column(name, texts, values, bold=MEASURES[measure].best(values)))
        ranks, finding = scores.ranks()
        if finding:
            texts = [with_margin(rank, digits=2) for rank in ranks]
            columns.append(Column("Mean rank", texts, ranks, bold=ranks == np.nanmin(ranks)))
        self.table.set_columns(columns)
        self.caption.setText(self.with_warnings(scores.table_caption(finding)))

    def _corpus_changed(self) -> None:
        self._draw()
        self.update_outputs()

    def _select(self, setup: Setup) -> None:
        if self.result is not None:
            self.selection = [] if list(setup) == self.selection else list(setup)
            self._corpus_changed()

    def report_result(self) -> None:
        settings = {
            "Input": self.result.description,
            "Seeds": "100 × the number of clusters, plus the restart from 0",
            "Score": self.explanation.text(),
        }
        for run in self.result.runs:
            settings.setdefault(f"{run.label}, first run", run.record)
        report_settings(self, settings)
        self.report_plot()
        report_view(self, "Scores", self.table)
        report_settings(self, {"Table": self.caption.text()})
