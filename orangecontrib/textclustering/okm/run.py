"""One run of OKM, from given centres until it stops."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, dense, means
from ..clustering import one_hot
from ..progress import Progress
from .steps import Costs, assign

#: `OverlappingKMeans(k, **THESIS_SETTINGS)` runs as in the thesis.
THESIS_SETTINGS: dict[str, Any] = {
    "metric": "cosine",
    "overlap": 1.0,
    "init": "random",
    "stop": "distortion",
    "tol": 0.001,
}
#: α at the middle of the overlap control, for data on which clustering gains one bit.
_MIDDLE_PENALTY = 0.029
_MAX_GAIN = 8  # bits; clusters of identical rows would otherwise gain without end


@dataclass(frozen=True, eq=False)
class Run:
    """The best state that a run went through."""

    costs: Costs
    #: The objective after each iteration.
    history: list[float]


def overlap_to_penalty(overlap: float, start: Costs) -> float:
    """The α for an amount of overlap from 0 (k-means) to 1 (plain OKM).

    A second cluster must lower a row's error by α bits. What is a large fall depends on the data,
    so α grows with the fall from one centre for all rows to the start's partition.
    """
    if overlap in (0, 1):
        return 0.0 if overlap else np.inf
    n_rows = start.rows.shape[0]
    partition = one_hot(start.nearness().argmax(axis=1), len(start.centres))
    errors = [
        replace(start, centres=means(start.rows, groups)).of_memberships(groups).sum() + 1e-300
        for groups in (np.ones((n_rows, 1), bool), partition)
    ]
    gain = np.clip(np.log2(errors[0]) - np.log2(errors[1]), 0, _MAX_GAIN)
    return float(_MIDDLE_PENALTY * np.sqrt(gain) * (1 - overlap) / overlap)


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
