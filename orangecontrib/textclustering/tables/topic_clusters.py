"""Cluster the rows of a table by their topics."""

from typing import Any

from ..base.progress import Progress, part
from ..base.wording import snippet
from ..clusters.by_topics import cluster_topics
from ..naming.quotes import as_text, summarize
from ..naming.sample import Sample
from ..text.passages import Passages
from ..topics.cutoff import CutOff
from .building import new_table
from .cluster_columns import safe_names, write_clustering
from .documents import TableDocuments
from .topic_trees import TableTopics


class TopicClustering:
    """What Topic Clustering makes of a table. The `settings` are those of `cluster_topics`."""

    def __init__(
        self,
        documents: TableDocuments,
        cutoff: CutOff,
        settings: dict[str, Any],
        progress: Progress,
    ) -> None:

        found = TableTopics.find(documents, cutoff, part(progress, 0, 0.7))
        documents = found.documents
        clusters = cluster_topics(
            found.reader, found.topics, **settings, progress=part(progress, 0.7, 0.85)
        )
        self.clusters = clusters
        self.summaries = summarize(
            Sample(Passages(documents)), clusters.memberships, part(progress, 0.85, 0.95)
        )
        self.centres = [snippet(documents.texts[row]) for row in clusters.centres]
        self.description = found.description
        self.notices = [*found.notices, *clusters.notices]

        recorded = settings | {"cutoff": cutoff}
        output = write_clustering(
            documents, clusters, clusters.cluster_model, "Topic Clustering", settings=recorded
        )
        names = new_table(
            "Names",
            {"Size": clusters.sizes, "Centre row": clusters.centres + 1},
            {
                "Name": clusters.names,
                "Cluster": safe_names(clusters.names),
                "Centre document": self.centres,
                "Summary": list(map(as_text, self.summaries)),
            },
        )
        self.outputs = {"data": output, "names": names}
