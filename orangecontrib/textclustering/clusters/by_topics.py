"""Cluster documents around centre documents, by the topics that they share."""

from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, fingerprints, largest
from ..base.clustering import Clustering, free_names, one_hot
from ..base.errors import InputError, warn_of
from ..base.limits import check_clusters
from ..base.progress import Progress, part, silent
from ..base.schema import Stored
from ..okm import Centres
from ..okm.k_means import OverlappingKMeans
from ..text import TermCounts
from ..text.documents import Documents, Texts
from ..topics.centroids import name_by_topics
from ..topics.corpus import CorpusTopics, TopicReader
from ..topics.cutoff import CutOff
from ..topics.paper_rule import choose_centres, proximity
from ..vectors.rows import RowVectorizer, weigh_terms
from .model import ClusterModel
from .nodes import Method

#: With overlap, the paper's rule adds each centre that is this share as near as the nearest.
_NEARLY_AS_NEAR = 0.75


@dataclass(frozen=True, eq=False)
class ByProximity(Stored):
    """The paper's rule: a document goes to the centre document with the greatest proximity."""

    reader: TopicReader
    keys: list[str]
    #: (centres, topics)
    weights: sp.csr_matrix
    overlap: bool

    def place(self, documents: Documents) -> tuple[Bools, Floats]:
        return self.place_topics(self.reader.topics(documents))

    def place_topics(self, topics: CorpusTopics) -> tuple[Bools, Floats]:
        weights = TermCounts(topics.weights, topics.keys, topics.texts).for_keys(self.keys)
        near = proximity(weights, self.weights).toarray().round(9)
        totals = topics.weights @ np.ones(len(topics.keys))
        # A centre, or a copy of it, is in its own cluster, though a heavier one may be nearer.
        is_centre = (fingerprints(weights)[:, None] == fingerprints(self.weights)) & (near > 0)
        near[is_centre] = (near.max(axis=1, keepdims=True) + is_centre)[is_centre]
        best = near.max(axis=1, keepdims=True)
        memberships = one_hot(near.argmax(axis=1), near.shape[1])
        if self.overlap:
            memberships = near >= _NEARLY_AS_NEAR * best
        scale = np.maximum(np.maximum(best, totals[:, None]), 1e-9)
        return memberships & (near > 0), (near / scale).round(9)


@dataclass(frozen=True)
class TopicWords(Stored):
    """Our rule: topics match through their words, and a centre takes on its members' topics.

    Two documents seldom share a whole topic, but "oil price" and "crude oil" both hang under
    "oil". And one document is too narrow to stand for a subject.
    """

    reader: TopicReader

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        return self.reader.topics(documents, progress).word_counts


@dataclass(frozen=True, eq=False)
class ClustersByTopics(Clustering):
    """Clusters by topics, largest first."""

    #: (clusters,) the row of each cluster's centre document.
    centres: Ints
    cluster_model: ClusterModel
    notices: list[str]


def cluster_by_topics(
    texts: Texts,
    n_clusters: int,
    *,
    rule: str = "words",
    centroid: str = "heaviest",
    overlap: bool = False,
    language: str = "en",
    cutoff: CutOff | None = None,
    progress: Progress = silent,
) -> ClustersByTopics:
    """Cluster texts by their topics. The result does not depend on the order of the texts.

    A text that shares nothing with any centre is in no cluster.

    Parameters
    ----------
    texts : iterable of str
    n_clusters : int
        The most clusters to make.
    rule : "words" or "paper"
        Whether texts are compared by the words of their topics, or by whole topics.
    centroid : "heaviest" or "common"
        Whether a name has the cluster's heaviest topics, or those that all its texts have.
    overlap : bool
        Whether a text may be in several clusters.
    language : str
        An ISO 639-1 code.
    cutoff : CutOff, optional
        Which noun phrases are topics, as in `extract_topics`.
    progress : callable
        Is called with the share of the work that is done.

    Returns
    -------
    ClustersByTopics
        A `Clustering`, whose `centres` are the rows of the centre documents.
    """
    documents = Documents.of(texts, language)
    tokens = documents.tokens(part(progress, 0, 0.1))
    reader = TopicReader.of(tokens, cutoff or CutOff(), part(progress, 0.1, 0.2))
    topics = reader.topics(documents, part(progress, 0.2, 0.85))
    options = n_clusters, rule, centroid, overlap
    placement = cluster_topics(reader, topics, *options, part(progress, 0.85, 1))
    warn_of([*documents.notices, *placement.notices])
    return placement


def cluster_topics(
    reader: TopicReader,
    topics: CorpusTopics,
    n_clusters: int,
    rule: str,
    centroid: str,
    overlap: bool,
    progress: Progress,
) -> ClustersByTopics:
    """`cluster_by_topics`, for topics that are already found."""
    if rule not in ("words", "paper") or centroid not in ("heaviest", "common"):
        raise InputError("rule must be 'words' or 'paper', and centroid 'heaviest' or 'common'.")
    if not isinstance(n_clusters, Integral) or n_clusters < 1:
        raise InputError(f"n_clusters must be a whole number from 1, not {n_clusters!r}.")
    if not topics.weights.nnz:
        raise InputError(
            "No document has a noun phrase, so there are no topics. "
            "Check which column is used as the text, and the language."
        )
    progress(0)
    keys = fingerprints(topics.weights)
    order = np.argsort(keys, kind="stable")
    order = order[topics.weights.getnnz(axis=1)[order] > 0]
    check_clusters(min(n_clusters, len(order)), len(topics), 1)

    run: Centres | Method
    vectorizer, words = RowVectorizer(), topics.word_counts
    if n_clusters >= len(topics):  # "the task is considered solved"
        centres = order
        run = ByProximity(reader, topics.keys, topics.weights[order], overlap)
        memberships = np.arange(len(topics))[:, None] == order
        strengths = run.place_topics(topics)[1]
    elif rule == "paper" or words.matrix.nnz == np.prod(words.matrix.shape):  # IDF would be 0
        centres = order[choose_centres(topics.weights[order], keys[order], n_clusters, progress)]
        run = ByProximity(reader, topics.keys, topics.weights[centres], overlap)
        sizes = run.place_topics(topics)[0].sum(axis=0)
        centres = centres[largest(sizes, len(centres))]
        run = replace(run, weights=topics.weights[centres])
        memberships, strengths = run.place_topics(topics)
    else:
        vectors = weigh_terms(TopicWords(reader), words)
        okm = OverlappingKMeans(n_clusters, overlap=0.5 if overlap else 0)
        vectorizer = vectors.vectorizer
        run = okm.fit_quietly(vectors.rows, progress).centres_
        memberships, strengths = okm.memberships_, okm.strengths_
        centres = order[(strengths * memberships)[order].argmax(axis=0)]

    progress(1)
    names = free_names(name_by_topics(topics, memberships, centroid, telling=rule == "words"))
    notices = []
    if len(centres) < n_clusters:
        notices.append(
            f"Only {len(centres)} of the {n_clusters} clusters could be made: there are too few "
            "documents with different topics."
        )
    if alone := np.count_nonzero(~memberships.any(axis=1)):
        notices.append(f"Documents that share no topic with any centre, in no cluster: {alone:,}.")
    model, ids = ClusterModel.of(run, vectorizer, names), list(range(len(names)))
    return ClustersByTopics(memberships, strengths, names, centres, model, notices, ids=ids)
