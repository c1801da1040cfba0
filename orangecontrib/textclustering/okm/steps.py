"""The two steps of OKM: assign rows to sets of clusters, and update the centres.

A row x in the set A of a clusters has the *image* φ, the mean of the centres in A. Its *cost* is
a^α · error(x, φ), where α is the overlap penalty. No image is ever built: errors follow from the
products of the rows with the centres, and of the centres with each other.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from ..arrays import Bools, Floats, Ints, Rows, dense, squared_lengths

_TINY = 1e-300
_ROUNDING = 1e-12  # a fall in cost smaller than this share of it is no fall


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
            return self.products * (1 / np.sqrt(self.gram.diagonal() + _TINY)) - 1
        return 2 * self.products - self.gram.diagonal() - self.lengths[:, None]

    def error(self, rows: Ints, sets: Ints) -> Floats:
        """1 − cos(x, φ) or ‖x − φ‖² for some rows, each with its own set: (len(rows), a)."""
        size = sets.shape[1]
        row_by_image = self.products[rows[:, None], sets].sum(axis=1) / size
        image_by_image = self.gram[sets[:, :, None], sets[:, None, :]].sum(axis=(1, 2)) / size**2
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
        costs = np.zeros(len(memberships))
        for size in range(1, sizes.max() + 1):
            sets = clusters[sizes[members] == size].reshape(-1, size)
            rows = np.flatnonzero(sizes == size)
            costs[rows] = self.of(rows, sets)
        return costs

    def objective(self, row_costs: Floats) -> float:
        """What the algorithm lowers."""
        return float(row_costs.sum())

    def updated(self, memberships: Bools) -> "Costs":
        """The costs after the update step."""
        centres = update_centres(self.rows, memberships, self.centres, self.penalty)
        return Costs(self.rows, centres, self.metric, self.penalty, self.lengths)


def assign(
    costs: Costs, previous: Bools | None = None, previous_costs: Floats | None = None
) -> Bools:
    """Give each row its nearest centre, then the next nearest for as long as its cost falls.

    A row keeps its `previous` set if that is cheaper, so that the objective cannot rise.
    """
    nearness = costs.nearness()
    n_rows, n_clusters = nearness.shape
    memberships = np.zeros((n_rows, n_clusters), bool)
    best = np.full(n_rows, np.inf)
    rows, sets = np.arange(n_rows), np.empty((n_rows, 0), np.intp)  # those that are still growing
    for size in range(1, (n_clusters if costs.penalty < np.inf else 1) + 1):
        nearest = (nearness if size <= 2 else nearness[rows]).argmax(axis=1)
        sets = np.column_stack((sets, nearest))
        cost = costs.of(rows, sets)
        if size > 1:
            falls = cost < best[rows] * (1 - _ROUNDING) - _ROUNDING * costs.lengths[rows]
            rows, sets, nearest, cost = rows[falls], sets[falls], nearest[falls], cost[falls]
        if not len(rows):
            break
        memberships[rows, nearest] = True
        nearness[rows, nearest] = -np.inf
        best[rows] = cost
    if previous is not None:
        if previous_costs is None:
            previous_costs = costs.of_memberships(previous)
        cheaper = np.flatnonzero(previous_costs < best)
        memberships[cheaper] = previous[cheaper]
    return memberships


def update_centres(rows: Rows, memberships: Bools, centres: Floats, penalty: float) -> Floats:
    """The thesis's formula 2, for one centre after the other.

    Centre j becomes the mean over its members of a·x − (the sum of their other centres), with
    weights a^(α−2). So Σ_l shared[j, l]·c_l = sums[j], where the centres before j are already
    new: a triangular system, which is solved for all centres at once.
    """
    n_rows, n_clusters = memberships.shape
    members, clusters = np.divmod(np.flatnonzero(memberships), n_clusters)
    sizes = np.bincount(members, minlength=n_rows)[members].astype(float)
    weights = np.zeros((n_rows, n_clusters))
    weights[members, clusters] = sizes ** (penalty - 2)
    shared = weights.T @ memberships.astype(float)
    pull = sp.csr_matrix((sizes ** (penalty - 1), (clusters, members)), (n_clusters, n_rows))
    sums = dense(pull @ rows)

    empty = np.flatnonzero(shared.diagonal() == 0)  # these stay where they are
    shared[empty, empty] = 1
    sums[empty] = centres[empty]
    solve = np.linalg.inv(np.tril(shared))
    # Built as (features, clusters), the layout in which the next product with the rows is fastest.
    return (sums.T @ solve.T - centres.T @ (solve @ np.triu(shared, 1)).T).T


def means(rows: Rows, memberships: Bools) -> Floats:
    """(clusters, features) the mean of each cluster's rows; zeros for a cluster with none."""
    sums = dense(sp.csr_matrix(memberships, dtype=float).T.tocsr() @ rows)
    return sums / np.maximum(memberships.sum(axis=0), 1)[:, None]
