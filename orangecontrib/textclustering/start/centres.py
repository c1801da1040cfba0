"""The first centres: random rows, or the centres of a good partition of a sample."""

import pickle
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import numpy as np
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.metrics import pairwise_distances, silhouette_score

from ..arrays import Floats, Ints, Rows, count_true, dense, means
from ..clustering import one_hot
from ..memo import Memo, Value
from ..okm import Costs
from ..progress import Progress, part
from .subjects import Subjects

_SAMPLE = 3000  # rows; the neighbour graph is quadratic in them
_ROWS_PER_CLUSTER = 40
_MAX_COPIES = 3  # of one row; more would be each other's only neighbours
_MAX_GRAPH_CLUSTERS = 100
_EUCLIDEAN_LADDER = (2, 3, 4, 5, 6, 8, 10, 12, 16, 20)


@dataclass(frozen=True, eq=False)
class Start:
    """First centres."""

    centres: Floats
    #: If the number of clusters was chosen: the merit of each that was tried, best first.
    merits: dict[int, float] = field(default_factory=dict)


def drawn_once(
    memo: Memo,
    slot: Hashable,
    key: object,
    random: np.random.RandomState,
    make: Callable[[], Value],
) -> Value:
    """`Memo.once` for what draws random numbers. They go on as if they had been drawn again."""
    value, state = memo.once(
        slot, (key, pickle.dumps(random.get_state())), lambda: (make(), random.get_state())
    )
    random.set_state(state)
    return value


def random_start(rows: Rows, copy: Ints, n_clusters: int, random: np.random.RandomState) -> Start:
    """Distinct rows, picked at random. `copy` counts the equal rows before each row."""
    return Start(dense(rows[random.choice(np.flatnonzero(copy == 0), n_clusters, replace=False)]))


def informed_start(
    rows: Rows,
    copy: Ints,
    n_clusters: int | None,
    metric: str,
    random: np.random.RandomState,
    memo: Memo,
    progress: Progress,
) -> Start:
    """The centres of a good partition of a sample. With no `n_clusters`, it is chosen too."""
    pool = np.flatnonzero(copy < _MAX_COPIES)
    size = max(_SAMPLE, _ROWS_PER_CLUSTER * min(n_clusters or 0, _MAX_GRAPH_CLUSTERS))
    chosen = np.sort(random.permutation(pool)[:size])
    sample, n_distinct = rows[chosen], count_true(np.diff(chosen - copy[chosen])) + 1

    def subjects() -> Subjects:
        early = part(progress, 0, 0.3)
        return drawn_once(memo, "graph", size, random, lambda: Subjects(sample, random, early))

    if n_clusters is None:
        if metric == "cosine":
            ranked = subjects().ranked_partitions(part(progress, 0.3, 1))
        else:
            ranked = _ranked_by_silhouette(sample, n_distinct, random, progress)
        if not ranked:  # too few rows to compare partitions
            return Start(_spread(sample, dense(sample[:1]), min(n_distinct, 2), metric))
        merits = {int(labels.max()) + 1: merit for merit, labels in ranked}
        return Start(_centres(sample, ranked[0][1]), merits)

    if n_clusters > _MAX_GRAPH_CLUSTERS or n_clusters >= n_distinct:
        seeds = kmeans_plusplus(sample, min(n_clusters, n_distinct), random_state=random)[0]
        return Start(_spread(rows, seeds, n_clusters, metric))
    if metric == "cosine":
        labels = subjects().partition(n_clusters, part(progress, 0.3, 1))
    else:
        labels = _k_means(sample, n_clusters, 10, random, progress)
    centres = _centres(sample, labels) if labels.max() >= 0 else dense(sample[:1])
    return Start(_spread(sample, centres, n_clusters, metric))


def _centres(sample: Rows, labels: Ints) -> Floats:
    return means(sample, one_hot(labels, labels.max() + 1))


def _spread(rows: Rows, centres: Floats, n_clusters: int, metric: str) -> Floats:
    """Add the rows that are farthest from the centres, until there are `n_clusters`."""
    nearest, added = np.full(rows.shape[0], -np.inf), [centres]
    for _ in range(n_clusters - len(centres)):
        nearest = np.maximum(nearest, Costs(rows, added[-1], metric, 0).nearness().max(axis=1))
        added.append(dense(rows[[nearest.argmin()]]))
    return np.vstack(added)


def _k_means(
    sample: Rows, n_clusters: int, restarts: int, random: np.random.RandomState, progress: Progress
) -> Ints:
    runs = []
    for restart in range(restarts):
        progress(restart / restarts)
        runs.append(KMeans(n_clusters, n_init=1, random_state=random).fit(sample))
    return np.unique(min(runs, key=lambda run: run.inertia_).labels_, return_inverse=True)[1]


def _ranked_by_silhouette(
    sample: Rows, n_distinct: int, random: np.random.RandomState, progress: Progress
) -> list[tuple[float, Ints]]:
    """Partitions of points in space, ranked as Orange's k-Means ranks them."""
    distances = pairwise_distances(sample)
    ranked = []
    for n_clusters in _EUCLIDEAN_LADDER:
        if n_clusters <= min(n_distinct, max(sample.shape[0] // 4, min(2, sample.shape[0] - 1))):
            labels = _k_means(sample, n_clusters, 2, random, progress)
            if labels.max():
                merit = silhouette_score(distances, labels, metric="precomputed")
                ranked.append((float(merit), labels))
    return sorted(ranked, key=lambda pair: -pair[0])
