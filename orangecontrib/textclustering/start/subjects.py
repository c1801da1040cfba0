"""Find the subjects in a sample of unit rows: the informed start under cosine.

k-means and spectral clustering both cut a large subject into pieces, and lump small ones. So we
cut finer than needed, and put together again the pieces that are about the same thing.
"""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from ..arrays import Floats, Ints, Rows, count_true, means, unit_rows
from ..clustering import one_hot
from ..progress import Progress
from .graph import (
    follow_neighbours,
    links_between,
    modularity,
    neighbour_graph,
    similarities,
    spectral_coordinates,
    spectral_partition,
)

_NEIGHBOURS = 20
#: Two groups are one subject when √(share of links) × cosine of their centres is above this.
_SAME_SUBJECT = 0.1
#: The numbers of groups that are tried when the number of clusters is not given.
_LADDER = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 21, 24, 28, 32)
_RESOLUTION_PER_THEME, _FINEST_RESOLUTION = 0.25, 0.8
_PRICE_IN_ROWS = 1.2


class Subjects:
    """The neighbour graph of a sample, and the partitions that it suggests.

    Labels are -1 for rows that have nothing in common with any other.
    """

    def __init__(self, sample: Rows, random: np.random.RandomState, progress: Progress) -> None:
        if not sp.issparse(sample) and sample.min() < 0:
            # All the rows of an embedding point roughly the same way; what differs is the rest.
            sample = unit_rows(sample - sample.mean(axis=0))
        self.similarity = similarities(sample, random, progress)
        self.n_neighbours = min(_NEIGHBOURS, sample.shape[0] // 2 + 1)
        graph = neighbour_graph(self.similarity, self.n_neighbours)
        self.linked = np.flatnonzero(graph.getnnz(axis=1))
        self.graph = graph[self.linked][:, self.linked]
        self.rows = sample[self.linked]

    def partition(self, n_clusters: int, progress: Progress) -> Ints:
        """The best partition into `n_clusters` groups, or fewer if there are too few rows."""
        finer = np.unique(np.ceil(n_clusters * np.linspace(1, 2, 9)).astype(int))
        partitions = self._partitions(finer, n_clusters, progress)
        candidates = [labels for labels in partitions if labels.max() < n_clusters]
        # A low resolution has little against a large group, as long as few links leave it.
        return self._with_unlinked(
            max(
                candidates,
                key=lambda labels: (labels.max(), modularity(self.graph, labels, 0.3)),
                default=None,
            )
        )

    def ranked_partitions(self, progress: Progress) -> list[tuple[float, Ints]]:
        """The best partition for each number of groups, with its merit, best first.

        Near neighbours alone would cut three large subjects into their threads. So a broad graph
        first counts the main themes, and the more there are, the finer we look within them.
        """
        most = max(2, len(self.linked) // 3)
        partitions = self._partitions(np.array([k for k in _LADDER if k <= most]), 2, progress)
        if not partitions:
            return []
        broad = neighbour_graph(self.similarity, max(len(self.similarity) // 5, self.n_neighbours))
        broad = broad[self.linked][:, self.linked]
        # Each group has a price, since among a few rows chance alone makes groups.
        price = _PRICE_IN_ROWS / len(self.linked)
        themes = max(partitions, key=lambda each: modularity(broad, each, 1) - price * each.max())
        # Groups with no link between them are different subjects, whatever that costs.
        islands = np.bincount(connected_components(self.graph)[1])
        n_islands = count_true(islands >= max(3, 0.03 * len(self.linked)))
        n_themes = min(max(themes.max() + 1, n_islands), max(each.max() + 1 for each in partitions))
        resolution = min(_RESOLUTION_PER_THEME * (n_themes - 2), _FINEST_RESOLUTION)
        best: dict[int, tuple[float, Ints]] = {}
        for labels in partitions:
            n_groups, merit = labels.max() + 1, modularity(self.graph, labels, resolution)
            if n_groups >= n_themes and (n_groups not in best or merit > best[n_groups][0]):
                best[n_groups] = merit, self._with_unlinked(labels)
        return sorted(best.values(), key=lambda ranked: -ranked[0])

    def _partitions(self, sizes: Ints, fewest: int, progress: Progress) -> list[Ints]:
        """For each size: cut the graph into so many groups, and merge those with one subject."""
        if not len(self.linked):
            return []
        sizes = np.unique(np.minimum(sizes, len(self.linked)))
        coordinates = spectral_coordinates(self.graph, sizes[-1], progress)
        partitions = []
        for done, size in enumerate(sizes):
            progress(done / len(sizes))
            labels = follow_neighbours(self.graph, spectral_partition(coordinates[:, :size]))
            merged = merge_same_subjects(self.rows, self.graph, labels, fewest)
            partitions.append(follow_neighbours(self.graph, merged))
        return partitions

    def _with_unlinked(self, labels: Ints | None) -> Ints:
        everyone = np.full(len(self.similarity), -1)
        if labels is not None:
            everyone[self.linked] = labels
        return everyone


def merge_same_subjects(rows: Rows, graph: sp.csr_matrix, labels: Ints, fewest: int) -> Ints:
    """Join the groups that are one subject, most alike first, but leave at least `fewest`."""
    centres = means(rows, one_hot(labels, labels.max() + 1))
    # Without the mean, since any two large groups share the everyday words of the corpus.
    centres -= np.bincount(labels) @ centres / len(labels)
    alike = np.sqrt(_cosines(links_between(graph, labels))) * _cosines(centres @ centres.T)
    firsts, seconds = np.nonzero(np.triu(alike, 1) > _SAME_SUBJECT)
    subject = np.arange(len(centres))
    for pair in np.argsort(-alike[firsts, seconds], kind="stable"):
        if len(np.unique(subject)) > fewest:
            subject[subject == subject[seconds[pair]]] = subject[firsts[pair]]
    return np.unique(subject, return_inverse=True)[1][labels]


def _cosines(products: Floats) -> Floats:
    lengths = np.sqrt(products.diagonal() + 1e-12)
    return products / np.outer(lengths, lengths)
