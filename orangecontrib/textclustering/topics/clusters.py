"""Cluster documents around centre documents, by the topics that they share."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np
import scipy.sparse as sp

from ..arrays import Bools, Floats, Ints, fingerprints, largest
from ..clustering import Clustering, one_hot
from ..errors import InputError, warn_of
from ..limits import check_clusters
from ..okm import OverlappingKMeans
from ..progress import Progress, part, silent
from ..text import TermCounts
from ..weighting import TermWeighting, fit_weights
from .centroids import name_by_topics
from .corpus import CorpusTopics, read_topics
from .cutoff import CutOff
from .paper_rule import choose_centres, proximity

#: With overlap, the paper's rule adds each centre that is this share as near as the nearest.
_NEARLY_AS_NEAR = 0.75


@dataclass(frozen=True, eq=False)
class PaperCentres:
    """The paper's rule: a document goes to the centre document with the greatest proximity."""

    keys: list[str]
    #: (centres, topics)
    weights: sp.csr_matrix
    overlap: bool

    def place(self, topics: CorpusTopics) -> tuple[Bools, Floats]:
        own = TermCounts(topics.weights, topics.keys, topics.texts)
        weights = own.for_keys(self.keys)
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


@dataclass(frozen=True, eq=False)
class WordCentres:
    """Our rule: topics match through their words, and a centre takes on its members' topics.

    Two documents seldom share a whole topic, but "oil price" and "crude oil" both hang under
    "oil". And one document is too narrow to stand for a subject.
    """

    words: list[str]
    weighting: TermWeighting
    model: OverlappingKMeans

    def place(self, topics: CorpusTopics) -> tuple[Bools, Floats]:
        return self.model.place(self.weighting.transform(_word_counts(topics).for_keys(self.words)))


@dataclass(frozen=True, eq=False)
class TopicClusters(Clustering):
    """Clusters by topics, largest first."""

    #: (clusters,) the row of each cluster's centre document.
    centres: Ints
    #: Its `place` puts the topics of new documents in these clusters.
    rule: PaperCentres | WordCentres
    notices: list[str]


def cluster_by_topics(
    texts: Iterable[str],
    n_clusters: int,
    *,
    rule: str = "words",
    centroid: str = "heaviest",
    overlap: bool = False,
    language: str = "en",
    cutoff: CutOff | None = None,
    progress: Progress = silent,
) -> TopicClusters:
    """Cluster texts by their topics. The result does not depend on the order of the texts.

    `rule` is "words" (ours) or "paper". Names are the "heaviest" topics of a cluster, or those
    "common" to all its documents. A text that shares no topic with any centre is in no cluster.
    """
    topics = read_topics(texts, language, cutoff or CutOff(), part(progress, 0, 0.85))[1]
    result = cluster_topics(topics, n_clusters, rule, centroid, overlap, part(progress, 0.85, 1))
    warn_of(result.notices)
    return result


def cluster_topics(
    topics: CorpusTopics,
    n_clusters: int,
    rule: str = "words",
    centroid: str = "heaviest",
    overlap: bool = False,
    progress: Progress = silent,
) -> TopicClusters:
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

    fitted: PaperCentres | WordCentres
    if n_clusters >= len(topics):  # "the task is considered solved"
        centres, fitted = order, PaperCentres(topics.keys, topics.weights[order], overlap)
        memberships, strengths = np.arange(len(topics))[:, None] == order, fitted.place(topics)[1]
    elif rule == "paper" or not _words_differ(topics):
        centres = order[choose_centres(topics.weights[order], keys[order], n_clusters, progress)]
        fitted = PaperCentres(topics.keys, topics.weights[centres], overlap)
        fitted_sizes = fitted.place(topics)[0].sum(axis=0)
        centres = centres[largest(fitted_sizes, len(centres))]
        fitted = replace(fitted, weights=topics.weights[centres])
        memberships, strengths = fitted.place(topics)
    else:
        counts = _word_counts(topics)
        progress(0)
        weighting, weights = fit_weights(counts.matrix)
        n_distinct = len(np.unique(fingerprints(weights)[weights.getnnz(axis=1) > 0]))
        model = OverlappingKMeans(min(n_clusters, n_distinct), overlap=0.5 if overlap else 0)
        model.fit(weights, progress=progress)
        fitted = WordCentres(counts.keys, weighting, model)
        memberships, strengths = model.memberships_, model.strengths_
        centres = order[(strengths * memberships)[order].argmax(axis=0)]

    progress(1)
    names = name_by_topics(topics, memberships, centroid, telling=rule == "words")
    notices = []
    if len(centres) < n_clusters:
        notices.append(
            f"Only {len(centres)} of the {n_clusters} clusters could be made: there are too few "
            "documents with different topics."
        )
    if alone := np.count_nonzero(~memberships.any(axis=1)):
        notices.append(f"Documents that share no topic with any centre, in no cluster: {alone:,}.")
    return TopicClusters(memberships, strengths, names, centres, fitted, notices)


def _word_counts(topics: CorpusTopics) -> TermCounts:
    """How often each document has each word in its topics."""
    return replace(
        topics.by_word, matrix=(topics.frequencies @ topics.by_word.matrix).sorted_indices()
    )


def _words_differ(topics: CorpusTopics) -> bool:
    """Whether some word is missing from some document, as IDF needs."""
    counts = _word_counts(topics).matrix
    return bool(counts.nnz < counts.shape[0] * counts.shape[1])
