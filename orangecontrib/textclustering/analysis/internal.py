"""What can be said of a clustering with no truth, and the baselines that any must beat."""

import numpy as np
import scipy.sparse as sp
from sklearn.neighbors import kneighbors_graph

from ..base.arrays import (
    Bools,
    Rows,
    distinct_rows,
    fingerprints,
    means,
    squared_lengths,
    unit_rows,
)
from ..base.progress import Progress, silent
from ..okm.graph import neighbour_graph, similarities

_SAMPLE, _NEAR, _WIDE = 2000, 15, 0.2  # documents, neighbours, and a share of the documents


class Neighbours:
    """Who is near whom in a sample of rows: among the few nearest, and the nearest fifth."""

    def __init__(self, rows: Rows, metric: str = "cosine", progress: Progress = silent) -> None:
        usable = np.flatnonzero(squared_lengths(rows) > (0 if metric == "cosine" else -1))
        self.sample = usable[np.argsort(fingerprints(rows[usable]), kind="stable")[:_SAMPLE]]
        size, rows = len(self.sample), rows[self.sample]
        counts = [max(min(_NEAR, size // 3), 1), max(int(_WIDE * size), 1)] * (size > 1)
        if metric == "cosine" and counts:
            cosines = similarities(unit_rows(rows), progress)
            graphs = [neighbour_graph(cosines, count) for count in counts]
        else:
            graphs = [kneighbors_graph(rows, count) for count in counts]
        self.graphs = [(graph + graph.T).sign() for graph in graphs if graph.nnz]

    def modularity(self, memberships: Bools) -> float:
        """The share of the links between neighbours that stay within clusters, beyond chance.

        Cutting a subject in two breaks links, and joining two raises chance. A document's weight
        is spread over its clusters. The wide graph counts most, as it does not reward threads.
        """
        own = memberships[self.sample]
        shares = sp.csr_matrix(own / np.maximum(own.sum(axis=1, keepdims=True), 1))
        scores = []
        for graph in self.graphs:
            linked = graph @ shares / graph.sum()
            scores.append(shares.multiply(linked).sum() - np.square(linked.sum(axis=0)).sum())
        return float(np.average(scores, weights=(1, 5))) if len(scores) == 2 else np.nan


def cohesion(rows: Rows, memberships: Bools, metric: str = "cosine") -> float:
    """How alike the members of a cluster are, from 0 to 1. Smaller clusters score higher.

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


def all_in_one(n_documents: int) -> Bools:
    """Every document in the same cluster."""
    return np.ones((n_documents, 1), bool)


def shuffled(memberships: Bools, truth: Bools) -> Bools:
    """Clusters of the same sizes and overlap, dealt out at random, whatever the rows' order."""
    order = np.argsort(distinct_rows(np.hstack((truth, memberships)))[1], kind="stable")
    result = np.empty_like(memberships)
    result[order] = memberships[np.random.default_rng(0).permutation(order)]
    return result
