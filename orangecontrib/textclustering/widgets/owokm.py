"""The Overlapping K-Means widget."""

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
from ..tables.okm_clusters import OKMJob
from ..tables.vectors import KINDS, available_kinds
from . import icon_path
from .common.base import Job, table_output
from .common.controls import (
    Advanced,
    Choice,
    Presets,
    TickMenu,
    check,
    form,
    overlap_slider,
    plain_label,
    slider,
    spin,
)
from .common.meaning import VIEWS, MeaningWidget
from .common.plots import BAR, LINES, StillPlot, cluster_colors
from .common.reports import report_view
from .common.table_view import Column, TableView

_UNITS = {"passages": "Passages", "documents": "Whole documents"}
_STARTS = {"informed": "Informed", "random": "Random"}
_STOPS = {"relative": "Objective changes < 0.1 %", "distortion": "Distortion changes < 0.001"}


_THESIS = {
    "distance": THESIS_SETTINGS["metric"],
    "init": THESIS_SETTINGS["init"],
    "stop": THESIS_SETTINGS["stop"],
    "overlap": 100,
    "weighted": False,
}
_METRICS = {"": "Automatic", "cosine": "Cosine", "euclidean": "Euclidean"}
#: If a smaller share of the documents is in several clusters, the widget says how to get more.
_LITTLE_OVERLAP = 0.03


class OWOverlappingKMeans(MeaningWidget):
    name = "Overlapping K-Means"
    description = "Find clusters that may overlap, in documents or in numbers."
    icon = icon_path("OverlappingKMeans")
    priority = 20
    keywords = "okm, clustering, topics"

    class Inputs(MeaningWidget.Inputs):
        known = Input("Known Clusters", Table, explicit=True)

    class Outputs:
        data = table_output("Data", default=True)
        centroids = table_output("Centroids", dynamic=False)
        memberships = table_output("Memberships", dynamic=False)

    graph_name = "plots"

    settings_version = 4
    n_clusters = Setting(0)  # 0 is automatic
    detail = Setting(50)  # per cent
    overlap = Setting(50)  # per cent
    units = Setting("passages")
    distance = Setting("")
    init = Setting("informed")
    restarts = Setting(1)
    stop = Setting("relative")
    weighted = Setting(False)
    normalize = Setting(True)
    seed = Setting(0)
    #: The columns of codes to learn from.
    codes: list[str] = Setting([], schema_only=True)
    only_known = Setting(False, schema_only=True)

    def __init__(self) -> None:
        super().__init__("Cluster by:")
        self.known: Table | None = None
        tip = "Automatic adds meaning to raw text, once a sentence model is on this computer."
        self.add_meaning(self.input_form, "Meaning:", VIEWS, tip)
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
        self._show_controls()

    def _add_controls(self) -> None:
        box = form(self.controlArea, "Clusters")
        tip = "Automatic shows its choice, and the runners-up, above the table."
        box.addRow("Number:", spin(self, "n_clusters", 0, MAX_CLUSTERS, tip, lowest="Automatic"))
        tip = "While the number is automatic, this asks for fewer clusters or for more."
        box.addRow("Detail:", slider(self, "detail", "Broad", "Fine", tip))
        self.connect_control("n_clusters", self.controls.detail.setDisabled)
        tip = "With passages, a text is in the clusters of its sentences and clauses."
        box.addRow("Cluster:", Choice(self, "units", _UNITS, tip))
        box.addRow("Overlap:", overlap_slider(self))
        tip = (
            "The columns in which some rows are already coded, with ; between several codes. Each "
            "code becomes a cluster, which learns from those rows and takes in the others."
        )
        box.addRow("Learn from codes:", TickMenu(self, "codes", tip))
        tip = "Otherwise more clusters are found, among the documents that those leave."
        box.addRow(check(self, "only_known", "Only the known clusters", tip))

        self.advanced = Advanced(self.controlArea)
        box = form(self.advanced.body, "Method")
        tip = "Automatic is cosine for documents and embeddings, and Euclidean for other numbers."
        box.addRow("Distance:", Choice(self, "distance", _METRICS, tip))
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
        self.presets = Presets(self, box, _THESIS)
        gui.rubber(self.controlArea)

    def set_data(self, data: Table | None) -> None:
        self.data = data
        columns = [] if data is None else code_columns(data.domain)
        self.controls.codes.set_items([variable.name for variable in columns])

    @Inputs.known
    def set_known(self, known: Table | None) -> None:
        self.known = known

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        super().migrate_settings(settings, version)
        if isinstance(column := settings.get("codes"), str):  # there used to be only one
            settings["codes"] = [column] if column else []

    def other_sources(self, data: Table) -> dict[str, str]:
        return {kind: KINDS[kind] for kind in available_kinds(data.domain)}

    def changed_since(self, version: int) -> str:
        """Random starts on whole rows, with a given number and no penalty to tune, are as ever."""
        is_fixed = self.init == "random" and self.n_clusters and self.overlap in (0, 100)
        return "" if is_fixed and version > 1 and not self._has_passages() else "clusters"

    def advice_after_change(self) -> str:
        if self.earlier_version < 3 and self._has_passages():
            return ' It clustered whole documents: to do that again, choose "Whole documents".'
        return ""

    def job(self) -> Job | None:
        if self.data is None:
            self._show_controls()
            return None
        estimator = OverlappingKMeans(
            self.n_clusters or "auto",
            self.distance,
            init=self.init,
            n_init=self.restarts,
            random_state=self.seed,
            overlap=self.overlap / 100,
            detail=0.5 if self.n_clusters else self.detail / 100,
            stop=self.stop,
            weighted=self.weighted,
        )
        return OKMJob(
            self.data,
            self.source,
            self.language,
            self.chosen_meaning(),
            estimator,
            self.units == "passages",
            self.normalize,
            self.known,
            self.only_known,
            tuple(name for name in self.codes if name in self.data.domain),
            self.memo,
        )

    def on_exception(self, ex: Exception) -> None:
        self._show_controls()
        super().on_exception(ex)

    def show_result(self) -> None:
        super().show_result()
        for view in (self.summary, self.overlap_plot, self.objective_plot, self.merit_plot):
            view.clear()
        self.merit_plot.hide()
        if self.result is None:
            self.view.set_columns([])
            return
        self._show_controls()
        found = self.result.clustering
        tip = "Documents that are in another cluster too."
        self.view.set_columns(
            [
                Column("Cluster", found.names, np.arange(len(found.names)), cluster_colors(found)),
                Column("Size", found.sizes),
                Column("Shared", found.shared, tip=tip),
                Column("Top terms or features", self.result.top_features, wide=True),
            ]
        )
        numbers, counts = np.unique(found.memberships.sum(axis=1), return_counts=True)
        self.overlap_plot.addItem(pg.BarGraphItem(x=numbers, height=counts, width=0.7, brush=BAR))
        self.overlap_plot.tick_at(numbers.tolist())
        history = getattr(found.estimator, "objective_history_", [])
        _draw(self.objective_plot, dict(enumerate(history, 1)))
        text = f"{len(found.names)} clusters"
        if merits := self.result.merits:
            _draw(self.merit_plot, merits)
            self.merit_plot.addItem(
                pg.InfiniteLine(len(found.names), pen=pg.mkPen(LINES[1], width=2))
            )
            self.merit_plot.show()
            others = [str(number) for number in merits if number != len(found.names)][:3]
            text += ", chosen automatically"
            if others:
                text += f" (runners-up: {', '.join(others)})"
        share = counts[numbers > 1].sum() / counts.sum()
        text += f". {share:.0%} of the documents are in several."
        self.summary.setText(text + (self._more_overlap() if share < _LITTLE_OVERLAP else ""))

    def _has_passages(self) -> bool:
        return self.result.clustering.model.vectorizer.has_passages

    def _more_overlap(self) -> str:
        """Say which control gives more overlap."""
        if self.overlap and self.result.can_split and not self._has_passages():
            return " For more overlap, set Cluster to Passages, or move Overlap to the right."
        if self.overlap < 100:
            return " For more overlap, move Overlap to the right."
        return " For more overlap, raise Number."

    def _show_controls(self) -> None:
        """Hide those that do not apply to the result. With none, any may be needed to get one."""
        result = self.result
        is_text = not result or result.is_text
        self.controls.detail.setDisabled(not result.merits if result else self.n_clusters > 0)
        self.controls.only_known.setVisible(self.known is not None)
        for field, applies in (
            (self.controls.language, is_text),
            (self.meaning_row, is_text),
            (self.controls.units, not result or result.can_split),
            (self.controls.codes, not result or result.can_learn),
        ):
            field.setVisible(applies)
            field.parent().layout().labelForField(field).setVisible(applies)

    def report_result(self) -> None:
        penalty = getattr(self.result.clustering.estimator, "overlap_penalty_", None)
        alpha = "" if penalty is None else f" (α = {penalty:.3g})"
        self.report_input(
            {
                "Result": self.summary.text(),
                "Overlap": f"{self.overlap} %{alpha}",
                "Start": f"{_STARTS[self.init]}, best of {self.restarts}, seed {self.seed}",
                "Stop when": _STOPS[self.stop],
                "Weighted": "yes" if self.weighted else "no",
                "Versions": versions(),
            }
        )
        report_view(self, "Clusters", self.view)
        self.report_plot("Overlap", self.overlap_plot.plotItem)
        self.report_plot("Objective", self.objective_plot.plotItem)
        if self.result.merits:
            self.report_plot("Merits", self.merit_plot.plotItem)


def _draw(plot: StillPlot, curve: dict[int, float]) -> None:
    numbers = sorted(curve)
    values = [curve[number] for number in numbers]
    plot.plot(
        numbers, values, pen=pg.mkPen(BAR, width=2), symbolSize=4, symbolBrush=BAR, symbolPen=None
    )
    plot.tick_at(numbers[:: len(numbers) // 6 + 1])
