"""The first centres: random rows, or the centres of a good partition of a sample."""

import pickle
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import numpy as np
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.metrics import pairwise_distances, silhouette_score

from ...base.arrays import Floats, Ints, Rows, count_true, dense, means
from ...base.clustering import one_hot
from ...base.memo import Memo, Value
from ...base.progress import Progress, part
from .. import Costs
from .subjects import Subjects

_SAMPLE = 3000  # rows
_ROWS_PER_CLUSTER = 40
_MAX_COPIES = 12  # of one row; more would be each other's only neighbours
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


class Sample:
    """The rows that an informed start looks at. The graph of neighbours is quadratic in them."""

    def __init__(self, rows: Rows, copy: Ints, priority: Ints, size: int) -> None:
        pool = np.flatnonzero(copy < _MAX_COPIES)
        self.chosen = np.sort(pool[np.argsort(priority[pool], kind="stable")[:size]])
        self.rows = rows[self.chosen]
        self.n_distinct = count_true(np.diff(self.chosen - copy[self.chosen])) + 1
        self._memo = Memo()

    def subjects(self, progress: Progress) -> Subjects:
        return self._memo.once(None, None, lambda: Subjects(self.rows, progress), progress)


def sample_size(n_clusters: int | None) -> int:
    return max(_SAMPLE, _ROWS_PER_CLUSTER * min(n_clusters or 0, _MAX_GRAPH_CLUSTERS))


def informed_start(
    rows: Rows,
    drawn: Sample,
    n_clusters: int | None,
    metric: str,
    random: np.random.RandomState,
    progress: Progress,
) -> Start:
    """The centres of a good partition of a sample. With no `n_clusters`, it is chosen too."""
    sample, n_distinct = drawn.rows, drawn.n_distinct
    early, late = part(progress, 0, 0.3), part(progress, 0.3, 1)
    if n_clusters is None:
        if metric == "cosine":
            labels, merits = drawn.subjects(early).natural(late), drawn.subjects(early).merits(late)
        else:
            ranked = _ranked_by_silhouette(sample, n_distinct, random, progress)
            merits = {int(labels.max()) + 1: merit for merit, labels in ranked}
            labels = ranked[0][1] if ranked else np.zeros(1, int)
        if labels.max() < 1:  # too few rows to compare partitions
            return Start(_spread(sample, dense(sample[:1]), min(n_distinct, 2), metric))
        chosen = int(labels.max()) + 1
        return Start(_centres(sample, labels), {chosen: merits.get(chosen, np.nan)} | merits)

    if n_clusters > _MAX_GRAPH_CLUSTERS or n_clusters >= n_distinct:
        seeds = kmeans_plusplus(sample, min(n_clusters, n_distinct), random_state=random)[0]
        return Start(_spread(rows, seeds, n_clusters, metric))
    if metric == "cosine":
        labels = drawn.subjects(early).partition(n_clusters, late)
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
