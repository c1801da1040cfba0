"""The Topic Clustering widget."""

from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..base.limits import MAX_CLUSTERS
from ..tables.topic_clusters import TopicClustering
from . import icon_path
from .common.base import Job, table_output
from .common.controls import Choice, Presets, check, form, spin
from .common.plots import cluster_colors
from .common.reading import TopicsWidget
from .common.reports import report_view
from .common.table_view import Column, TableView
from .common.text_view import summaries_markup, text_view

_RULES = {"words": "Words of the topics", "paper": "Whole topics"}
_CENTROIDS = {"heaviest": "Heaviest topics", "common": "Topics that all share"}


_PAPER = {"rule": "paper", "overlap": False, "cutoff_rule": "coverage", "cutoff_value": 80}


class OWTopicClustering(TopicsWidget):
    name = "Topic Clustering"
    description = "Cluster documents by the noun phrases that they share."
    icon = icon_path("TopicClustering")
    priority = 70
    keywords = "noun phrases, voronkov"

    class Outputs:
        data = table_output("Data", default=True)
        names = table_output("Names", dynamic=False)

    n_clusters = Setting(10)
    rule = Setting("words")
    centroid = Setting("heaviest")
    overlap = Setting(False)

    def __init__(self) -> None:
        super().__init__()
        box = form(self.controlArea, "Clusters")
        tip = "You get fewer clusters if too few documents have different topics."
        box.addRow("Number of clusters:", spin(self, "n_clusters", 1, MAX_CLUSTERS, tip))
        tip = "The paper compares documents by whole topics, which few of them share."
        box.addRow("Compare by:", Choice(self, "rule", _RULES, tip))
        tip = "If a cluster has no topic that all its documents share, the heaviest are used."
        box.addRow("Name by:", Choice(self, "centroid", _CENTROIDS, tip))
        box.addRow(check(self, "overlap", "Allow overlap", "A document may join several clusters."))
        self.presets = Presets(self, box, _PAPER, "paper")
        gui.rubber(self.controlArea)

        self.view = TableView(lines=2)
        self.view.selected.connect(self._show_summaries)
        self.summary = text_view("Select clusters to read typical quotes from their documents.")
        self.summary.setMaximumHeight(130)
        self.mainArea.layout().addWidget(self.view, 1)
        self.mainArea.layout().addWidget(self.summary)

    def changed_since(self, version: int) -> str:
        return "clusters" if version == 1 else ""

    def job(self) -> Job | None:
        settings = {
            name: getattr(self, name) for name in ("n_clusters", "rule", "centroid", "overlap")
        }
        return self.job_on_documents(TopicClustering, self.cutoff(), settings)

    def show_result(self) -> None:
        super().show_result()
        self.summary.clear()
        if self.result is None:
            self.view.set_columns([])
            return
        clusters = self.result.clusters
        bold = [True] * len(clusters.names)
        self.view.set_columns(
            [
                Column("Name", clusters.names, colors=cluster_colors(clusters), bold=bold),
                Column("Size", clusters.sizes),
                Column(
                    "Centre row", clusters.centres + 1, tip="The centre document is in this row."
                ),
                Column("Centre document", self.result.centres, wide=True),
            ]
        )

    def _show_summaries(self) -> None:
        quoted = self.result.clusters.names, self.result.summaries
        self.summary.setHtml(summaries_markup(*quoted, self.view.selected_rows()))

    def report_result(self) -> None:
        self.report_input(
            {
                "Compare by": _RULES[self.rule],
                "Name by": _CENTROIDS[self.centroid],
                "Overlap": "yes" if self.overlap else "no",
            }
        )
        report_view(self, "Clusters", self.view)
