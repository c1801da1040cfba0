"""The two steps of OKM: assign rows to sets of clusters, and update the centres.

A row x in the set A of a clusters has the *image* φ, the mean of the centres in A. Its *cost* is
a^α · error(x, φ), where α is the overlap penalty. No image is ever built: errors follow from the
products of the rows with the centres, and of the centres with each other.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Bools, Floats, Ints, Rows, squared_lengths

_TINY = 1e-300
_ROUNDING = 1e-12  # a fall in cost smaller than this share of it is no fall


@dataclass(frozen=True, eq=False)
class Sums:
    """All that the update step needs to know of the rows."""

    memberships: Bools
    #: (features, clusters) Σ a^(α−1)·x over each cluster's members.
    pull: Floats
    #: (clusters, clusters) Σ a^(α−2) over the members of both.
    shared: Floats

    @classmethod
    def of_nothing(cls, rows: Rows, n_clusters: int) -> "Sums":
        n_rows, n_features = rows.shape
        zeros = (np.zeros((size, n_clusters)) for size in (n_features, n_clusters))
        return cls(np.zeros((n_rows, n_clusters), bool), *zeros)

    def after(self, rows: Rows, memberships: Bools, penalty: float) -> "Sums":
        """The sums for other memberships. Only the rows that have moved are read."""
        moved = np.flatnonzero(memberships != self.memberships) // memberships.shape[1]
        moved = moved[np.diff(moved, prepend=-1) > 0]
        change, shared = np.zeros((len(moved), memberships.shape[1])), self.shared
        for sign, flags in ((1, memberships), (-1, self.memberships)):
            own = flags[moved].astype(float)
            sizes = np.maximum(own @ np.ones(own.shape[1]), 1)[:, None]
            weights = sign * own * sizes ** (penalty - 2)
            change += weights * sizes
            shared = shared + weights.T @ own
        pull = rows[moved].T @ change
        pull += self.pull
        return Sums(memberships, pull, shared)


@dataclass(frozen=True, eq=False)
class Costs:
    """What each row would cost in any set of clusters, for fixed centres."""

    #: (rows, features), of unit length under cosine.
    rows: Rows
    #: (clusters, features)
    centres: Floats
    #: "cosine" or "euclidean"
    metric: str
    #: α. 0 is plain OKM, and infinity is k-means.
    penalty: float
    #: (rows,) the squared lengths of the rows, if they are already known.
    known_lengths: Floats | None = None
    #: Those of the last update, which the next has only to correct.
    sums: Sums | None = None

    @cached_property
    def lengths(self) -> Floats:
        return squared_lengths(self.rows) if self.known_lengths is None else self.known_lengths

    @cached_property
    def products(self) -> Floats:
        """(rows, clusters) x · c"""
        return self.rows @ self.centres.T

    @cached_property
    def gram(self) -> Floats:
        """(clusters, clusters) c · c'"""
        return self.centres @ self.centres.T

    def nearness(self) -> Floats:
        """(rows, clusters) a new array: minus the error of each row with each single centre."""
        if self.metric == "cosine":
            nearness = self.products * (1 / np.sqrt(self.gram.diagonal() + _TINY))
            nearness -= 1
            return nearness
        return 2 * self.products - self.gram.diagonal() - self.lengths[:, None]

    def error(self, rows: Ints, sets: Ints) -> Floats:
        """1 − cos(x, φ) or ‖x − φ‖² for some rows, each with its own set: (len(rows), a)."""
        n_clusters, size = len(self.centres), sets.shape[1]
        clusters = np.ascontiguousarray(sets.T)  # sums along the first axis are much faster
        row_by_image = self.products.take(rows * n_clusters + clusters).sum(axis=0) / size
        pairs = clusters[:, None] * n_clusters + clusters
        image_by_image = self.gram.take(pairs).sum(axis=(0, 1)) / size**2
        if self.metric == "cosine":
            return np.maximum(1 - row_by_image / np.sqrt(np.maximum(image_by_image, _TINY)), 0)
        return np.maximum(self.lengths[rows] - 2 * row_by_image + image_by_image, 0)

    def of(self, rows: Ints, sets: Ints) -> Floats:
        """The cost of some rows, each with its own set: (len(rows), a)."""
        factor = np.float64(sets.shape[1]) ** self.penalty
        return factor * self.error(rows, sets) if factor < np.inf else np.full(len(rows), np.inf)

    def of_memberships(self, memberships: Bools) -> Floats:
        """(rows,) the cost of every row in the clusters that it is in."""
        members, clusters = np.divmod(np.flatnonzero(memberships), memberships.shape[1])
        sizes = np.bincount(members, minlength=len(memberships))
        firsts, costs = np.cumsum(sizes) - sizes, np.zeros(len(memberships))
        for size in range(1, sizes.max() + 1):
            rows = np.flatnonzero(sizes == size)
            costs[rows] = self.of(rows, clusters[firsts[rows] + np.arange(size)[:, None]].T)
        return costs

    def objective(self, row_costs: Floats) -> float:
        """What the algorithm lowers."""
        return float(row_costs.sum())

    def updated(self, memberships: Bools) -> "Costs":
        """The costs after the update step."""
        sums = self.sums or Sums.of_nothing(self.rows, len(self.centres))
        sums = sums.after(self.rows, memberships, self.penalty)
        centres = update_centres(self.centres, sums)
        return Costs(self.rows, centres, self.metric, self.penalty, self.lengths, sums)


def assign(
    costs: Costs, previous: Bools | None = None, previous_costs: Floats | None = None
) -> Bools:
    """Give each row its nearest centre, then the next nearest for as long as its cost falls.

    A row keeps its `previous` set if that is cheaper, so that the objective cannot rise.
    """
    nearness = costs.nearness()
    n_rows, n_clusters = nearness.shape
    memberships = np.zeros((n_rows, n_clusters), bool)
    best, slack = np.full(n_rows, np.inf), _ROUNDING * costs.lengths
    rows, sets = np.arange(n_rows), np.empty((0, n_rows), np.intp)  # those that are still growing
    for size in range(1, (n_clusters if costs.penalty < np.inf else 1) + 1):
        nearest = (nearness if size <= 2 else nearness.take(rows, axis=0)).argmax(axis=1)
        sets = np.vstack((sets, nearest))
        if size == 1:
            cost = np.maximum(-nearness.take(rows * n_clusters + nearest), 0)
        else:
            cost = costs.of(rows, sets.T)
            falls = np.flatnonzero(cost < (best.take(rows) * (1 - _ROUNDING) - slack.take(rows)))
            rows, sets, nearest, cost = rows[falls], sets[:, falls], nearest[falls], cost[falls]
        if not len(rows):
            break
        cells = rows * n_clusters + nearest
        memberships.put(cells, True)
        nearness.put(cells, -np.inf)
        best[rows] = cost
    if previous is not None:
        if previous_costs is None:
            previous_costs = costs.of_memberships(previous)
        cheaper = np.flatnonzero(previous_costs < best)
        memberships[cheaper] = previous[cheaper]
    return memberships


def update_plainly(rows: Floats, memberships: Bools, centres: Floats, penalty: float) -> Floats:
    """The thesis's formula 2, for one centre after the other. With α = 0 it is just as there."""
    centres = centres.copy()
    for j in np.flatnonzero(memberships.any(axis=0)):
        x, sets = rows[memberships[:, j]], memberships[memberships[:, j]]
        a = sets.sum(axis=1).astype(float)
        # Where centre j would have to be for a member's image to fall on that member.
        wishes = a[:, None] * x - (sets @ centres - centres[j])
        centres[j] = np.average(wishes, axis=0, weights=a ** (penalty - 2))
    return centres


def update_centres(centres: Floats, sums: Sums) -> Floats:
    """`update_plainly`, fast, and with no dense row.

    Multiplied out, formula 2 is Σ_l shared[j, l]·c_l = pull[j], where the centres before j are
    already new: a triangular system, which is solved for all centres at once.
    """
    empty = np.flatnonzero(sums.shared.diagonal() < 1e-9)  # but for rounding, 0
    shared = sums.shared.copy()
    shared[empty], shared[:, empty], shared[empty, empty] = 0, 0, 1
    solve = np.linalg.inv(np.tril(shared))
    # Built as (features, clusters), the layout in which the next product with the rows is fastest.
    moved = sums.pull @ solve.T
    moved -= centres.T @ (solve @ np.triu(shared, 1)).T
    moved[:, empty] = centres[empty].T
    return moved.T
