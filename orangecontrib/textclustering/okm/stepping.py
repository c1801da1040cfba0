"""Every state that OKM goes through, for watching it step by step."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.progress import Progress
from .run import iterate
from .steps import Costs, assign

_MAX_ITERATIONS = 40
_TOLERANCE = 1e-4
_GRID = 200  # cells along each side of the picture of regions


@dataclass(frozen=True, eq=False)
class State:
    """What there is after the "start", an "assign" step or an "update" step."""

    phase: str
    costs: Costs
    memberships: Bools
    #: NaN at the start, when no row has a cluster.
    objective: float

    def image(self, row: int) -> Floats | None:
        """Give the mean of a row's centres."""
        own = self.memberships[row]
        return self.costs.centres[own].mean(axis=0) if own.any() else None

    def candidates(self, row: int) -> list[tuple[tuple[int, ...], float, bool]]:
        """List each set of clusters, cheapest first, with its cost and whether OKM tries it."""
        nearest = np.argsort(-self.costs.nearness()[row], kind="stable").tolist()
        alone = replace(self.costs, rows=self.costs.rows[[row]], known_lengths=None)
        largest = len(nearest) if self.costs.penalty < np.inf else 1
        tried = [set(nearest[:size]) for size in range(1, assign(alone).sum() + 2)]
        found = []
        for size in range(1, largest + 1):
            for clusters in combinations(range(len(nearest)), size):
                [cost] = alone.of(np.zeros(1, int), np.array([clusters]))
                found.append((clusters, float(cost), set(clusters) in tried))
        return sorted(found, key=lambda candidate: candidate[1])

    def regions(self, corners: Floats) -> Bools:
        """(x, y, clusters) assign the middle of each cell of a grid between two corners."""
        middles = np.linspace(corners[0], corners[1], 2 * _GRID + 1)[1::2]
        points = np.dstack(np.meshgrid(*middles.T, indexing="ij")).reshape(-1, 2)
        return assign(replace(self.costs, rows=points, known_lengths=None)).reshape(
            _GRID, _GRID, -1
        )


def states(costs: Costs, progress: Progress) -> list[State]:
    """From the start, assign and update until the objective stands still."""
    nobody = np.zeros((costs.rows.shape[0], len(costs.centres)), bool)
    history = [State("start", costs, nobody, np.nan)]
    for iteration, (memberships, after, row_costs) in enumerate(iterate(costs), 1):
        progress(iteration / _MAX_ITERATIONS)
        before = history[-1]
        assigned = float(before.costs.of_memberships(memberships).sum())
        history.append(State("assign", before.costs, memberships, assigned))
        history.append(State("update", after, memberships, after.objective(row_costs)))
        fall = before.objective - history[-1].objective
        if fall <= _TOLERANCE * before.objective or iteration == _MAX_ITERATIONS:
            break
    return history
