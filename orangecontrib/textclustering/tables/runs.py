"""Run a grid of clusterings on a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from ..arrays import Bools, fingerprints
from ..evaluation.scores import SCORES, Score
from ..evaluation.sweep import ALGORITHMS, WEIGHTINGS, Setup, sweep, weighting_for
from ..pipeline import find_clusters
from ..progress import Progress
from .cluster_columns import write_clustering
from .methods import EXPLANATIONS, choose_truth, labelled_rows
from .read_clusters import find_clusterings
from .vectors import Features, read_features

MEASURES = SCORES | {
    "cohesion": Score("Cohesion", EXPLANATIONS["Cohesion"]),
    "per_document": Score("Per document", EXPLANATIONS["Per document"]),
}
Run = tuple[Setup, dict[str, float]]


@dataclass(frozen=True, eq=False)
class SweptTable:
    """A table, read once and weighted in each way."""

    data: Table
    features: dict[str, Features]
    truth: Bools | None
    truth_titles: list[str]
    description: str
    notices: list[str]

    @classmethod
    def prepare(
        cls,
        data: Table,
        choice: str,
        language: str,
        weightings: Sequence[str],
        truth_title: str,
        progress: Progress,
    ) -> "SweptTable":
        read = read_features(data, choice, language, True, progress)
        features, notices = {"default": read}, list(read.notices)
        if read.counted is not None:
            features = {name: read.counted.weighted(weighting_for(name)) for name in weightings}
        elif list(weightings) != ["default"]:
            notices.append("The input is not text or counts, so the weightings do not apply to it.")
        labels = [each for each in find_clusterings(data) if not each.is_result]
        chosen, truth = choose_truth(labels, data, truth_title), None
        description = read.description if read.counted is None else read.counted.description
        if chosen is not None:
            clustering = chosen(data)
            notices += labelled_rows(clustering, chosen.title)[1]
            truth, description = clustering.memberships, f'{description}, against "{chosen.title}"'
        return cls(data, features, truth, [each.title for each in labels], description, notices)

    @cached_property
    def most_clusters(self) -> int:
        """The number of different rows."""
        return min(
            len(np.unique(fingerprints(each.vectors.rows))) for each in self.features.values()
        )

    def runs(
        self, algorithms: Sequence[str], counts: Sequence[int], restarts: int, progress: Progress
    ) -> Iterator[Run]:
        matrices = {name: features.vectors.rows for name, features in self.features.items()}
        metric = next(iter(self.features.values())).vectors.usual_metric
        return sweep(matrices, algorithms, counts, restarts, self.truth, metric, progress)

    def clustered(self, setup: Setup, progress: Progress) -> Table:
        """The table with the clusters of one run, which is repeated for it."""
        features = self.features[setup.weighting]
        documents, okm = features.documents, setup.model(features.vectors.usual_metric)
        found = find_clusters(documents, features.vectors, okm, progress)
        method = f"{ALGORITHMS[setup.algorithm][0]}, k = {setup.n_clusters}"
        return write_clustering(
            documents, found, found.cluster_model, method, with_fit=True, settings=okm.get_params()
        )


def runs_table(runs: Sequence[Run]) -> Table:
    """A row for each run."""
    measures = [key for key in MEASURES if key in runs[0][1]]
    domain = Domain(
        [
            DiscreteVariable("Weighting", list(WEIGHTINGS.values())),
            DiscreteVariable("Algorithm", [title for title, _ in ALGORITHMS.values()]),
            ContinuousVariable("Clusters", number_of_decimals=0),
            ContinuousVariable("Seed", number_of_decimals=0),
            *(ContinuousVariable(MEASURES[key].title, number_of_decimals=3) for key in measures),
        ]
    )
    rows = [
        [
            list(WEIGHTINGS).index(setup.weighting),
            list(ALGORITHMS).index(setup.algorithm),
            setup.n_clusters,
            setup.seed,
            *(scores[key] for key in measures),
        ]
        for setup, scores in runs
    ]
    table = Table.from_numpy(domain, np.array(rows, float))
    table.name = "Scores"
    return table
