"""Prepare rows for OKM, and give it its first centres."""

from dataclasses import dataclass, field

import numpy as np
import scipy.sparse as sp
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.metrics import pairwise_distances, silhouette_score
from sklearn.utils import check_array

from ..base import arrays
from ..base.arrays import Floats, Ints, Rows, dense, means
from ..base.clustering import one_hot
from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import Progress, part
from .steps import Costs
from .subjects import MAX_AUTOMATIC, Subjects

#: The rows that an informed start looks at. The graph of neighbours is quadratic in them.
SAMPLE = 3000
_ROWS_PER_CLUSTER = 40
_MAX_COPIES = 12  # of one row; more would be each other's only neighbours
_MAX_GRAPH_CLUSTERS = 100
_EUCLIDEAN_LADDER = (2, 3, 4, 5, 6, 8, 10, 12, 16, 20)


@dataclass(frozen=True, eq=False)
class Guide:
    """What the rows of a matrix do not say of themselves."""

    #: Keeps the graph for the next fit of the same rows.
    memo: Memo = field(default_factory=Memo)
    #: For passages: keys, which choose a sample that stays much the same when a few rows change;
    #: and the document of each.
    keys: Ints | None = None
    owners: Ints | None = None
    #: So many of the clusters that were asked for are made in another way.
    reserved: int = 0
    wants_fine_groups: bool = False
    #: The fewest clusters that the automatic number gives. Beside others, one may be enough.
    fewest: int = 2


class Starter:
    """Holds the rows to learn from, sorted by content, so that their order does not matter."""

    def __init__(self, rows: Rows, metric: str, guide: Guide) -> None:
        self.metric, self.guide = metric, guide
        self._n_rows = rows.shape[0]
        usable = np.ones(rows.shape[0], bool)
        if metric == "cosine":
            usable = arrays.squared_lengths(rows) > 0
            rows = arrays.unit_rows(rows)
        if not usable.any():
            raise InputError("Every row is all zeros, so there is nothing to cluster.")
        prints = arrays.fingerprints(rows)[usable]
        order = np.argsort(prints, kind="stable")
        self.positions = np.flatnonzero(usable)[order]
        self.rows = rows[self.positions]
        #: How many equal rows come before each.
        self.copy = np.arange(len(order)) - np.searchsorted(prints[order], prints[order])
        self.n_distinct = arrays.count_true(self.copy == 0)
        if guide.owners is not None:  # there are no more clusters than different documents
            self.n_distinct = len(np.unique(guide.owners[self.positions[self.copy == 0]]))
        #: If the number of clusters was chosen: the merit of each that was tried, best first.
        self.merits: dict[int, float] = {}
        #: See `Centres.origin`.
        self.origin: Floats | None = None
        if metric == "euclidean":
            self.origin = np.asarray(self.rows.mean(axis=0)).ravel()
            if sp.issparse(rows):  # only such columns can be far from 0, and they fill no cell
                self.origin *= self.rows.getnnz(axis=0) == len(order)
            self.rows = arrays.shifted(self.rows, self.origin)
        self._last_subjects: tuple[Ints, Subjects] | None = None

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

    def informed(
        self, n_clusters: int | None, random: np.random.RandomState, progress: Progress
    ) -> Floats:
        """Give the centres of a good partition of a sample. With no number, choose that too."""
        chosen = self._sample(n_clusters, random)
        sample = self.rows[chosen]
        n_distinct = arrays.count_true(np.diff(chosen - self.copy[chosen])) + 1
        early, late = part(progress, 0, 0.4), part(progress, 0.4, 1)
        if n_clusters is None:
            if self.metric == "cosine":
                merits = self._subjects(chosen, early).merits(late)
            else:
                merits = _silhouettes(sample, n_distinct, random, early)
            most = MAX_AUTOMATIC - self.guide.reserved
            allowed = range(self.guide.fewest, max(most, 2) + 1)
            self.merits = {number: merit for number, merit in merits.items() if number in allowed}
            n_clusters = min(next(iter(self.merits), 2), n_distinct, self.n_distinct)
        if n_clusters > _MAX_GRAPH_CLUSTERS or n_clusters >= n_distinct:
            seeds = kmeans_plusplus(sample, min(n_clusters, n_distinct), random_state=random)[0]
            return _spread(self.rows, seeds, n_clusters, self.metric)
        if self.metric == "cosine":
            labels = self._subjects(chosen, early).partition(n_clusters, late)
        else:
            labels = _k_means(sample, n_clusters, 10, random, late)
        centres = means(sample, one_hot(labels, labels.max() + 1))
        return _spread(
            sample, centres if len(centres) else dense(sample[:1]), n_clusters, self.metric
        )

    def fine_groups(self, progress: Progress) -> Ints | None:
        """(rows,) give the narrow subject of each row of the sample, and -1 for the others."""
        if not self.guide.wants_fine_groups or self._last_subjects is None:
            return None
        chosen, subjects = self._last_subjects
        groups = np.full(self._n_rows, -1)
        groups[self.positions[chosen]] = subjects.fine_partition(progress)
        return groups

    def _sample(self, n_clusters: int | None, random: np.random.RandomState) -> Ints:
        size = max(SAMPLE, _ROWS_PER_CLUSTER * min(n_clusters or 0, _MAX_GRAPH_CLUSTERS))
        seed = random.randint(2**30)
        priority: Ints = np.random.RandomState(seed).permutation(len(self.copy))
        if self.guide.keys is not None:
            priority = (self.guide.keys[self.positions] % 2**31) * (2 * seed + 1) % 2**31
        pool = np.flatnonzero(self.copy < _MAX_COPIES)
        return np.sort(pool[np.argsort(priority[pool], kind="stable")[:size]])

    def _subjects(self, chosen: Ints, progress: Progress) -> Subjects:
        def make() -> Subjects:
            owners = self.guide.owners
            owners = None if owners is None else owners[self.positions[chosen]]
            return Subjects(self.rows[chosen], owners, progress)

        subjects = self.guide.memo.once("subjects", chosen.tobytes(), make, progress)
        self._last_subjects = chosen, subjects
        return subjects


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


def _silhouettes(
    sample: Rows, n_distinct: int, random: np.random.RandomState, progress: Progress
) -> dict[int, float]:
    """Rank the numbers of clusters of points in space, as Orange's k-Means ranks them."""
    distances, size = pairwise_distances(sample), sample.shape[0]
    merits = {}
    for n_clusters in _EUCLIDEAN_LADDER:
        if n_clusters <= min(n_distinct, max(size // 4, min(2, size - 1))):
            labels = _k_means(sample, n_clusters, 2, random, progress)
            if labels.max():
                merit = silhouette_score(distances, labels, metric="precomputed")
                merits[int(labels.max()) + 1] = float(merit)
    return dict(sorted(merits.items(), key=lambda pair: -pair[1]))
