"""Run a grid of clusterings on a table."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

from ..analysis.factors import Factors, factors_of, label
from ..analysis.internal import Neighbours, all_in_one, cohesion, shuffled
from ..analysis.runs import Run
from ..analysis.scores import MAIN_SCORES, SCORES, Score, compare_clusterings
from ..analysis.sweep import ALGORITHMS, LEVELS, Setup, weighting_for
from ..base.arrays import Bools, Ints, Rows, fingerprints
from ..base.clustering import clusters_per_document
from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import Progress, part, silent
from ..base.versions import as_record
from ..clusters.finding import centres_around
from ..clusters.model import ClusterModel
from ..clusters.results import ClusteredDocuments
from ..clusters.spaces import Space, Words
from ..pipeline import find_clusters
from ..text.meaning import SentenceModel
from .cluster_columns import write_clustering
from .documents import TableDocuments
from .methods import EXPLANATIONS
from .read_clusters import find_clusterings
from .records import space_record
from .truth import choose_truth, labelled_rows, may_have_read, not_as_features
from .vectors import Features, read_features

MEASURES = {key: SCORES[key] for key in (*MAIN_SCORES, *SCORES)} | {
    "modularity": Score("Modularity", EXPLANATIONS["Modularity"]),
    "steadiness": Score(
        "Steadiness", "The Omega between a run and the same run without a tenth of the documents."
    ),
    "cohesion": Score("Cohesion", EXPLANATIONS["Cohesion"]),
    "per_document": Score("Per document", EXPLANATIONS["Per document"]),
    "found": Score("Clusters found", EXPLANATIONS["Clusters"]),
}
#: The share of the rows with which a run is repeated, to see how steady it is.
_RESAMPLED = 0.9


@dataclass(frozen=True, eq=False)
class Representation:
    """The documents in one space. They keep their vectors and OKM's start from run to run."""

    documents: TableDocuments
    space: Space
    record: dict[str, Any]

    @cached_property
    def rows(self) -> Rows:
        return self.space.vectors(self.documents).as_rows()


@dataclass(frozen=True, eq=False)
class SweptTable:
    """A table that is read once, and that any setup can cluster."""

    name: str
    data: Table
    #: The user's choices of the text and of the language.
    choices: tuple[str, str]
    features: Features
    truth: Bools | None = None
    truth_titles: Sequence[str] = ()
    description: str = ""
    notices: Sequence[str] = ()
    sentence_model: SentenceModel | None = None
    _memo: Memo = field(default_factory=Memo, init=False)

    @classmethod
    def read(
        cls, name: str, data: Table, choices: tuple[str, str], truth_title: str, progress: Progress
    ) -> "SweptTable":
        labels = [each for each in find_clusterings(data) if not each.is_result]
        chosen, truth = choose_truth(labels, data, truth_title), None
        data = data if chosen is None else not_as_features(data, chosen.variables)
        features = read_features(data, *choices, True, progress)
        notices, description = list(features.notices), (features.counted or features).description
        if chosen is not None:
            if may_have_read(features.documents.reader, chosen):
                raise InputError(
                    f'The truth, "{chosen.title}", is part of what would be clustered. '
                    "Choose another text, or another truth."
                )
            clustering = chosen(data)
            notices += labelled_rows(clustering, chosen.title)[1]
            truth, description = clustering.memberships, f'{description}, against "{chosen.title}"'
        titles = [each.title for each in labels]
        return cls(name, data, choices, features, truth, titles, description, notices)

    @cached_property
    def most_clusters(self) -> int:
        """The number of different rows."""
        return len(np.unique(fingerprints(self.features.vectors.rows)))

    @property
    def can_have_passages(self) -> bool:
        counted = self.features.counted
        return counted is not None and isinstance(counted.counter, Words)

    def runs(
        self, corpus: int, setups: Sequence[Setup], steadiness: bool, progress: Progress
    ) -> Iterator[Run]:
        """Give each run as it ends. All are judged on the same rows, whatever they clustered."""
        vectors = self.features.vectors
        judge = partial(self._scores, Neighbours(vectors.rows, self._metric, part(progress, 0, 0)))
        one_cluster = judge(all_in_one(len(self.data)))
        for done, setup in enumerate(setups):
            step = part(progress, done / len(setups), (done + 1) / len(setups))
            found = self.memberships(setup, part(step, 0, 0.5))
            scores = judge(found)
            scores |= {"per_document": clusters_per_document(found), "found": found.shape[1]}
            if steadiness:
                scores["steadiness"] = self._steadiness(setup, found, part(step, 0.5, 1))
            random = judge(shuffled(found, found if self.truth is None else self.truth))
            yield Run(corpus, setup, scores, random, one_cluster)

    def memberships(self, setup: Setup, progress: Progress) -> Bools:
        if ALGORITHMS[setup.algorithm].peer is None:
            return self.result(setup, progress).memberships
        rows = self._representation(setup, part(progress, 0, 0)).rows
        if setup.algorithm == "lda":
            if self.features.counted is None:
                raise InputError("LDA needs a text column, or counts of words. Untick LDA.")
            rows = self.features.counted.counts.matrix.astype(float)
        return setup.run(rows, self._metric, progress)

    def result(self, setup: Setup, progress: Progress) -> ClusteredDocuments:
        """OKM runs as in its widget. A peer's clusters get centres, which only place new rows."""
        own = self._representation(setup, part(progress, 0, 0))
        if ALGORITHMS[setup.algorithm].peer is None:
            return find_clusters(own.documents, own.space, setup.model(self._metric), progress)
        memberships = self.memberships(setup, progress)
        centres = centres_around(own.space, own.documents, memberships)
        model = ClusterModel.of(centres, own.space, len(centres))
        return ClusteredDocuments.of(model, own.documents).as_given(memberships)

    def clustered(self, setup: Setup, progress: Progress) -> Table:
        """The table with the clusters of one run, which is repeated for it."""
        found, documents = self.result(setup, progress), self._representation(setup).documents
        method = f"{ALGORITHMS[setup.algorithm].title}, k = {len(found.names)}"
        return write_clustering(
            documents,
            found,
            found.cluster_model,
            method,
            with_fit=True,
            settings=self.record(setup),
        )

    def settings(self, setup: Setup) -> dict[str, Any]:
        record = self._representation(setup).record
        counts = {"weighting": "counts"} if setup.algorithm == "lda" else {}
        return record | counts | setup.settings(self._metric)

    def record(self, setup: Setup) -> str:
        """A run's settings, and the versions."""
        return as_record(self.settings(setup))

    def factors(self, setup: Setup) -> Factors:
        return factors_of(ALGORITHMS[setup.algorithm].title, self.settings(setup))

    def label(self, setup: Setup) -> str:
        return label(ALGORITHMS[setup.algorithm].title, self.factors(setup))

    @property
    def _metric(self) -> str:
        return self.features.vectors.usual_metric

    def _representation(self, setup: Setup, progress: Progress = silent) -> Representation:
        def make() -> Representation:
            features = self.features
            if features.counted is not None and setup.weighting != "default":
                features = features.counted.weighted(weighting_for(setup.weighting))
            model = self.sentence_model if setup.view == "meaning" else None
            features = replace(features, documents=features.documents.reading())
            space = features.space(setup.unit == "passages", model, is_bare, progress)
            return Representation(features.documents, space, space_record(space, features.columns))

        is_bare = setup.algorithm != "pipeline"
        return self._memo.once(
            (is_bare, setup.unit, setup.view, setup.weighting), None, make, progress
        )

    def _scores(self, neighbours: Neighbours, found: Bools) -> dict[str, float]:
        """The scores against the truth count only the documents that have a label."""
        scores = {
            "modularity": neighbours.modularity(found),
            "cohesion": cohesion(self.features.vectors.rows, found, self._metric),
        }
        if self.truth is None:
            return scores
        labelled = self.truth.any(axis=1)
        return scores | compare_clusterings(self.truth[labelled], found[labelled])

    def _steadiness(self, setup: Setup, found: Bools, progress: Progress) -> float:
        def resample() -> tuple[Ints, SweptTable]:
            by_content = np.argsort(fingerprints(self.features.vectors.rows), kind="stable")
            order = np.random.default_rng(setup.restart).permutation(by_content)
            kept = np.sort(order[: int(np.ceil(_RESAMPLED * len(order)))])
            data = self.data[kept]
            features = read_features(data, *self.choices, True, part(progress, 0, 0))
            return kept, replace(self, data=data, features=features)

        with suppress(InputError):  # too little may be left to cluster
            kept, fewer = self._memo.once("fewer", setup.restart, resample)
            return compare_clusterings(found[kept], fewer.memberships(setup, progress))["omega"]
        return np.nan


def runs_table(corpora: Sequence[SweptTable], runs: Sequence[Run]) -> Table:
    """A row for each run. A factor that an algorithm lacks is missing."""
    measures = [key for key in MEASURES if any(key in run.scores for run in runs)]
    domain = Domain(
        [
            DiscreteVariable("Corpus", [each.name for each in corpora]),
            DiscreteVariable("Algorithm", [each.title for each in ALGORITHMS.values()]),
            *(DiscreteVariable(name.title(), list(own.values())) for name, own in LEVELS.items()),
            ContinuousVariable("Clusters", number_of_decimals=0),
            ContinuousVariable("Seed", number_of_decimals=0),
            *(ContinuousVariable(MEASURES[key].title, number_of_decimals=3) for key in measures),
        ],
        metas=[StringVariable("Method"), StringVariable("Settings")],
    )
    rows, metas = [], []
    for run in runs:
        swept, setup = corpora[run.corpus], run.setup
        rows.append(
            [
                run.corpus,
                list(ALGORITHMS).index(setup.algorithm),
                *_levels(swept.settings(setup)),
                setup.n_clusters or run.scores["found"],
                setup.seed,
                *(run.scores.get(key, np.nan) for key in measures),
            ]
        )
        metas.append([swept.label(setup), swept.record(setup)])
    table = Table.from_numpy(domain, np.array(rows, float), metas=np.array(metas, object))
    table.name = "Scores"
    return table


def _levels(settings: dict[str, Any]) -> list[float]:
    """Give the place among the `LEVELS` of what a run really had, which its input may decide."""
    weightings = {title: name for name, title in LEVELS["weighting"].items()}
    is_text = "passages" in settings
    had = {
        "unit": is_text and ("passages" if settings["passages"] else "documents"),
        "view": is_text and ("words" if settings["meaning"] == "none" else "meaning"),
        "start": settings.get("init"),
        "overlap": settings.get("overlap"),
        "weighting": weightings.get(settings.get("weighting", "")),
    }
    return [
        list(levels).index(had[name]) if had[name] in levels else np.nan
        for name, levels in LEVELS.items()
    ]
