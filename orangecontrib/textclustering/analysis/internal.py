"""What can be said of a clustering with no truth, and the baselines that any must beat."""

import numpy as np
import scipy.sparse as sp
from sklearn.neighbors import kneighbors_graph

from ..base.arrays import (
    Bools,
    Rows,
    count_true,
    distinct_rows,
    fingerprints,
    means,
    squared_lengths,
    unit_rows,
)
from ..base.clustering import clusters_per_document
from ..base.progress import Progress
from ..okm.graph import neighbour_graph, similarities

_SAMPLE = 2000  # documents
_NEAR = 15  # neighbours
_WIDE = 0.2  # of the documents


class InternalScores:
    """Judges any clusterings of some rows by the rows alone."""

    def __init__(self, rows: Rows, metric: str, progress: Progress) -> None:
        self._rows = rows
        self._metric = metric
        usable = np.flatnonzero(usable_rows(rows, metric))
        self._sample = usable[np.argsort(fingerprints(rows[usable]), kind="stable")[:_SAMPLE]]
        rows = rows[self._sample]
        size = len(self._sample)
        # Who is near whom: among the few nearest, and among the nearest fifth.
        n_neighbours = [max(min(_NEAR, size // 3), 1), max(int(_WIDE * size), 1)]
        if size < 2:
            graphs = []
        elif metric == "cosine":
            cosines = similarities(unit_rows(rows), progress)
            graphs = [neighbour_graph(cosines, count) for count in n_neighbours]
        else:
            graphs = [kneighbors_graph(rows, count) for count in n_neighbours]
        self._graphs = [(graph + graph.T).sign() for graph in graphs if graph.nnz]

    def __call__(self, memberships: Bools) -> dict[str, float]:
        return {
            "modularity": self.modularity(memberships),
            "cohesion": cohesion(self._rows, memberships, self._metric),
        }

    def modularity(self, memberships: Bools) -> float:
        """Give the share of the links between neighbours that stay within clusters, beyond chance.

        Cutting a subject in two breaks links, and joining two raises chance. A document's weight
        is spread over its clusters. The wide graph counts most, as it does not reward threads.
        """
        own = memberships[self._sample]
        shares = sp.csr_matrix(own / np.maximum(own.sum(axis=1, keepdims=True), 1))
        scores = []
        for graph in self._graphs:
            linked = graph @ shares / graph.sum()
            scores.append(shares.multiply(linked).sum() - np.square(linked.sum(axis=0)).sum())
        return float(np.average(scores, weights=(1, 5))) if len(scores) == 2 else np.nan


def cohesion(rows: Rows, memberships: Bools, metric: str = "cosine") -> float:
    """Say how alike the members of a cluster are, from 0 to 1. Smaller clusters score higher.

    Under cosine, the mean cosine of a member with its cluster's mean. Otherwise, the share of the
    variance that is not within clusters.
    """
    sizes = memberships.sum(axis=0)
    if not sizes.any():
        return np.nan
    if metric == "cosine":
        return float(
            sizes @ np.sqrt(squared_lengths(means(unit_rows(rows), memberships))) / sizes.sum()
        )

    def variance(groups: Bools) -> float:
        between = groups.sum(axis=0) @ squared_lengths(means(rows, groups))
        return float((squared_lengths(rows) @ groups.sum(axis=1) - between) / groups.sum())

    total = variance(all_in_one(len(memberships)))
    return max(0.0, 1 - variance(memberships) / total) if total > 0 else 1.0


def cluster_counts(memberships: Bools) -> dict[str, float]:
    """Count the clusters, the clusters of a document, and the share of documents in none."""
    return {
        "found": count_true(memberships.any(axis=0)),
        "per_document": clusters_per_document(memberships),
        "unclustered": 1 - memberships.any(axis=1).mean(),
    }


def usable_rows(rows: Rows, metric: str) -> Bools:
    """Tell which rows can be clustered. Under cosine, a row of zeros has no direction."""
    return (squared_lengths(rows) > 0) | (metric != "cosine")


def all_in_one(n_documents: int) -> Bools:
    """Put every document in the same cluster."""
    return np.ones((n_documents, 1), bool)


def shuffled(memberships: Bools, truth: Bools) -> Bools:
    """Deal out clusters of the same sizes and overlap at random, whatever the rows' order."""
    order = np.argsort(distinct_rows(np.hstack((truth, memberships)))[1], kind="stable")
    result = np.empty_like(memberships)
    result[order] = memberships[np.random.default_rng(0).permutation(order)]
    return result
