"""What OKM Step by Step computes, in its thread."""

from dataclasses import dataclass, replace

import numpy as np
from Orange.data import Table, Variable

from ...base.arrays import Bools, Floats, count_true, dense, fingerprints
from ...base.errors import InputError
from ...base.progress import Progress
from ...clusters.model import ClusterModel
from ...clusters.results import ClusteredDocuments
from ...clusters.spaces import Columns
from ...okm import Centres, Costs
from ...okm.overlap import overlap_to_penalty
from ...okm.stepping import State, states
from ...tables.building import columns
from ...tables.cluster_columns import centroids_table, write_clustering
from ...tables.documents import TableDocuments, TableReader

MAX_POINTS = 5000
GRID = 200  # cells along each side of the picture of regions


@dataclass(frozen=True, eq=False)
class Walk:
    """OKM's states, and those of k-means from the same start."""

    data: Table
    variables: list[Variable]
    #: Which rows have both coordinates.
    usable: Bools
    okm: list[State]
    k_means: list[State]
    #: The lower and the upper corner of the plane that is shown.
    corners: Floats
    notices: list[str]

    @property
    def n_steps(self) -> int:
        return max(len(self.okm), len(self.k_means)) - 1

    def at(self, step: int) -> tuple[State, State]:
        """The state of each method. One that has stopped stays as it is."""
        return self.okm[min(step, len(self.okm) - 1)], self.k_means[
            min(step, len(self.k_means) - 1)
        ]


def plane_of(data: Table, names: tuple[str, str]) -> list[Variable]:
    """The two numeric features with these names, or else the first two."""
    numeric = {v.name: v for v in data.domain.attributes if v.is_continuous}
    if len(numeric) < 2 or not len(data):
        raise InputError("Connect points with two numeric features, as Paint Data makes them.")
    x = numeric.get(names[0]) or next(v for v in numeric.values() if v.name != names[1])
    y = numeric.get(names[1]) if names[1] != x.name else None
    return [x, y or next(v for v in numeric.values() if v is not x)]


def prepare(
    data: Table,
    names: tuple[str, str],
    n_clusters: int,
    overlap: float,
    alpha: float | None,
    start: list[list[float]],
    seed: int,
    progress: Progress,
) -> Walk:
    """Run both methods, from the `start` if it is of use, and else from random points."""
    variables = plane_of(data, names)
    if len(data) > MAX_POINTS:
        raise InputError(f"At most {MAX_POINTS:,} points can be drawn. Use Data Sampler first.")
    points = dense(columns(data, variables))
    usable = np.all(np.isfinite(points), axis=1)
    points = points[usable]
    distinct = points[np.unique(fingerprints(points), return_index=True)[1]]
    if len(data) and not usable.any():
        raise InputError("No row has a value on both axes. Choose numeric columns that are filled.")
    if len(distinct) < n_clusters:
        raise InputError(
            f"There are only {len(distinct)} different points. Add some, or use fewer clusters."
        )
    margin = 0.12 * (np.ptp(points, axis=0).max() or 1)
    corners = np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])
    centres = np.array(start, float).reshape(-1, 2)
    if (
        len(centres) != n_clusters
        or (np.abs(centres - corners.mean(axis=0)) > np.ptp(corners, axis=0).max()).any()
    ):
        centres = np.random.default_rng(seed).permutation(distinct)[:n_clusters]
    costs = Costs(points, centres, "euclidean", np.inf)
    alpha = overlap_to_penalty(overlap, costs) if alpha is None else alpha
    okm = states(replace(costs, penalty=alpha), progress)
    # A centre of OKM can lie outside the points, and must stay within reach.
    visited = np.vstack([state.costs.centres for state in okm])
    corners = np.array(
        [
            np.minimum(corners[0], visited.min(axis=0) - margin / 2),
            np.maximum(corners[1], visited.max(axis=0) + margin / 2),
        ]
    )
    missing = count_true(~usable)
    notice = f"Rows with a missing coordinate are in no cluster. There are {missing:,}."
    notices = [notice] if missing else []
    return Walk(data, variables, usable, okm, states(costs, progress), corners, notices)


def show_step(step: int, point: int | None, beside: bool, walk: Walk, progress: Progress) -> dict:
    """The outputs of a step, the regions of each method shown, and a point's candidate sets."""
    okm, k_means = walk.at(step)
    points, space = okm.costs.centres, Columns([v.name for v in walk.variables], False, np.nan)
    centres = Centres(points, "euclidean", okm.costs.penalty, points.var(axis=0).sum() or 1)
    model = ClusterModel.of(centres, space, len(centres))
    documents = TableDocuments(walk.data, TableReader(variables=walk.variables))
    clustering = ClusteredDocuments.of(model, documents)
    clustering.memberships[walk.usable] = okm.memberships  # what is drawn, half-way or not
    cells = (np.arange(GRID) + 0.5) / GRID
    grid = walk.corners[0] + np.dstack(np.meshgrid(cells, cells, indexing="ij")) * np.ptp(
        walk.corners, axis=0
    )
    regions = [
        state.regions(grid.reshape(-1, 2)).reshape(GRID, GRID, -1)
        for state in (okm, k_means)[: 1 + beside]
    ]
    if point is not None and point >= len(okm.memberships):
        point = None
    return {
        "data": write_clustering(documents, clustering, model, "OKM Step by Step"),
        "centroids": centroids_table(okm.costs.centres, walk.variables, clustering.names),
        "view": (step, regions, point, [] if point is None else okm.candidates(point)),
    }
