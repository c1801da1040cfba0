"""Documents as a model places them. Every edit is a function from one placement to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import compress
from typing import Any, Self

import numpy as np

from ..base.arrays import Bools, Floats, Ints, count_true
from ..base.clustering import Clustering
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..okm.k_means import OverlappingKMeans
from ..text.documents import Documents
from ..text.search import search
from ..text.study import Questions
from ..vectors.corpus import EncodedCorpus
from .membership import leaf_memberships, strengths_of
from .model import NO_ANSWERS, Cluster, ClusterModel
from .nodes import Classifier
from .non_answers import find_non_answers
from .scoring import Scores, score_documents

#: A cluster's id or its name.
Which = int | str
#: Row numbers, or a bool for each document.
RowNumbers = Sequence[int] | np.ndarray

_NO_TEXTS = "This needs texts, which are not stored. Use `.on(texts)` first."


def _top_strengths(placement: "Placement") -> Floats:
    return placement.strengths_of(placement.model.children(None))


@dataclass(frozen=True, eq=False)
class Placement(Clustering):
    """The clusters at the top, and the way to all the others."""

    #: Made when first asked for, since it is large and most steps of an edit do not need it.
    strengths: Floats = field(default=cached_property(_top_strengths), init=False)  # type: ignore[arg-type]
    model: ClusterModel
    #: What each classifier has made of the documents, and what each rule has found.
    scores: Mapping[Classifier, Scores]
    hits: Mapping[str, Bools]
    #: (documents,) by which a user's decisions are known.
    keys: Ints
    #: (documents, leaves)
    leaf_memberships: Bools
    #: None after pickling, which keeps no text.
    encoded: EncodedCorpus | None = None
    #: The estimator that found the first clusters, from a sample of the passages.
    estimator: OverlappingKMeans | None = None
    #: None unless the documents answer several questions.
    questions: Questions | None = None

    @classmethod
    def of(
        cls, model: ClusterModel, documents: Documents | EncodedCorpus, progress: Progress = silent
    ) -> Self:
        """Place documents in a model."""
        corpus = (
            model.vectorizer.transform(documents) if isinstance(documents, Documents) else documents
        )
        model, keys = model.for_documents(corpus.documents)
        placement = cls.assemble(model, {}, {}, keys, corpus, None, progress)
        return replace(placement, questions=corpus.documents.questions)

    @classmethod
    def assemble(
        cls,
        model: ClusterModel,
        scores: Mapping[Classifier, Scores],
        hits: Mapping[str, Bools],
        keys: Ints,
        corpus: EncodedCorpus | None = None,
        estimator: OverlappingKMeans | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Apply the rule for membership. Only the scores and hits that are lacking are made."""
        classifiers = [cluster.classifier for cluster in model.clusters if cluster.classifier]
        rules = {cluster.rule for cluster in model.clusters if cluster.rule}
        lacking = [classifier for classifier in classifiers if classifier not in scores]
        corpus = corpus and corpus.with_vectorizer(model.vectorizer)
        if lacking or rules - hits.keys():
            if corpus is None:
                raise InputError(_NO_TEXTS)
            scores = {**scores, **score_documents(lacking, corpus, progress)}
            hits = {**hits, **{rule: _hits(corpus.texts, rule) for rule in rules - hits.keys()}}
        scores = {classifier: scores[classifier] for classifier in classifiers}
        hits = {rule: hits[rule] for rule in rules}
        leaves = leaf_memberships(model, scores, hits, keys)
        top = _fields_of(model, model.children(None), leaves)
        return cls(model=model, scores=scores, hits=hits, keys=keys, leaf_memberships=leaves,
                   encoded=corpus, estimator=estimator, **top)  # fmt: skip

    def with_model(self, model: ClusterModel, progress: Progress = silent) -> Self:
        """Give the same documents in an edited model."""
        scores = self.scores if model.vectorizer.scores_as(self.model.vectorizer) else {}
        placement = self.assemble(
            model, scores, self.hits, self.keys, self.encoded, self.estimator, progress
        )
        return replace(placement, questions=self.questions)

    def with_new(self, ids: Sequence[int]) -> Self:
        """Record of new clusters how strong their members usually are, and which of the clusters
        are mostly of non-answers."""
        model = self.model
        declines = find_non_answers(self.corpus.texts)
        for id_ in ids:
            own = self.clustering_of([model[id_]])
            if not model[id_].usual_strength:
                model = model.changed(id_, usual_strength=own.median_strengths()[0])
            if 2 * count_true(own.memberships[declines]) > own.sizes[0] and not model[id_].typed:
                model = model.changed(id_, kind=NO_ANSWERS)
        return self.with_model(model) if ids else self

    def _for_storage(self) -> Self:
        return replace(self, encoded=None)

    @property
    def corpus(self) -> EncodedCorpus:
        if self.encoded is None or not len(self.keys):
            raise InputError(_NO_TEXTS)
        return self.encoded

    @property
    def texts(self) -> Documents:
        return self.corpus.documents

    def cluster(self, which: Which) -> Cluster:
        """Find a cluster of any level. Capitals matter only where two names differ by them."""
        clusters = self.model.clusters
        named = [each for each in clusters if each.name == which]
        if not named and isinstance(which, str):
            named = [each for each in clusters if each.name.casefold() == which.casefold()]
        return next(iter(named), None) or self.model[which]  # type: ignore[index]

    def positions(self, rows: RowNumbers) -> Ints:
        """Give row numbers from 0, of rows that are given by number or by a bool for each."""
        given = np.asarray(rows)
        size = len(self.memberships)
        if given.dtype == bool and given.shape != (size,):
            raise InputError(f"Give a bool for each of the {size} documents, or row numbers.")
        found = np.flatnonzero(given) if given.dtype == bool else given.astype(int).ravel()
        if len(outside := found[(found >= size) | (found < -size)]):
            raise InputError(f"There is no row {outside[0]}: they go from 0 to {size - 1}.")
        return found % max(size, 1)

    def members(self, which: Which) -> Bools:
        own = self.model.leaf_ids(self.cluster(which).id)
        columns = np.isin([leaf.id for leaf in self.model.all_leaves()], own)
        return np.asarray(self.leaf_memberships[:, columns].any(axis=1))

    def clustering_of(self, clusters: Sequence[Cluster]) -> Clustering:
        """Give the arrays of some clusters, of any level."""
        fields = _fields_of(self.model, clusters, self.leaf_memberships)
        return Clustering(strengths=self.strengths_of(clusters), **fields)

    def strengths_of(self, clusters: Sequence[Cluster]) -> Floats:
        """(documents, clusters) give how well each document fits each of some clusters."""
        strengths = np.zeros((len(self.keys), len(clusters)))
        for place, cluster in enumerate(clusters):
            strengths[:, place] = strengths_of(self.model, cluster, self.scores)
        return strengths

    def margins(self, cluster: Cluster) -> Floats:
        """(documents,) give how far each is above or below the cluster's threshold."""
        leaves = self.model.leaves(cluster.id)
        return np.max([self.scores[c.classifier].margins for c in leaves if c.classifier], axis=0)

    @cached_property
    def subclusters(self) -> Clustering:
        """The clusters that have no children, with their `parents`."""
        counts = [len(self.model.leaves(cluster.id)) for cluster in self.model.children(None)]
        parents = np.repeat(np.arange(len(counts)), counts)
        return replace(self.clustering_of(self.model.all_leaves()), parents=parents)

    def search(self, query: str) -> Bools:
        return search(self.texts, query, self.model.naming.meaning).hits

    @property
    def units(self) -> Documents:
        """The texts that were clustered: the passages, or else the whole documents."""
        return self.corpus.units

    def unit_memberships(self, clusters: Sequence[Cluster]) -> Bools:
        """(units, clusters) give the passages that put documents in clusters."""
        found = np.zeros((len(clusters), len(self.units)), bool)
        for own, cluster in zip(found, clusters, strict=True):
            for leaf in self.model.leaves(cluster.id):
                own[np.concatenate(self.passages_of(leaf))] = True
        return found.T

    def passages_of(self, cluster: Cluster) -> tuple[Ints, Ints]:
        """Give the passages of its members that a cluster takes, and each member's best passage.

        In a document that only a rule puts there, the best is the first that the rule finds.
        """
        assert cluster.classifier is not None
        scores = self.scores[cluster.classifier]
        units = self.units
        best = scores.best.copy()
        for ruled in self.model.clusters:
            if ruled.rule and cluster.id in (each.id for each in self.model.branch(ruled.id)):
                find = partial(_hits, units, ruled.rule)
                hits = np.flatnonzero(self.corpus.once(("hits", ruled.id), ruled.rule, find))
                rows, firsts = np.unique(units.owners[hits], return_index=True)
                best[rows] = np.where(scores.margins[rows] < 0, hits[firsts], best[rows])
        members = self.members(cluster.id)
        return scores.taken[members[units.owners[scores.taken]]], best[members]

    def evidence(self, row: int, cluster: Which) -> list[tuple[int, int]]:
        """Give the start and end of the passages that put a document in a cluster."""
        [row] = self.positions([row]).tolist()
        own = self.unit_memberships([self.cluster(cluster)])[self.units.owners == row, 0]
        return list(compress(self.units.spans([row]), own))


def _hits(documents: Documents, rule: str) -> Bools:
    if not len(documents):
        return np.zeros(0, bool)
    return np.any([search(documents, query).hits for query in rule.splitlines()], axis=0)


def _fields_of(model: ClusterModel, clusters: Sequence[Cluster], leaves: Bools) -> dict[str, Any]:
    """Give the fields of a `Clustering` of some clusters, but for the strengths."""
    column_of = {leaf.id: column for column, leaf in enumerate(model.all_leaves())}
    memberships = np.zeros((len(leaves), len(clusters)), bool)
    for place, cluster in enumerate(clusters):
        for id_ in model.leaf_ids(cluster.id):
            memberships[:, place] |= leaves[:, column_of[id_]]
    return {
        "memberships": memberships,
        "names": [cluster.name for cluster in clusters],
        "ids": [cluster.id for cluster in clusters],
        "usual": np.array([cluster.usual_strength for cluster in clusters]),
    }
