"""The Topic Clustering widget."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..base.limits import MAX_CLUSTERS
from ..base.progress import Progress, part
from ..clusters.by_topics import ClustersByTopics, cluster_topics
from ..naming.quotes import Quote, as_text, summarize
from ..tables.building import new_table
from ..tables.cluster_columns import safe_names, write_clustering
from ..tables.documents import read_documents
from ..tables.topic_trees import TableTopics
from ..topics import CutOff
from . import icon_path
from .common.base import Job, table_input, table_output
from .common.controls import Choice, Presets, check, form, spin
from .common.plots import cluster_colors
from .common.reading import TopicsWidget
from .common.reports import report_settings, report_view
from .common.table_view import Column, TableView
from .common.text_view import snippet, summaries_markup, text_view

_RULES = {"words": "Words of the topics", "paper": "Whole topics"}
_CENTROIDS = {"heaviest": "Heaviest topics", "common": "Topics that all share"}


@dataclass(frozen=True, eq=False)
class Result:
    clusters: ClustersByTopics
    centres: list[str]
    summaries: list[list[Quote]]
    description: str
    notices: list[str]
    outputs: dict[str, Table]


def run(
    data: Table,
    choice: str,
    language: str,
    cutoff: CutOff,
    options: tuple[int, str, str, bool],
    progress: Progress,
) -> Result:
    found = TableTopics.find(read_documents(data, choice, language), cutoff, part(progress, 0, 0.7))
    clusters = cluster_topics(found.reader, found.topics, *options, part(progress, 0.7, 0.85))
    texts = found.documents.texts
    settings = dict(zip(("n_clusters", "rule", "centroid", "overlap"), options, strict=True)) | {
        "cutoff": cutoff
    }
    summaries = summarize(found.documents, clusters.memberships, part(progress, 0.85, 0.95))
    output = write_clustering(
        found.documents, clusters, clusters.cluster_model, "Topic Clustering", settings=settings
    )
    centres = [snippet(texts[row]) for row in clusters.centres]
    names = new_table(
        "Names",
        {"Size": clusters.sizes, "Centre row": clusters.centres + 1},
        {
            "Name": clusters.names,
            "Cluster": safe_names(clusters.names),
            "Centre document": centres,
            "Summary": list(map(as_text, summaries)),
        },
    )
    notices = [*found.notices, *clusters.notices]
    outputs = {"data": output, "names": names}
    return Result(clusters, centres, summaries, found.description, notices, outputs)


class OWTopicClustering(TopicsWidget):
    name = "Topic Clustering"
    description = "Cluster documents by the noun phrases that they share."
    icon = icon_path("TopicClustering")
    priority = 70
    keywords = "noun phrases, voronkov"

    class Inputs:
        data = table_input("Data")

    class Outputs:
        data = table_output("Data", default=True)
        names = table_output("Names", dynamic=False)

    RECOMMENDED: ClassVar[dict[str, Any]] = {
        "rule": "words",
        "overlap": False,
        "cutoff_rule": "coverage",
        "cutoff_value": 80,
    }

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
        self.presets = Presets(self, "As in the paper", self.RECOMMENDED | {"rule": "paper"})
        box.insertRow(0, "Settings:", self.presets)
        gui.rubber(self.controlArea)

        self.view = TableView(lines=2)
        self.view.selected.connect(self._show_summaries)
        self.summary = text_view("Select clusters to read typical quotes from their documents.")
        self.summary.setMaximumHeight(130)
        self.mainArea.layout().addWidget(self.view, 1)
        self.mainArea.layout().addWidget(self.summary)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def changed_since(self, version: int) -> str:
        return "clusters" * (version == 1)

    def job(self) -> Job | None:
        if self.data is None:
            return None
        options = self.n_clusters, self.rule, self.centroid, self.overlap
        return partial(run, self.data, self.source, self.language, self.cutoff(), options)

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
        names, rows = self.result.clusters.names, self.view.selected_rows()
        self.summary.setHtml(summaries_markup(names, self.result.summaries, rows))

    def send_report(self) -> None:
        if self.result is not None:
            settings = {
                "Input": self.result.description,
                "Compare by": _RULES[self.rule],
                "Name by": _CENTROIDS[self.centroid],
                "Overlap": "yes" if self.overlap else "no",
            }
            report_settings(self, settings)
            report_view(self, "Clusters", self.view)
