"""Run a grid of clusterings on a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

from ..base.arrays import Bools, fingerprints
from ..base.progress import Progress
from ..base.versions import as_record
from ..clusters.finding import centres_around
from ..clusters.model import ClusterModel
from ..clusters.results import ClusteredDocuments
from ..clusters.spaces import Weighted
from ..clusters.text_space import TextSpace
from ..review.scores import SCORES, Score
from ..review.sweep import ALGORITHMS, WEIGHTINGS, Setup, sweep, weighting_for
from ..text.meaning import SentenceModel
from .cluster_columns import write_clustering
from .methods import EXPLANATIONS
from .read_clusters import find_clusterings
from .truth import choose_truth, labelled_rows, not_as_features
from .vectors import Features, read_features

MEASURES = SCORES | {
    "modularity": Score("Modularity", EXPLANATIONS["Modularity"]),
    "steadiness": Score(
        "Steadiness", "The Omega between a run and the same run without a tenth of the documents."
    ),
    "cohesion": Score("Cohesion", EXPLANATIONS["Cohesion"]),
    "per_document": Score("Per document", EXPLANATIONS["Per document"]),
    "found": Score("Clusters found", EXPLANATIONS["Clusters"]),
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
    #: Each weighting's vectors, with those of the sentence model beside them.
    joint: dict[str, Weighted] = field(default_factory=dict)
    sentence_model: SentenceModel | None = None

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
        labels = [each for each in find_clusterings(data) if not each.is_result]
        chosen, truth = choose_truth(labels, data, truth_title), None
        data = data if chosen is None else not_as_features(data, chosen.variables)
        read = read_features(data, choice, language, True, progress)
        features, notices = {"default": read}, list(read.notices)
        if read.counted is not None:
            features = {name: read.counted.weighted(weighting_for(name)) for name in weightings}
        elif list(weightings) != ["default"]:
            notices.append("The input is not text or counts, so the weightings do not apply to it.")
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

    @property
    def first(self) -> Features:
        return next(iter(self.features.values()))

    def with_meaning(self, model: SentenceModel, progress: Progress) -> "SweptTable":
        documents, counted = self.first.documents, self.first.counted
        assert counted is not None
        space = TextSpace.fit(documents, counted.counter, False, model, progress)
        joint = Weighted(space, space.vectors(documents).as_rows(), [])
        return replace(self, joint=dict.fromkeys(self.features, joint), sentence_model=model)

    def runs(
        self,
        algorithms: Sequence[str],
        counts: Sequence[int],
        restarts: int,
        steadiness: bool,
        progress: Progress,
    ) -> Iterator[Run]:
        matrices = {name: features.vectors.rows for name, features in self.features.items()}
        grid = algorithms, counts, restarts, self.truth, self.first.vectors.usual_metric, progress
        joint = {name: vectors.rows for name, vectors in self.joint.items()}
        return sweep(matrices, *grid, with_meaning=joint, steadiness=steadiness)

    def record(self, setup: Setup) -> str:
        """A run's settings, and the versions."""
        model = self.sentence_model if setup.algorithm == "meaning" else None
        settings = setup.settings(self.first.vectors.usual_metric)
        return as_record(settings | {"meaning": model and model.name})

    def clustered(self, setup: Setup, progress: Progress) -> Table:
        """The table with the clusters of one run, which is repeated for it."""
        features, algorithm = self.features[setup.weighting], ALGORITHMS[setup.algorithm]
        vectors = self.joint[setup.weighting] if setup.algorithm == "meaning" else features.vectors
        rows, space, metric = vectors.rows, vectors.space, vectors.usual_metric
        if algorithm.peer is None:
            okm = setup.model(metric).learn(rows, progress)
            centres, memberships = okm.centres_, okm.memberships_
        else:
            memberships = setup.run(rows, metric, progress)
            centres = centres_around(space, features.documents, memberships)
        model = ClusterModel.of(centres, space, len(centres))
        found = ClusteredDocuments.of(model, features.documents)
        found.memberships[:] = memberships  # a peer's centres only place new rows
        method = f"{algorithm.title}, k = {len(centres)}"
        return write_clustering(
            features.documents, found, model, method, with_fit=True, settings=self.record(setup)
        )


def runs_table(swept: SweptTable, runs: Sequence[Run]) -> Table:
    """A row for each run."""
    measures = [key for key in MEASURES if key in runs[0][1]]
    domain = Domain(
        [
            DiscreteVariable("Weighting", list(WEIGHTINGS.values())),
            DiscreteVariable("Algorithm", [each.title for each in ALGORITHMS.values()]),
            ContinuousVariable("Clusters", number_of_decimals=0),
            ContinuousVariable("Seed", number_of_decimals=0),
            *(ContinuousVariable(MEASURES[key].title, number_of_decimals=3) for key in measures),
        ],
        metas=[StringVariable("Settings")],
    )
    rows = [
        [
            list(WEIGHTINGS).index(setup.weighting),
            list(ALGORITHMS).index(setup.algorithm),
            setup.n_clusters or scores["found"],
            setup.seed,
            *(scores[key] for key in measures),
        ]
        for setup, scores in runs
    ]
    records = np.array([[swept.record(setup)] for setup, _ in runs], object)
    table = Table.from_numpy(domain, np.array(rows, float), metas=records)
    table.name = "Scores"
    return table
