"""The Overlapping K-Means widget."""

from functools import partial
from typing import Any, ClassVar

import numpy as np
import pyqtgraph as pg
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input

from ..base.limits import MAX_CLUSTERS
from ..base.versions import versions
from ..okm import THESIS_SETTINGS
from ..okm.k_means import OverlappingKMeans
from ..tables.codes import code_columns
from ..tables.vectors import KINDS, available_kinds
from . import icon_path
from .common.base import Job, table_input, table_output
from .common.controls import (
    Advanced,
    Choice,
    Presets,
    check,
    form,
    overlap_slider,
    plain_label,
    spin,
)
from .common.meaning import AUTOMATIC, DEFAULT, WORDS, MeaningWidget
from .common.okm_job import METRICS, Result, is_exact, run
from .common.plots import BAR, StillPlot, cluster_colors
from .common.reports import report_settings, report_view
from .common.table_view import Column, TableView

_UNITS = {"passages": "Passages", "documents": "Whole documents"}
_STARTS = {"informed": "Informed", "random": "Random"}
_STOPS = {"relative": "Objective changes < 0.1 %", "distortion": "Distortion changes < 0.001"}


def merits(result: Result) -> dict[int, float]:
    """Give the merit of each number of clusters, best first. Like the table, the numbers include
    the clusters that OKM did not find, such as that of the non-answers."""
    found = getattr(result.model, "n_clusters_merits_", {})
    others = len(result.clustering.names) - next(iter(found), 0)
    return {number + max(others, 0): merit for number, merit in found.items()}


def summary(result: Result) -> str:
    """The result in a few sentences."""
    clustering, ranked = result.clustering, list(merits(result))
    text = f"{len(clustering.names)} clusters"
    if ranked:
        runners_up = ", ".join(map(str, ranked[1:4]))
        text += ", chosen automatically" + (f" (runners-up: {runners_up})" if runners_up else "")
    if len(clustering.subclusters.names) > len(clustering.names):
        text += f", with {len(clustering.subclusters.names)} subclusters"
    text += f". {clustering.clusters_per_document:.2f} clusters a document."
    return text


class OWOverlappingKMeans(MeaningWidget):
    name = "Overlapping K-Means"
    description = "Find clusters that may overlap, in documents or in numbers."
    icon = icon_path("OverlappingKMeans")
    priority = 20
    keywords = "okm, clustering, topics"

    class Inputs:
        data = table_input("Data", default=True)
        known = Input("Known Clusters", Table, explicit=True)

    class Outputs:
        data = table_output("Data", default=True)
        centroids = table_output("Centroids", dynamic=False)
        memberships = table_output("Memberships", dynamic=False)

    graph_name = "plots"
    RECOMMENDED: ClassVar[dict[str, Any]] = {
        "overlap": 50,
        "distance": "",
        "init": "informed",
        "stop": "relative",
        "weighted": False,
    }
    THESIS: ClassVar[dict[str, Any]] = {
        **{name: THESIS_SETTINGS[name] for name in ("init", "stop")},
        "distance": THESIS_SETTINGS["metric"],
        "overlap": 100,
        "weighted": False,
    }

    n_clusters = Setting(0)  # 0 is automatic
    overlap = Setting(50)  # per cent
    units = Setting("passages")
    distance = Setting("")
    init = Setting("informed")
    restarts = Setting(1)
    stop = Setting("relative")
    weighted = Setting(False)
    normalize = Setting(True)
    seed = Setting(0)
    #: The column of codes to learn from, if any.
    codes = Setting("", schema_only=True)
    only_known = Setting(False, schema_only=True)

    def __init__(self) -> None:
        super().__init__("Cluster by:")
        self.known: Table | None = None
        choices = {AUTOMATIC: "Automatic", WORDS: "Words alone", DEFAULT: "Words and meaning"}
        tip = "Automatic adds meaning to raw text, once a sentence model is on this computer."
        self.add_meaning(self.input_form, "Meaning:", choices, tip)
        self._add_controls()
        self.summary = plain_label()
        self.view = TableView(TableView.NoSelection)
        self.overlap_plot = StillPlot("Clusters of a document", "Documents")
        self.objective_plot = StillPlot("Iteration", "Objective")
        self.merit_plot = StillPlot("Number of clusters", "Merit")
        self.merit_plot.setToolTip(
            "The share of links between similar documents that stay in a cluster, less a price for "
            "large clusters."
        )
        self.plots = gui.hBox(None)
        for plot in (self.overlap_plot, self.objective_plot, self.merit_plot):
            plot.setFixedHeight(170)
            self.plots.layout().addWidget(plot)
        self.mainArea.layout().addWidget(self.summary)
        self.mainArea.layout().addWidget(self.view, 1)
        self.mainArea.layout().addWidget(self.plots)

    def _add_controls(self) -> None:
        box = form(self.controlArea, "Clusters")
        tip = "Automatic shows its choice, and the runners-up, above the table."
        box.addRow("Number:", spin(self, "n_clusters", 0, MAX_CLUSTERS, tip, lowest="Automatic"))
        tip = (
            "With passages, a text is in the clusters of its sentences and clauses. Columns, "
            "preprocessed tokens and the thesis's settings always give whole documents."
        )
        box.addRow("Cluster:", Choice(self, "units", _UNITS, tip))
        box.addRow("Overlap:", overlap_slider(self))
        tip = (
            "A column in which some rows are already coded, with ; between several codes. Each "
            "code becomes a cluster, which learns from those rows and takes in the others."
        )
        box.addRow("Learn from codes:", Choice(self, "codes", {"": "None"}, tip))
        tip = "Otherwise more clusters are found, among the documents that those leave."
        box.addRow(check(self, "only_known", "Only the known clusters", tip))
        self.controls.only_known.hide()

        self.advanced = Advanced(self.controlArea)
        box = form(self.advanced.body, "Method")
        tip = "Automatic is cosine for documents and embeddings, and Euclidean for other numbers."
        box.addRow("Distance:", Choice(self, "distance", METRICS, tip))
        tip = "Informed starts from groups of similar documents, Random from any documents."
        box.addRow("Start:", Choice(self, "init", _STARTS, tip))
        tip = "The run with the lowest objective is kept. Random starts need about 10."
        box.addRow("Restarts:", spin(self, "restarts", 1, 100, tip))
        box.addRow(
            "Seed:", spin(self, "seed", 0, 999_999, "The same seed gives the same clusters.")
        )
        box.addRow("Stop when:", Choice(self, "stop", _STOPS))
        tip = "Each cluster learns which features matter to it. Slower, and no better on text."
        box.addRow(check(self, "weighted", "Weighted OKM", tip))
        tip = "Gives measurements a mean of 0 and a deviation of 1. Terms are left alone."
        box.addRow(check(self, "normalize", "Normalize numeric features", tip))
        self.presets = Presets(self, "As in the thesis", self.THESIS)
        box.insertRow(0, "Settings:", self.presets)
        gui.rubber(self.controlArea)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data
        columns = [] if data is None else code_columns(data.domain)
        self.controls.codes.set_items({"": "None"} | {v.name: v.name for v in columns})

    @Inputs.known
    def set_known(self, known: Table | None) -> None:
        self.known = known
        self.controls.only_known.setVisible(known is not None)

    def other_sources(self, data: Table) -> dict[str, str]:
        return {kind: KINDS[kind] for kind in available_kinds(data.domain)}

    def changed_since(self, version: int) -> str:
        model = self.result.model
        if version == 1 and not self.result.clustering.model.vectorizer.has_passages:
            return "clusters" * (model.metric == "cosine" or 0 < self.overlap < 100)
        return "clusters" * (
            model.metric == "cosine" and (self.init == "informed" or not is_exact(model))
        )

    def advice_after_change(self) -> str:
        if not self.result.clustering.model.vectorizer.has_passages:
            return ""
        return ' It clustered whole documents: to do that again, choose "Whole documents".'

    def job(self) -> Job | None:
        if self.data is None:
            return None
        model = OverlappingKMeans(
            self.n_clusters or "auto",
            self.distance,
            init=self.init,
            n_init=self.restarts,
            random_state=self.seed,
            overlap=self.overlap / 100,
            stop=self.stop,
            weighted=self.weighted,
        )
        choices = self.source, self.language, self.normalize
        tables, meaning = (self.data, self.known), self.chosen_meaning()
        passages = self.units == "passages"
        codes = self.codes if self.codes in self.data.domain else ""
        settings = choices, model, meaning, passages, self.only_known
        return partial(run, tables, *settings, self.memo, codes_column=codes)

    def show_result(self) -> None:
        super().show_result()
        result = self.result
        self.overlap_plot.clear()
        self.objective_plot.clear()
        self._show_merits({} if result is None else merits(result))
        self.summary.setText("" if result is None else summary(result))
        if result is None:
            self.view.set_columns([])
            return
        names = result.clustering.names
        self.view.set_columns(
            [
                Column("Cluster", names, np.arange(len(names)), cluster_colors(result.clustering)),
                Column("Size", result.clustering.sizes),
                Column(
                    "Shared",
                    result.clustering.shared,
                    tip="Documents that are in another cluster too.",
                ),
                Column("Top terms or features", result.top_features, wide=True),
            ]
        )
        present = np.flatnonzero(result.per_document)
        bars = pg.BarGraphItem(x=present, height=result.per_document[present], width=0.7, brush=BAR)
        self.overlap_plot.addItem(bars)
        self.overlap_plot.tick_at(present.tolist())
        history = getattr(result.model, "objective_history_", [])
        self.objective_plot.plot(
            np.arange(len(history)) + 1, history, pen=pg.mkPen(BAR, width=2),
            symbol="o", symbolSize=6, symbolBrush=BAR, symbolPen=None,
        )  # fmt: skip
        self.objective_plot.tick_at(range(1, len(history) + 1))

    def _show_merits(self, merits: dict[int, float]) -> None:
        """The first is the number that was chosen."""
        self.merit_plot.clear()
        self.merit_plot.setVisible(len(merits) > 1)
        if len(merits) > 1:
            numbers, chosen = sorted(merits), next(iter(merits))
            self.merit_plot.plot(numbers, [merits[k] for k in numbers], pen=pg.mkPen(BAR, width=2))
            self.merit_plot.plot([chosen], [merits[chosen]], symbol="o", symbolBrush="#e8762c")
            self.merit_plot.tick_at(numbers[:: len(numbers) // 6 + 1])

    def send_report(self) -> None:
        if self.result is not None:
            penalty = getattr(self.result.model, "overlap_penalty_", None)
            settings = {
                "Input": self.result.description,
                "Result": summary(self.result),
                "Overlap": f"{self.overlap} %"
                + ("" if penalty is None else f" (α = {penalty:.3g})"),
                "Start": f"{_STARTS[self.init]}, best of {self.restarts}, seed {self.seed}",
                "Stop when": _STOPS[self.stop],
                "Weighted": "yes" if self.weighted else "no",
                "Versions": versions(),
            }
            report_settings(self, settings)
            report_view(self, "Clusters", self.view)
            self.report_plot("Overlap", self.overlap_plot.plotItem)
            self.report_plot("Objective", self.objective_plot.plotItem)
            if not self.merit_plot.isHidden():
                self.report_plot("Merits", self.merit_plot.plotItem)
