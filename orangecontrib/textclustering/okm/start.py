"""Prepare rows for OKM, and give it its first centres."""

from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.metrics import pairwise_distances, silhouette_score
from sklearn.utils import check_array, check_random_state

from ..base import arrays
from ..base.arrays import Floats, Ints, Rows, dense, means
from ..base.clustering import one_hot
from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import Progress, part
from .graph import renumbered
from .overlap import PENALTY, usual_penalty
from .steps import Costs
from .subjects import NeighbourGraph

#: The rows that an informed start looks at. The graph of neighbours is quadratic in them.
START_SAMPLE = 3000
#: The most clusters that the automatic number gives, unless more detail is asked for.
MAX_AUTOMATIC = 60
#: The finest detail gives so many times the automatic number, and the broadest so many times fewer.
DETAIL_RANGE = 3
_ROWS_PER_CLUSTER = 40
_MAX_COPIES = 12  # of one row; more would be each other's only neighbours
_MAX_GRAPH_CLUSTERS = 100
_EUCLIDEAN_LADDER = (2, 3, 4, 5, 6, 8, 10, 12, 16, 20)


class Starter:
    """Holds the rows to learn from, sorted by content, so that their order does not matter.

    Parameters
    ----------
    rows : sparse matrix or array
    metric : "cosine" or "euclidean"
    owners : array of shape (rows,), optional
        For passages, the document of each.
    keys : array of shape (rows,), optional
        They choose a sample that stays much the same when a few rows change.
    """

    def __init__(
        self, rows: Rows, metric: str, owners: Ints | None = None, keys: Ints | None = None
    ) -> None:
        self.metric = metric
        usable = np.ones(rows.shape[0], bool)
        if metric == "cosine":
            usable = arrays.squared_lengths(rows) > 0
            rows = arrays.unit_rows(rows)
        if not usable.any():
            raise InputError("Every row is all zeros, so there is nothing to cluster.")
        prints = arrays.fingerprints(rows)[usable]
        order = np.argsort(prints, kind="stable")
        positions = np.flatnonzero(usable)[order]
        self.rows = rows[positions]
        self._owners = None if owners is None else owners[positions]
        self._keys = None if keys is None else keys[positions]
        #: How many equal rows come before each.
        self.copy = np.arange(len(order)) - np.searchsorted(prints[order], prints[order])
        self.n_distinct = arrays.count_true(self.copy == 0)
        if self._owners is not None:  # there are no more clusters than different documents
            self.n_distinct = len(np.unique(self._owners[self.copy == 0]))
        #: See `Centres.origin`.
        self.origin: Floats | None = None
        if metric == "euclidean":
            self.origin = np.asarray(self.rows.mean(axis=0)).ravel()
            if sp.issparse(rows):  # only such columns can be far from 0, and they fill no cell
                self.origin *= self.rows.getnnz(axis=0) == len(order)
            self.rows = arrays.shifted(self.rows, self.origin)
        #: The α of the default overlap.
        self.usual_penalty = usual_penalty(self.rows, metric) if owners is None else PENALTY
        self._graphs = Memo()

    def given(self, init: Floats) -> Floats:
        centres = check_array(init, dtype=np.float64)
        if centres.shape[1] != self.rows.shape[1]:
            raise InputError(f"init has {centres.shape[1]} features, not {self.rows.shape[1]}.")
        if self.metric == "cosine":  # a mean of unit rows is never longer than they are
            centres = centres / np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1)
        return centres if self.origin is None else centres - self.origin

    def random(self, n_clusters: int, random: np.random.RandomState) -> Floats:
        """Pick distinct rows at random."""
        distinct = np.flatnonzero(self.copy == 0)
        return dense(self.rows[random.choice(distinct, n_clusters, replace=False)])

    def merits(self, seed: int, progress: Progress, fewest: int = 2) -> dict[int, float]:
        """Give the merit of each number of clusters, best first."""
        chosen = self._sample(START_SAMPLE, seed)
        if self.metric == "cosine":
            merits = self._graph(chosen, part(progress, 0, 0.4)).merits(part(progress, 0.4, 1))
        else:
            merits = _silhouettes(self.rows[chosen], self._count_distinct(chosen), seed, progress)
        allowed = [number for number in merits if fewest <= number <= MAX_AUTOMATIC]
        return {number: merits[number] for number in sorted(allowed, key=lambda n: -merits[n])}

    def informed(self, n_clusters: int, seed: int, progress: Progress) -> Floats:
        """Give the centres of a good partition of a sample."""
        size = max(START_SAMPLE, _ROWS_PER_CLUSTER * min(n_clusters, _MAX_GRAPH_CLUSTERS))
        chosen = self._sample(size, seed)
        sample = self.rows[chosen]
        n_distinct = self._count_distinct(chosen)
        if n_clusters > _MAX_GRAPH_CLUSTERS or n_clusters >= n_distinct:
            seeds = kmeans_plusplus(sample, min(n_clusters, n_distinct), random_state=seed)[0]
            return _spread(self.rows, seeds, n_clusters, self.metric)
        if self.metric == "cosine":
            graph = self._graph(chosen, part(progress, 0, 0.4))
            labels = graph.partition(n_clusters, part(progress, 0.4, 1))
        else:
            labels = _k_means(sample, n_clusters, 10, seed)
        centres = means(sample, one_hot(labels, labels.max() + 1))
        if not len(centres):
            centres = dense(sample[:1])
        return _spread(sample, centres, n_clusters, self.metric)

    def _sample(self, size: int, seed: int) -> Ints:
        priority: Ints = np.random.RandomState(seed).permutation(len(self.copy))
        if self._keys is not None:
            priority = (self._keys % 2**31) * (2 * seed + 1) % 2**31
        pool = np.flatnonzero(self.copy < _MAX_COPIES)
        return np.sort(pool[np.argsort(priority[pool], kind="stable")[:size]])

    def _count_distinct(self, chosen: Ints) -> int:
        return len(np.unique(chosen - self.copy[chosen]))

    def _graph(self, chosen: Ints, progress: Progress) -> NeighbourGraph:
        owners = None if self._owners is None else self._owners[chosen]
        make = partial(NeighbourGraph, self.rows[chosen], owners, progress)
        return self._graphs.once(None, chosen.tobytes(), make, progress)


def automatic_number(merits: dict[int, float], detail: float) -> int:
    """Give the best number of clusters, scaled by a detail from 0 (broad) to 1 (fine)."""
    best = next(iter(merits), 2)
    return max(round(best * DETAIL_RANGE ** (2 * detail - 1)), min(best, 2))


def seeds_of(random_state: Any, count: int) -> list[int]:
    """Give a seed for each of some starts."""
    return check_random_state(random_state).randint(2**30, size=count).tolist()


def _spread(rows: Rows, centres: Floats, n_clusters: int, metric: str) -> Floats:
    """Add the rows that are farthest from the centres, until there are `n_clusters`."""
    nearest, added = np.full(rows.shape[0], -np.inf), [centres]
    for _ in range(n_clusters - len(centres)):
        nearest = np.maximum(nearest, Costs(rows, added[-1], metric, 0).nearness().max(axis=1))
        added.append(dense(rows[[nearest.argmin()]]))
    return np.vstack(added)


def _k_means(sample: Rows, n_clusters: int, restarts: int, seed: int) -> Ints:
    return renumbered(KMeans(n_clusters, n_init=restarts, random_state=seed).fit_predict(sample))


def _silhouettes(sample: Rows, n_distinct: int, seed: int, progress: Progress) -> dict[int, float]:
    """Rank the numbers of clusters of points in space, as Orange's k-Means ranks them."""
    distances, size = pairwise_distances(sample), sample.shape[0]
    merits = {}
    for n_clusters in _EUCLIDEAN_LADDER:
        if n_clusters <= min(n_distinct, max(size // 4, min(2, size - 1))):
            progress(n_clusters / _EUCLIDEAN_LADDER[-1])
            labels = _k_means(sample, n_clusters, 2, seed)
            if labels.max():
                merit = silhouette_score(distances, labels, metric="precomputed")
                merits[int(labels.max()) + 1] = float(merit)
    return merits
