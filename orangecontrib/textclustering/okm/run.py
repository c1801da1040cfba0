"""One run of OKM, from given centres until it stops."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from ..base.arrays import Bools, Floats, dense
from ..base.progress import Progress
from .steps import Costs, assign

#: `OverlappingKMeans(k, **THESIS_SETTINGS)` runs as in the thesis.
THESIS_SETTINGS: dict[str, Any] = {
    "metric": "cosine",
    "overlap": 1.0,
    "init": "random",
    "stop": "distortion",
    "tol": 0.001,
}


@dataclass(frozen=True, eq=False)
class Run:
    """The best state that a run went through."""

    costs: Costs
    #: The objective after each iteration.
    history: list[float]


def distortion(costs: Costs, row_costs: Floats) -> float:
    """The thesis's objective (4.1.3): squared distances to the images, over rows × clusters."""
    squared = row_costs**2 if costs.metric == "cosine" else row_costs
    return float(squared.mean() / len(costs.centres))


def iterate(costs: Costs) -> Iterator[tuple[Bools, Costs, Floats]]:
    """Assign and update without end. Gives the memberships, the new costs, and each row's cost."""
    memberships = row_costs = None
    while True:
        memberships = assign(costs, memberships, row_costs)
        costs = costs.updated(memberships)
        row_costs = costs.of_memberships(memberships)
        clusters = np.flatnonzero(memberships) % len(costs.centres)
        empty = np.bincount(clusters, minlength=len(costs.centres)) == 0
        if empty.any():
            costs = _refill(costs, empty, row_costs)
        yield memberships, costs, row_costs


def run_okm(start: Costs, max_iter: int, tol: float, stop: str, progress: Progress) -> Run:
    """Assign and update until the objective hardly changes.

    Unchanged memberships are no reason to stop, since the centres move on after that (5.3).
    """
    best, history, watched = start, list[float](), np.inf
    for iteration, (_, costs, row_costs) in enumerate(islice(iterate(start), max_iter), 1):
        progress(1 - 0.8**iteration)
        history.append(costs.objective(row_costs))
        # Under cosine the update is not exact, and the objective can rise a little.
        if history[-1] <= min(history) * (1 + 1e-12):
            best = costs
        before, watched = watched, history[-1]
        if stop == "distortion":
            watched = distortion(costs, row_costs)
        if tol and abs(before - watched) <= tol * (watched if stop == "relative" else 1):
            break
    return Run(best, history)


def _refill(costs: Costs, empty: Bools, row_costs: Floats) -> Costs:
    """Move the centres of empty clusters to the rows that fit worst."""
    distinct = np.unique(row_costs, return_index=True)[1][::-1]
    worst = distinct[row_costs[distinct] > 1e-12 * costs.lengths[distinct]][: empty.sum()]
    centres = costs.centres.copy()
    centres[np.flatnonzero(empty)[: len(worst)]] = dense(costs.rows[worst])
    return replace(costs, centres=centres)
