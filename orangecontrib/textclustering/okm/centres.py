"""What a run of OKM has learnt."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Floats, Rows, shifted, unit_rows
from ..base.schema import Stored
from ..base.threads import one_thread
from .steps import Costs, assign
from .weighted import WeightedCosts

_KEPT_TERMS = 3000


@dataclass(frozen=True, eq=False)
class Centres(Stored):
    """Centres, with all that is needed to put rows in their clusters."""

    #: (clusters, features)
    points: Floats
    metric: str
    #: α
    penalty: float
    #: The squared distance at which a strength is one half.
    usual_error: float = 1.0
    #: (features,) near the rows, since distances from products lose their digits far from 0.
    origin: Floats | None = None
    #: (clusters, features) those of weighted OKM.
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.points)

    def place(self, rows: Rows) -> tuple[Bools, Floats]:
        """(rows, clusters) memberships and strengths. No row depends on the others."""
        points = self.points
        if self.metric == "cosine":
            rows = unit_rows(rows)
        elif self.origin is not None:
            rows, points = shifted(rows, self.origin), points - self.origin
        costs = Costs(rows, points, self.metric, self.penalty)
        if self.weights is not None:
            costs = WeightedCosts(
                rows, points, "euclidean", self.penalty, weights=self.weights, smoothing=0
            )
        return self._assigned(costs)

    def place_by_products(self, products: Floats) -> tuple[Bools, Floats]:
        """Place unit rows under cosine, given only their (rows, clusters) dot products."""
        costs = Costs(None, self.points, "cosine", self.penalty, np.ones(len(products)))
        vars(costs)["products"] = products
        return self._assigned(costs)

    def _assigned(self, costs: Costs) -> tuple[Bools, Floats]:
        with one_thread():
            memberships = assign(costs)
            nearness = costs.nearness()
        if costs.metric == "cosine":
            nearness += 1  # in place, since there may be very many rows
            strengths = nearness.clip(0, 1, out=nearness)
        else:
            strengths = 1 / (1 + np.maximum(-nearness, 0) / self.usual_error)
        if self.metric == "cosine":
            is_unrelated = ~(np.abs(costs.products) > 1e-12).any(axis=1)
            memberships[is_unrelated] = False
            strengths[is_unrelated] = 0
        # Rounded, since the last digits of a dense product depend on a row's place in the batch.
        return memberships, strengths.round(9, out=strengths)


def compact(points: Floats) -> Floats:
    """Unit-scale centres with only their heaviest terms, to three digits: small enough to store."""
    if points.shape[1] > _KEPT_TERMS:
        least = np.partition(np.abs(points), -_KEPT_TERMS, axis=1)[:, [-_KEPT_TERMS]]
        points = points * (np.abs(points) >= least)
    return points.astype(np.float16).astype(float) + 0.0
