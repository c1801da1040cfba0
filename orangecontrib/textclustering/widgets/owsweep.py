"""The Clustering Sweep widget."""

from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QLabel, QTabWidget
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..analysis.runs import MethodsByCorpora, by_method
from ..analysis.sweep import ALGORITHMS, LEVELS, Setup
from ..base.clustering import free_names
from ..base.limits import MAX_CLUSTERS
from ..base.versions import versions
from ..tables.runs import MEASURES
from ..tables.truth import NO_TRUTH
from . import icon_path
from .common.base import Job, OutputJob, table_output
from .common.controls import Advanced, CheckList, Choice, Presets, check, form, plain_label, spin
from .common.copying import copy_buttons
from .common.curves import CurvePlot
from .common.meaning import AUTOMATIC, MeaningWidget
from .common.reports import report_settings, report_view
from .common.several import SeveralInputsWidget
from .common.table_view import TableView
from .sweep import views
from .sweep.job import Request, Result, selected_run, sweep
from .sweep.migration import variants_to_factors

_TRUTHS = {"": "Automatic", NO_TRUTH: "None"}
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


class OWClusteringSweep(MeaningWidget, SeveralInputsWidget):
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
    RECOMMENDED: ClassVar[dict[str, Any]] = {
        **_USUAL,
        **_QUESTIONS["Overlap or none"],
        "k_from": 2,
        "k_to": 20,
        "k_step": 3,
        "k_of_truth": False,
        "restarts": 3,
        "steadiness": False,
        "measure": "agreement",
        "summary": "mean",
    }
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

    truth = Setting("", schema_only=True)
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
        self.shown: Result | None = None
        tip = "A class, yes/no columns, or a column of labels such as grain;wheat."
        self.input_form.insertRow(2, "Truth:", Choice(self, "truth", _TRUTHS, tip))
        tip = "For the methods that cluster by meaning."
        self.add_meaning(self.input_form, "Model:", {AUTOMATIC: "Automatic"}, tip)
        grid = self._add_grid()
        self._add_methods()
        gui.rubber(self.controlArea)
        self._add_views()
        self.presets = Presets(self, "As in the thesis", self.THESIS)
        grid.insertRow(0, "Settings:", self.presets)

    def _add_grid(self) -> QFormLayout:
        box, counts, runs = form(self.controlArea, "Grid"), QHBoxLayout(), QHBoxLayout()
        for label, setting in (("", "k_from"), ("to", "k_to"), ("by", "k_step")):
            if label:
                counts.addWidget(QLabel(label))
            counts.addWidget(
                spin(self, setting, 1, MAX_CLUSTERS, "The numbers of clusters to try.")
            )
        box.addRow("Clusters:", counts)
        tip = "Each corpus gets as many clusters as its truth has labels."
        box.addRow("", check(self, "k_of_truth", "As many as there are labels", tip))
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
        self.plot, self.table = CurvePlot("Clusters"), TableView(TableView.NoSelection)
        self.plot.point_clicked.connect(self._select, Qt.QueuedConnection)  # it redraws the sender
        self.explanation, self.sent, self.caption = plain_label(), plain_label(), plain_label()
        choices, below = QHBoxLayout(), copy_buttons(self.table, self.caption.text)
        choices.addWidget(QLabel("Score:"))
        choices.addWidget(Choice(self, "measure", {}, callback=self._draw))
        choices.addWidget(QLabel("Show:"))
        choices.addWidget(Choice(self, "summary", _SUMMARIES, callback=self._draw), 1)
        below.insertWidget(0, QLabel("Clusters:"))
        below.insertWidget(1, Choice(self, "table_k", {}, callback=self._draw), 1)

        figure, table, self.tabs = gui.vBox(None), gui.vBox(None), QTabWidget()
        figure.layout().addWidget(Choice(self, "corpus", {}, "The corpus", self._corpus_changed))
        figure.layout().addWidget(self.plot, 1)
        figure.layout().addWidget(self.sent)
        table.layout().addWidget(self.table, 1)
        table.layout().addWidget(self.caption)
        table.layout().addLayout(below)
        self.tabs.addTab(figure, "Figure")
        self.tabs.addTab(table, "Table")
        self.mainArea.layout().addLayout(choices)
        self.mainArea.layout().addWidget(self.tabs, 1)
        self.mainArea.layout().addWidget(self.explanation)
        self.controls.corpus.hide()

    def sizeHint(self) -> QSize:
        return QSize(1300, 700)

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        super().migrate_settings(settings, version)
        if version == 1:
            settings.update(meaning=AUTOMATIC, steadiness=False)
        if version in (1, 2):
            variants_to_factors(settings)

    def _ask(self, question: int) -> None:
        for setting, ticked in (_USUAL | list(_QUESTIONS.values())[question]).items():
            setattr(self, setting, list(ticked))
        self.setting_changed()

    def _show_ticks(self, _: object = None) -> None:
        """Show which question the ticks answer, and grey out what makes no difference."""
        ticks = [_USUAL | question for question in _QUESTIONS.values()]
        matches = [all(set(getattr(self, s)) == set(own[s]) for s in own) for own in ticks]
        self.question.setCurrentIndex([*matches, True].index(True))
        used = {factor for name in self.algorithms for factor in ALGORITHMS[name].factors}
        for factor in _FACTORS:
            getattr(self.controls, f"{factor}s").setEnabled(factor in used)
        for control in (self.controls.k_from, self.controls.k_to, self.controls.k_step):
            control.setEnabled(not self.k_of_truth)

    def handleNewSignals(self) -> None:
        self.data = next(iter(self.input_tables()), None)  # its columns are those on offer
        super().handleNewSignals()

    def job(self) -> Job | None:
        tables, senders = self.input_tables(), self.senders()
        if not tables:
            return None
        names = [
            sender.title if sender.is_renamed else table.name
            for table, sender in zip(tables, senders, strict=True)
        ]
        ask = Request(
            (self.source, self.language),
            self.truth,
            list(self.algorithms),
            {factor: list(getattr(self, f"{factor}s")) for factor in _FACTORS},
            None if self.k_of_truth else range(self.k_from, self.k_to + 1, self.k_step),
            self.restarts,
            self.steadiness,
            self.chosen_meaning(),
        )
        return partial(sweep, dict(zip(free_names(names), tables, strict=True)), ask)

    def output_job(self) -> OutputJob:
        return partial(selected_run, self.corpus, list(self.selection))

    def on_partial_result(self, result: Result) -> None:
        self.shown = result
        self._draw()

    def show_result(self) -> None:
        super().show_result()
        self.shown = self.result
        if self.result is not None:
            titles = (title for each in self.result.corpora for title in each.truth_titles)
            self.controls.truth.set_items(_TRUTHS | {title: title for title in titles})
        self._draw()

    def _draw(self) -> None:
        self.table.set_columns([])
        for label in (self.explanation, self.sent, self.caption):
            label.clear()
        if self.shown is None:
            self.plot.show_curves([], "")
            return
        offered = views.measures_of(self.shown.runs)
        self._offer("measure", offered)
        self._offer("corpus", {each.name: each.name for each in self.shown.corpora})
        self.controls.corpus.setVisible(len(self.shown.corpora) > 1)
        measure = self.measure if self.measure in offered else next(iter(offered))
        self._draw_figure(self.shown, measure)
        if self.result is not None:
            self._fill_table(self.result, measure)

    def _offer(self, setting: str, items: dict) -> None:
        """An open list must not be reset each time that runs arrive."""
        if list(items) != getattr(self.controls, setting).keys:
            getattr(self.controls, setting).set_items(items)

    def _draw_figure(self, result: Result, measure: str) -> None:
        corpus, best = result.corpus(self.corpus), self.summary == "best"
        swept, runs = result.corpora[corpus], [run for run in result.runs if run.corpus == corpus]
        if not runs:
            self.plot.show_curves([], "")
            return
        self.plot.show_curves(
            views.curves(swept, runs, measure, best),
            MEASURES[measure].title,
            views.baseline_curves(runs, measure, best),
            ": ".join(filter(None, (swept.name, views.held_equal(swept, runs)))),
        )
        explanation = f"{MEASURES[measure].title}: {MEASURES[measure].explanation}"
        self.explanation.setText(f"{views.what_differs(swept, runs)}\n{explanation}".strip())
        self.sent.setText("Click a point to send its best run.")
        if run := result.selected(self.corpus, self.selection):
            self.plot.mark(lambda key: replace(Setup(*key), restart=run.setup.restart) == run.setup)
            title = f"{ALGORITHMS[run.setup.algorithm].title}, {run.scores['found']} clusters"
            score = f"which scores {run.scores[measure]:.3f}"
            self.sent.setText(f"Sent: {title}, seed {run.setup.seed}, {score}.")

    def _fill_table(self, result: Result, measure: str) -> None:
        counts = [
            {run.setup.n_clusters for run in result.runs if run.corpus == corpus} - {0}
            for corpus in range(len(result.corpora))
        ]
        common = sorted(set.intersection(*counts))
        self._offer("table_k", {0: "Mean over all numbers"} | {k: str(k) for k in common})
        k = self.table_k if self.table_k in common else 0
        runs = [run for run in result.runs if not k or run.setup.n_clusters in (0, k)]
        table = MethodsByCorpora.of(runs, measure, self.summary == "best")
        self.table.set_columns(views.table_columns(result.corpora, table, measure))
        self.caption.setText(views.caption(runs, table, measure, self.summary == "best"))

    def _corpus_changed(self) -> None:
        self._draw()
        self.update_outputs()

    def _select(self, setup: list) -> None:
        if self.result is not None:
            self.selection = [] if setup == self.selection else setup
            self._corpus_changed()

    def send_report(self) -> None:
        if self.result is None:
            return
        settings = {
            "Input": self.result.description,
            "Seeds": "100 × the number of clusters, plus the restart from 0",
            "Note": self.explanation.text(),
            "Versions": versions(),
        }
        records = {}
        for first, *_ in by_method(self.result.runs).values():
            swept = self.result.corpora[first.corpus]
            record = swept.record(first.setup).removesuffix(f"; {versions()}")
            records[f"{swept.label(first.setup)}, first run"] = record
        report_settings(self, settings | records)
        self.report_plot()
        report_view(self, "Scores", self.table)
        report_settings(self, {"Table": self.caption.text()})
