"""Weighted OKM: each cluster also learns how much each feature matters to it.

Cluster j has weights λ_j that average 1 over the features. A row's error is
Σ_v g_v (x_v − φ_v)², where g is the mean of λ_j² over its clusters. The objective is the sum of
the costs plus ε Σ λ². Each step lowers it exactly, so it never rises. Without ε, all of a
cluster's weight would go to a term that none of its documents has.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, Rows, dense
from .steps import Costs


@dataclass(frozen=True, eq=False)
class WeightedCosts(Costs):
    """`Costs` with feature weights."""

    #: (clusters, features) λ
    weights: Floats = field(kw_only=True)
    #: ε
    smoothing: float = field(kw_only=True)

    @classmethod
    def even(cls, costs: Costs) -> "WeightedCosts":
        """The start, at which every feature matters alike.

        ε is the dispersion of all rows about their mean, over clusters × features.
        """
        mean = np.asarray(costs.rows.mean(axis=0)).ravel()
        dispersion = costs.lengths.sum() - len(costs.lengths) * (mean @ mean)
        smoothing = max(float(dispersion) / costs.centres.size, 1e-12)
        weights = np.ones_like(costs.centres)
        arguments = costs.rows, costs.centres, "euclidean", costs.penalty, costs.lengths
        return cls(*arguments, weights=weights, smoothing=smoothing)

    @cached_property
    def squares(self) -> Rows:
        return self.rows.power(2) if sp.issparse(self.rows) else self.rows**2

    def nearness(self) -> Floats:
        g = self.weights**2
        centre_parts = (g * self.centres**2).sum(axis=1)
        return 2 * self.rows @ (g * self.centres).T - self.squares @ g.T - centre_parts

    def error(self, rows: Ints, sets: Ints) -> Floats:
        errors = np.empty(len(rows))
        distinct, which = np.unique(np.sort(sets, axis=1), axis=0, return_inverse=True)
        for index, clusters in enumerate(distinct):
            here = np.flatnonzero(which.ravel() == index)
            g, image = (self.weights[clusters] ** 2).mean(axis=0), self.centres[clusters].mean(0)
            own = rows[here]
            errors[here] = self.squares[own] @ g - 2 * (self.rows[own] @ (g * image)) + g @ image**2
        return np.maximum(errors, 0)

    def objective(self, row_costs: Floats) -> float:
        return float(row_costs.sum() + self.smoothing * (self.weights**2).sum())

    def updated(self, memberships: Bools) -> "WeightedCosts":
        centres, weights = np.array(self.centres, order="C"), self.weights.copy()
        used = np.flatnonzero(memberships.any(axis=0))
        for j in used:
            met, shares, factors, rows = self._members(memberships, j)
            g = self.weights[met] ** 2
            # The derivative of the objective by centre j is linear in it, feature by feature.
            pull = (g * dense(sp.csr_matrix(shares.T * factors) @ rows)).sum(axis=0)
            together = (shares.T * factors) @ shares
            images = (g * (together @ centres[met])).sum(axis=0)
            centres[j] += (pull - images) / (together[np.searchsorted(met, j)] @ g)
        for j in used:
            met, shares, factors, rows = self._members(memberships, j)
            row_by_image = (centres[met] * dense(sp.csr_matrix(shares.T * factors) @ rows)).sum(0)
            image_by_image = (centres[met] * ((shares.T * factors) @ shares @ centres[met])).sum(0)
            dispersion = self.squares[memberships[:, j]].T @ factors - 2 * row_by_image
            weights[j] = 1 / (np.maximum(dispersion + image_by_image, 0) + self.smoothing)
            weights[j] /= weights[j].mean()
        return replace(self, centres=centres, weights=weights)

    def _members(self, memberships: Bools, j: int) -> tuple[Ints, Floats, Floats, Rows]:
        """For the rows of cluster j: their clusters, 1/a in each, a^(α−1), and the rows."""
        own = memberships[memberships[:, j]]
        met = np.flatnonzero(own.any(axis=0))
        sizes = own.sum(axis=1).astype(float)
        shares = own[:, met] / sizes[:, None]
        return met, shares, sizes ** (self.penalty - 1), self.rows[memberships[:, j]]
